#include <assert.h>
#include <string.h>

#include "dxtab.h"

int main(void) {
    const dxtab_semantic *position = dxtab_find_semantic("sv_POSITION");
    const dxtab_semantic *own = dxtab_find_semantic("TEXCOORD");

    assert(strcmp(position->name, "SV_Position") == 0);
    assert(position->columns == 4);
    assert(position->at[DXTAB_POINT_VSIn] == DXTAB_INTERPRETATION_ARBITRARY);
    assert(position->at[DXTAB_POINT_PSIn] == DXTAB_INTERPRETATION_SYSTEM_VALUE);
    assert(position->at[DXTAB_POINT_PSOut] == DXTAB_INTERPRETATION_NOT_ALLOWED);
    assert(own->kind == 0 && own->opcode == -1);
    assert(dxtab_find_semantic("SV_SampleIndex")->opcode == 90);
    assert(!dxtab_find_semantic("SV_Positio"));
    assert(!dxtab_find_semantic("SV_Positions"));
    return 0;
}

#include <stdio.h>

#include "generated/ops.h"

int main(void) {
    printf("%d\n", (int)DXTAB_OP_Own);
    return 0;
}

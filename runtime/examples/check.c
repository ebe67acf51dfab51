/* Checks calls of builtins and names an op's function, with the header alone. */

#include <stdio.h>

#include "dxtab.h"

static void check(const char *name, const dxtab_argument *arguments, size_t count) {
    dxtab_target target = dxtab_make_target(6, DXTAB_STAGE_Compute);
    dxtab_call call;
    char text[200];
    if (dxtab_check(dxtab_find_builtin(name), arguments, count, target, &call)) {
        dxtab_type_name(call.result, text, sizeof text);
        printf("%s yields %s\n", name, call.has_result ? text : "void");
    } else {
        dxtab_message(&call, text, sizeof text);
        printf("error: %s\n", text);
    }
}

int main(void) {
    dxtab_argument arguments[] = {dxtab_variable(DXTAB_FLOAT, 3),
                                  dxtab_constant(DXTAB_UINT, DXTAB_QuadOpKind_ReadAcrossX)};
    check("__builtin_dx_quad_op", arguments, 2);
    check("__builtin_dx_countbits", arguments, 1);

    dxtab_ir_type overload = {DXTAB_IR_I64, 0, NULL};
    char name[64];
    dxtab_op_function_name(dxtab_find_op(DXTAB_OP_Countbits), &overload, 1, name, sizeof name);
    puts(name);
    return 0;
}

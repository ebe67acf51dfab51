/* Answers questions about builtins and ops with the C header, one a line, for the test that
 * holds it equal to the Rust code. */

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dxtab.h"

enum { MOST_ARGUMENTS = DXTAB_MAX_OPERANDS + 1, TEXT = 1024 };

static int64_t number(void) {
    int64_t value;
    assert(scanf("%" SCNd64, &value) == 1);
    return value;
}

static dxtab_target target(void) {
    unsigned version = (unsigned)number();
    dxtab_target read = dxtab_make_target(version, (dxtab_stage)number());
    read.language = (dxtab_language)number();
    read.native_16_bit = (int)number();
    return read;
}

/* A buffer that is too short gets the start of the text, and nothing beyond its end. */
static void check_cut_short(const dxtab_call *call, const char *whole) {
    size_t size = strlen(whole) / 2 + 1;
    char *cut = malloc(size);
    assert(dxtab_message(call, NULL, 0) == strlen(whole));
    assert(dxtab_message(call, cut, size) == strlen(whole));
    assert(strlen(cut) == size - 1 && !strncmp(cut, whole, size - 1));
    free(cut);
}

static void judge_call(const char *name) {
    dxtab_target where = target();
    dxtab_argument arguments[MOST_ARGUMENTS];
    size_t count = (size_t)number();
    for (size_t at = 0; at < count; ++at) {
        arguments[at].type.element = (dxtab_element)number();
        arguments[at].type.lanes = (unsigned)number();
        arguments[at].kind = (dxtab_argument_kind)number();
        arguments[at].value = number();
    }
    dxtab_call call;
    char text[TEXT] = "void";
    printf("%d ", dxtab_has_builtin(name, where));
    if (dxtab_check(dxtab_find_builtin(name), arguments, count, where, &call)) {
        if (call.has_result) dxtab_type_name(call.result, text, sizeof text);
        printf("%s ", text);
        dxtab_call_symbol(&call, text, sizeof text);
        printf("%s ", text);
        for (size_t at = 0; at < count; ++at)
            printf("%d", dxtab_conversion(arguments[at].type, call.operands[at]));
    } else {
        printf("refused at %td", call.argument);
    }
    dxtab_message(&call, text, sizeof text);
    check_cut_short(&call, text);
    printf(" %s\n", text);
}

static void judge_op(const char *name) {
    const dxtab_op *op = dxtab_find_op_named(name);
    dxtab_target where = target();
    dxtab_ir_type types[DXTAB_MAX_VARIABLES];
    char names[DXTAB_MAX_VARIABLES][TEXT], text[TEXT];
    size_t count = (size_t)number();
    for (size_t at = 0; at < count; ++at) {
        types[at].kind = (dxtab_ir_kind)number();
        types[at].lanes = (unsigned)number();
        assert(scanf("%1000s", names[at]) == 1);
        types[at].name = names[at];
    }
    assert(op && dxtab_find_op(op->opcode) == op);
    dxtab_op_function_name(op, types, count, text, sizeof text);
    printf("%" PRIu32 " %d %d %s\n", op->opcode, dxtab_has_op(op, where),
           dxtab_op_has_overload(op, types, count, where.version), text);
}

static void check_what_rust_cannot_ask(void) {
    dxtab_target where = dxtab_make_target(DXTAB_NEWEST, DXTAB_STAGE_Library);
    const dxtab_builtin *known = &dxtab_builtins[DXTAB_BUILTIN_dx_sin];
    dxtab_argument too_long = dxtab_variable(DXTAB_FLOAT, 70000);
    dxtab_call call;
    assert(!dxtab_find_builtin(NULL) && !dxtab_find_builtin("") && !dxtab_find_op(0xFFFFFFFFu));
    assert(!dxtab_has_op(dxtab_find_op_named("Nothing"), where));
    assert(!dxtab_check(NULL, NULL, 0, where, &call) && dxtab_message(&call, NULL, 0));
    assert(call.problem == DXTAB_PROBLEM_UNKNOWN_BUILTIN);
    assert(!dxtab_check(known, &too_long, 1, where, &call) && call.problem == DXTAB_PROBLEM_INVALID);

    size_t seen = 0;
#define SEE_OP(Name, number, class) assert(dxtab_ops[seen++].opcode == number && DXTAB_OP_##Name == number);
    DXTAB_OPS(SEE_OP)
    assert(seen == DXTAB_OP_COUNT);
#define SEE_BUILTIN(index, text) assert(dxtab_find_builtin(text) == dxtab_builtins + index);
    DXTAB_BUILTINS(SEE_BUILTIN)
#define SEE_STAGE(Name, number, text) assert(!strcmp(dxtab_stage_name(DXTAB_STAGE_##Name), text));
    DXTAB_STAGES(SEE_STAGE)
}

int main(void) {
    char kind[8], name[TEXT];
    check_what_rust_cannot_ask();
    while (scanf("%7s %1000s", kind, name) == 2) (strcmp(kind, "op") ? judge_call : judge_op)(name);
    return 0;
}

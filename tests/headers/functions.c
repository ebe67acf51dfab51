/* Prints the function of each overload, and which of some calls of it are accepted. */

#include <stdio.h>

#include "dxtab.h"

static void print_type(dxtab_value_type type) {
    char name[128];
    if (type.lanes) printf("<%u x ", type.lanes);
    if (type.kind == DXTAB_VALUE_VOID) printf("void");
    if (type.kind == DXTAB_VALUE_INTEGER) printf("i%u", type.bits);
    if (type.kind == DXTAB_VALUE_FLOAT) printf(type.bits == 16 ? "half" : type.bits == 32 ? "float" : "double");
    if (dxtab_struct_name(type, name, sizeof name)) printf("%%%s", name);
    if (type.lanes) printf(">");
    if (type.address_space) printf(" addrspace(%u)", type.address_space);
    if (type.is_pointer) printf("*");
}

static void print_with_fields(dxtab_value_type type) {
    printf(" ");
    print_type(type);
    for (unsigned at = 0; at < type.field_count; ++at) {
        printf(",%s:", dxtab_field(type, at)->name);
        print_type(dxtab_field_type(type, at));
    }
}

static void print_verdicts(const dxtab_op *op, const dxtab_ir_type *types, dxtab_target target) {
    static const dxtab_op_argument values[] = {{0, 0}, {1, 0}, {1, 1}, {1, 2}, {1, 9}, {1, 200}};
    for (size_t value = 0; value < sizeof values / sizeof *values; ++value) {
        dxtab_op_argument arguments[256];
        for (size_t at = 0; at < op->operand_count; ++at) arguments[at] = values[value];
        for (int is_pixel = 0; is_pixel < 2; ++is_pixel) {
            target.stage = is_pixel ? DXTAB_STAGE_Pixel : DXTAB_STAGE_Compute;
            dxtab_op_verdict verdict = dxtab_check_op(op, types, op->variable_count, arguments, op->operand_count, target);
            printf("%d", verdict.problem == DXTAB_OP_CALL_OK);
        }
    }
}

static void print_overload(const dxtab_op *op, dxtab_ir_type choice, dxtab_target target) {
    dxtab_ir_type types[DXTAB_MAX_VARIABLES];
    size_t count = op->variable_count;
    char name[256];
    for (size_t at = 0; at < DXTAB_MAX_VARIABLES; ++at) types[at] = choice;
    if (dxtab_op_result(op, types, count, target).kind == DXTAB_VALUE_INVALID) return;

    dxtab_op_function_name(op, types, count, name, sizeof name);
    printf("%s", name);
    print_with_fields(dxtab_op_result(op, types, count, target));
    for (size_t at = 0; at < op->operand_count; ++at) print_with_fields(dxtab_op_param(op, types, count, target, at));
    for (uint32_t bit = 1; dxtab_attribute_name(bit); bit <<= 1)
        if (dxtab_op_attributes(op) & bit) printf(" %s", dxtab_attribute_name(bit));
    printf(" ");
    print_verdicts(op, types, target);
    printf("\n");
}

static void print_overloads(const dxtab_op *op, unsigned version, int native_16_bit) {
    dxtab_target target = dxtab_make_target(version, DXTAB_STAGE_Library);
    target.native_16_bit = native_16_bit;
    for (unsigned kind = 0; kind <= DXTAB_IR_OBJECT; ++kind) {
        dxtab_ir_type choice = {(dxtab_ir_kind)kind, 0, "Mine"};
        print_overload(op, choice, target);
        if (op->variable_count == 0) return;
        choice.lanes = 5;
        if (kind < DXTAB_IR_UDT) print_overload(op, choice, target);
    }
}

int main(void) {
    for (size_t at = 0; at < DXTAB_OP_COUNT; ++at) {
        print_overloads(&dxtab_ops[at], 5, 0);
        print_overloads(&dxtab_ops[at], 10, 1);
    }
    return 0;
}

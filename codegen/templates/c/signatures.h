/* --- The functions of ops ------------------------------------------------------------------- */

/* The attributes of an op's functions, as bits. */
enum {
{%- for attribute in signatures.attributes %}
    {{ attribute.id }} = 1 << {{ loop.index0 }},
{%- endfor %}
};

/* How today's LLVM spells one of those bits, such as "memory(none)". NULL for any other number. */
DXTAB_IMPL_INLINE const char *dxtab_attribute_name(uint32_t attribute) {
    switch (attribute) {
{%- for attribute in signatures.attributes %}
    case {{ attribute.id }}: return {{ attribute.text }};
{%- endfor %}
    default: return NULL;
    }
}

/* The forms that a type has in a signature. */
enum {
    DXTAB_IMPL_VOID,
    DXTAB_IMPL_PLAIN,   /* A scalar, or what a variable stands for. */
    DXTAB_IMPL_VECTOR,  /* A vector of that, with `impl_detail` lanes. */
    DXTAB_IMPL_ELEMENT, /* The element of what a variable stands for. */
    DXTAB_IMPL_POINTER, /* A pointer to it, in the address space `impl_detail`. */
    DXTAB_IMPL_STRUCT   /* The struct `impl_detail`, with the variable as its argument. */
};

enum {
{%- for id in signatures.structs %}
    {{ id }},
{%- endfor %}
    DXTAB_IMPL_STRUCT_COUNT
};

/* An operand of an op, or a field of a struct. */
typedef struct dxtab_slot {
    const char *name;
    /* What an operand is for, such as "coordinate" or "sampler", or "". */
    const char *role;
    uint8_t is_constant;
    /* The greatest value that it may have, or -1. */
    int64_t max;
    int32_t impl_enum;
    uint8_t impl_form;
    int8_t impl_variable; /* or -1 */
    int8_t impl_bits;     /* of a scalar, negated for a float */
    uint16_t impl_detail;
} dxtab_slot;

typedef struct dxtab_impl_signature {
    const dxtab_slot *slots; /* the result, then the operands */
    uint32_t attributes;
} dxtab_impl_signature;

DXTAB_IMPL_INLINE dxtab_impl_signature dxtab_impl_make_signature(const dxtab_slot *slots, uint32_t attributes) {
    dxtab_impl_signature signature;
    signature.slots = slots;
    signature.attributes = attributes;
    return signature;
}

DXTAB_IMPL_INLINE dxtab_impl_signature dxtab_impl_signature_of(const dxtab_op *op) {
    if (!op) return dxtab_impl_make_signature(NULL, 0);
    switch (op->opcode) {
{%- for op in signatures.ops %}
    case {{ op.opcode }}: { static const dxtab_slot slots[] = {{ op.slots }}; return dxtab_impl_make_signature(slots, {{ op.attributes }}); }
{%- endfor %}
    default: return dxtab_impl_make_signature(NULL, 0);
    }
}

/* The DXTAB_ATTRIBUTE_ bits of the op's functions. */
DXTAB_IMPL_INLINE uint32_t dxtab_op_attributes(const dxtab_op *op) {
    return dxtab_impl_signature_of(op).attributes;
}

/* An operand, counted without the opcode. NULL if `index` is out of range. */
DXTAB_IMPL_INLINE const dxtab_slot *dxtab_op_operand(const dxtab_op *op, size_t index) {
    const dxtab_slot *slots = dxtab_impl_signature_of(op).slots;
    return slots && index < op->operand_count ? slots + 1 + index : NULL;
}

/* A struct for some of its type arguments. Its name is `head`, the argument's suffix, and `tail`. */
typedef struct dxtab_impl_layout {
    const char *head, *tail; /* `tail` is NULL if the name has no suffix */
    uint32_t id, types;
    int8_t native_16_bit; /* or -1 for either */
    uint32_t field_count;
    const dxtab_slot *fields;
} dxtab_impl_layout;

DXTAB_IMPL_INLINE const dxtab_impl_layout *dxtab_impl_layouts(void) {
{%- for layout in signatures.layouts %}
    static const dxtab_slot {{ layout.id }}[] = {{ layout.fields }};
{%- endfor %}
    static const dxtab_impl_layout layouts[] = {
{%- for layout in signatures.layouts %}
        {{ layout.row }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    return layouts;
}

typedef enum dxtab_value_kind {
    DXTAB_VALUE_INVALID, /* There is no such overload, operand or field. */
    DXTAB_VALUE_VOID,
    DXTAB_VALUE_INTEGER,
    DXTAB_VALUE_FLOAT,
    DXTAB_VALUE_STRUCT
} dxtab_value_kind;

/* The type of an operand, a result or a field. */
typedef struct dxtab_value_type {
    dxtab_value_kind kind;
    /* The width of an integer or a float, and the length of a vector of them or 0. */
    unsigned bits, lanes;
    /* If this is set, the type is a pointer to what the other fields describe. */
    int is_pointer;
    unsigned address_space;
    /* The fields of one of the table's structs. It is 0 for a struct that the caller named. */
    unsigned field_count;
    const dxtab_impl_layout *impl_layout;
    dxtab_ir_type impl_argument;
} dxtab_value_type;

DXTAB_IMPL_INLINE dxtab_value_type dxtab_impl_value_type(dxtab_value_kind kind) {
    static const dxtab_value_type blank = DXTAB_IMPL_END;
    dxtab_value_type type = blank;
    type.kind = kind;
    return type;
}

DXTAB_IMPL_INLINE dxtab_value_type dxtab_impl_scalar_type(int bits) {
    dxtab_value_type type = dxtab_impl_value_type(bits < 0 ? DXTAB_VALUE_FLOAT : DXTAB_VALUE_INTEGER);
    type.bits = (unsigned)(bits < 0 ? -bits : bits);
    return type;
}

DXTAB_IMPL_INLINE dxtab_value_type dxtab_impl_chosen_type(dxtab_ir_type chosen) {
    static const int8_t bits[] = { {% for bits in signatures.scalar_bits %}{{ bits }}, {% endfor %}};
    dxtab_value_type type = dxtab_impl_value_type(DXTAB_VALUE_STRUCT);
    if ((unsigned)chosen.kind < (unsigned)DXTAB_IR_UDT) {
        type = dxtab_impl_scalar_type(bits[chosen.kind]);
        type.lanes = chosen.lanes;
    } else {
        type.is_pointer = chosen.kind == DXTAB_IR_UDT;
        type.impl_argument = chosen;
    }
    return type;
}

DXTAB_IMPL_INLINE dxtab_value_type dxtab_impl_struct_type(uint32_t id, const dxtab_ir_type *argument,
                                                          int native_16_bit) {
    const dxtab_impl_layout *layout;
    for (layout = dxtab_impl_layouts(); layout->head; ++layout) {
        dxtab_value_type type = dxtab_impl_value_type(DXTAB_VALUE_STRUCT);
        if (layout->id != id || (layout->native_16_bit >= 0 && layout->native_16_bit != native_16_bit)) continue;
        if (argument && !dxtab_impl_has_type(layout->types, *argument)) continue;
        if (argument) type.impl_argument = *argument;
        type.impl_layout = layout;
        type.field_count = layout->field_count;
        return type;
    }
    return dxtab_impl_value_type(DXTAB_VALUE_INVALID);
}

DXTAB_IMPL_INLINE dxtab_value_type dxtab_impl_slot_type(const dxtab_slot *slot, const dxtab_ir_type *types,
                                                        int native_16_bit) {
    const dxtab_ir_type *chosen = slot->impl_variable < 0 ? NULL : types + slot->impl_variable;
    dxtab_value_type type = chosen ? dxtab_impl_chosen_type(*chosen) : dxtab_impl_scalar_type(slot->impl_bits);
    switch (slot->impl_form) {
    case DXTAB_IMPL_VOID: return dxtab_impl_value_type(DXTAB_VALUE_VOID);
    case DXTAB_IMPL_STRUCT: return dxtab_impl_struct_type(slot->impl_detail, chosen, native_16_bit);
    case DXTAB_IMPL_VECTOR: type.lanes = slot->impl_detail; break;
    case DXTAB_IMPL_ELEMENT: type.lanes = 0; break;
    case DXTAB_IMPL_POINTER:
        type.is_pointer = 1;
        type.address_space = slot->impl_detail;
        break;
    default: break;
    }
    return type;
}

/* Slot 0 is the result. */
DXTAB_IMPL_INLINE dxtab_value_type dxtab_impl_op_type(const dxtab_op *op, const dxtab_ir_type *types,
                                                      size_t count, dxtab_target target, size_t slot) {
    const dxtab_slot *slots = dxtab_impl_signature_of(op).slots;
    if (!slots || slot > op->operand_count || !dxtab_op_has_overload(op, types, count, target.version))
        return dxtab_impl_value_type(DXTAB_VALUE_INVALID);
    return dxtab_impl_slot_type(slots + slot, types, target.native_16_bit && target.version >= DXTAB_FIRST_16_BIT);
}

/* The type of the result of the overload with these `count` types. */
DXTAB_IMPL_INLINE dxtab_value_type dxtab_op_result(const dxtab_op *op, const dxtab_ir_type *types, size_t count,
                                                   dxtab_target target) {
    dxtab_value_type type = dxtab_impl_op_type(op, types, count, target, 0);
    if (type.kind != DXTAB_VALUE_INVALID && count == 1) {
        /* A result that is written as a scalar has a lane for each of the overload's. */
        const dxtab_slot *result = dxtab_impl_signature_of(op).slots;
        if (result->impl_form == DXTAB_IMPL_PLAIN && result->impl_variable < 0) type.lanes = types[0].lanes;
    }
    return type;
}

/* The type of an operand, counted without the opcode. That comes first in a call, as an i32. */
DXTAB_IMPL_INLINE dxtab_value_type dxtab_op_param(const dxtab_op *op, const dxtab_ir_type *types, size_t count,
                                                  dxtab_target target, size_t index) {
    if (!dxtab_op_operand(op, index)) return dxtab_impl_value_type(DXTAB_VALUE_INVALID);
    return dxtab_impl_op_type(op, types, count, target, index + 1);
}

/* A field of a struct. NULL if `index` is out of range. */
DXTAB_IMPL_INLINE const dxtab_slot *dxtab_field(dxtab_value_type type, size_t index) {
    return type.impl_layout && index < type.field_count ? type.impl_layout->fields + index : NULL;
}

DXTAB_IMPL_INLINE dxtab_value_type dxtab_field_type(dxtab_value_type type, size_t index) {
    const dxtab_slot *field = dxtab_field(type, index);
    if (!field) return dxtab_impl_value_type(DXTAB_VALUE_INVALID);
    return dxtab_impl_slot_type(field, &type.impl_argument, 1);
}

/* Writes the name of a struct without its %, such as {{ namespace }}.types.ResRet.f32. Returns 0 for any
 * other type. */
DXTAB_IMPL_INLINE size_t dxtab_struct_name(dxtab_value_type type, char *buffer, size_t size) {
    dxtab_impl_text text = dxtab_impl_open(buffer, size);
    const dxtab_impl_layout *layout = type.impl_layout;
    if (layout) {
        dxtab_impl_put(&text, layout->head);
        if (layout->tail && dxtab_impl_put_suffix(&text, type.impl_argument)) dxtab_impl_put(&text, layout->tail);
    } else if (type.kind == DXTAB_VALUE_STRUCT && type.impl_argument.name) {
        dxtab_impl_put(&text, type.impl_argument.name);
    }
    return text.length;
}

/* What is known of an operand's value. */
typedef struct dxtab_op_argument {
    int is_constant;
    /* The bits of a constant, extended with zeros. */
    uint64_t value;
} dxtab_op_argument;

typedef enum dxtab_op_problem {
    DXTAB_OP_CALL_OK,
    DXTAB_OP_CALL_NO_OP,
    DXTAB_OP_CALL_NO_OVERLOAD,
    DXTAB_OP_CALL_WRONG_STAGE,
    DXTAB_OP_CALL_WRONG_COUNT,
    DXTAB_OP_CALL_NOT_CONSTANT,
    DXTAB_OP_CALL_TOO_GREAT,
    DXTAB_OP_CALL_NOT_IN_ENUM,
    DXTAB_OP_CALL_VALUE_NOT_IN_TARGET
} dxtab_op_problem;

typedef struct dxtab_op_verdict {
    dxtab_op_problem problem;
    /* The operand that is wrong, or NULL. */
    const dxtab_slot *operand;
    /* What is wrong, or "". */
    const char *message;
} dxtab_op_verdict;

DXTAB_IMPL_INLINE dxtab_op_verdict dxtab_impl_op_verdict(dxtab_op_problem problem, const dxtab_slot *operand) {
    static const char *const messages[] = {
        "",
        "the shader model does not have this op",
        "the op does not have this overload in this shader model",
        "the op is not allowed in this stage",
        "the op has another number of operands",
        "the operand must be a constant",
        "the operand is too great",
        "the operand is not a value of its enum",
        "the operand's value is not allowed in this shader model or stage",
    };
    dxtab_op_verdict verdict;
    verdict.problem = problem;
    verdict.operand = operand;
    verdict.message = messages[problem];
    return verdict;
}

DXTAB_IMPL_INLINE dxtab_op_problem dxtab_impl_check_operand(const dxtab_slot *operand, dxtab_op_argument argument,
                                                            dxtab_target target) {
    const dxtab_impl_enum *known;
    if (!argument.is_constant) return operand->is_constant ? DXTAB_OP_CALL_NOT_CONSTANT : DXTAB_OP_CALL_OK;
    if (operand->max >= 0 && argument.value > (uint64_t)operand->max) return DXTAB_OP_CALL_TOO_GREAT;
    if (operand->impl_enum < 0) return DXTAB_OP_CALL_OK;
    known = dxtab_impl_enums() + operand->impl_enum;
    if (!dxtab_impl_is_in_enum(known, argument.value)) return DXTAB_OP_CALL_NOT_IN_ENUM;
    return dxtab_impl_unmet_need(known, argument.value, target) ? DXTAB_OP_CALL_VALUE_NOT_IN_TARGET : DXTAB_OP_CALL_OK;
}

/* Checks the version, stage, overload and constant operands of a call. `arguments` leave out the
 * opcode. What an op asks of its resources, such as the coordinates of a kind of texture, is
 * checked when dxtab lowers the module. */
DXTAB_IMPL_INLINE dxtab_op_verdict dxtab_check_op(const dxtab_op *op, const dxtab_ir_type *types, size_t count,
                                                  const dxtab_op_argument *arguments, size_t argument_count,
                                                  dxtab_target target) {
    size_t at;
    if (!dxtab_impl_op_exists(op, target.version)) return dxtab_impl_op_verdict(DXTAB_OP_CALL_NO_OP, NULL);
    if (!dxtab_op_has_overload(op, types, count, target.version))
        return dxtab_impl_op_verdict(DXTAB_OP_CALL_NO_OVERLOAD, NULL);
    if (!dxtab_has_op(op, target)) return dxtab_impl_op_verdict(DXTAB_OP_CALL_WRONG_STAGE, NULL);
    if (argument_count != op->operand_count) return dxtab_impl_op_verdict(DXTAB_OP_CALL_WRONG_COUNT, NULL);
    for (at = 0; at < argument_count; ++at) {
        const dxtab_slot *operand = dxtab_op_operand(op, at);
        dxtab_op_problem problem = dxtab_impl_check_operand(operand, arguments[at], target);
        if (problem != DXTAB_OP_CALL_OK) return dxtab_impl_op_verdict(problem, operand);
    }
    return dxtab_impl_op_verdict(DXTAB_OP_CALL_OK, NULL);
}


/* --- Ops ------------------------------------------------------------------------------------ */

/* A sum, so that changes that each add an op can be merged. */
#define DXTAB_OP_COUNT (0u \
{%- for op in ops %}
    + 1u /* {{ op.name }} */ \
{%- endfor %}
    )
#define DXTAB_MAX_VARIABLES {{ max_variables }}

/* What an op may do to memory. */
typedef enum dxtab_memory {
{%- for id in memories %}
    {{ id }},
{%- endfor %}
} dxtab_memory;

/* The bits of dxtab_op.flags. */
enum {
{%- for id in flags %}
    {{ id }} = 1 << {{ loop.index0 }},
{%- endfor %}
};

typedef struct dxtab_op {
    const char *name;
    uint32_t opcode;
    /* Ops of one class share their functions. The id is a DXTAB_CLASS_ constant. */
    const char *class_name;
    uint32_t class_id;
    const char *signature;
    /* Not counting the opcode, which every call passes first. */
    uint32_t operand_count;
    dxtab_memory memory;
    uint32_t flags;
    /* It exists from `since` and before `before`, which is mostly DXTAB_NEVER. */
    uint8_t since, before;
    /* How many types an overload has. */
    uint8_t variable_count;
    uint32_t impl_stages, impl_types[DXTAB_MAX_VARIABLES];
} dxtab_op;

DXTAB_IMPL_TABLES_BEGIN
/* DXTAB_OP_COUNT ops, in order of opcode. */
static const dxtab_op dxtab_ops[] = {
{%- for op in ops %}
    {{ op.row }},
{%- endfor %}
    DXTAB_IMPL_END
};
DXTAB_IMPL_TABLES_END

typedef struct dxtab_impl_op_name {
    const char *name;
    uint32_t opcode;
} dxtab_impl_op_name;

/* The op with this opcode, or NULL. */
DXTAB_IMPL_INLINE const dxtab_op *dxtab_find_op(uint32_t opcode) {
    size_t low = 0, high = DXTAB_OP_COUNT;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (dxtab_ops[middle].opcode == opcode) return dxtab_ops + middle;
        if (dxtab_ops[middle].opcode > opcode) high = middle;
        else low = middle + 1;
    }
    return NULL;
}

/* The op with this name or alias, or NULL. */
DXTAB_IMPL_INLINE const dxtab_op *dxtab_find_op_named(const char *name) {
    static const dxtab_impl_op_name names[] = {
{%- for row in op_names %}
        {{ row }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    const dxtab_impl_op_name *row =
        (const dxtab_impl_op_name *)dxtab_impl_search(name, names, sizeof names / sizeof *names - 1, sizeof *names);
    return row ? dxtab_find_op(row->opcode) : NULL;
}

DXTAB_IMPL_INLINE int dxtab_impl_op_exists(const dxtab_op *op, unsigned version) {
    return op && op->since <= version && (op->before == DXTAB_NEVER || version < op->before);
}

/* The set of stages that may use the op in a version. */
DXTAB_IMPL_INLINE uint32_t dxtab_op_stages(const dxtab_op *op, unsigned version) {
    return dxtab_impl_op_exists(op, version) ? dxtab_impl_at(op->impl_stages, version) : 0;
}

/* Whether the target's version and stage have the op, which may be NULL. */
DXTAB_IMPL_INLINE int dxtab_has_op(const dxtab_op *op, dxtab_target target) {
    return dxtab_impl_op_exists(op, target.version) &&
           dxtab_impl_allows_stage(dxtab_op_stages(op, target.version), target.stage);
}

typedef enum dxtab_ir_kind {
{%- for scalar in scalars %}
    {{ scalar.id }},
{%- endfor %}
    /* A pointer to a struct of the user's. */
    DXTAB_IR_UDT,
    /* A named struct, by value. */
    DXTAB_IR_OBJECT
} dxtab_ir_kind;

/* The type that an overload has for one of an op's variables. */
typedef struct dxtab_ir_type {
    dxtab_ir_kind kind;
    /* The length of a vector, or 0. */
    unsigned lanes;
    /* The name of a struct without its %, or NULL. */
    const char *name;
} dxtab_ir_type;

/* Whether a type is in a set of them. */
DXTAB_IMPL_INLINE int dxtab_impl_has_type(uint32_t set, dxtab_ir_type type) {
    unsigned kind = (unsigned)type.kind;
    if (kind > (unsigned)DXTAB_IR_OBJECT || type.lanes > {{ max_lanes }}) return 0;
    return set >> (kind + (type.lanes ? {{ vector_shift }} : 0)) & 1;
}

/* Whether the op has the overload with these `count` types in a version. */
DXTAB_IMPL_INLINE int dxtab_op_has_overload(const dxtab_op *op, const dxtab_ir_type *types, size_t count,
                                            unsigned version) {
    size_t at;
    if (!dxtab_impl_op_exists(op, version) || count != op->variable_count) return 0;
    for (at = 0; at < count; ++at)
        if (!dxtab_impl_has_type(dxtab_impl_at(op->impl_types[at], version), types[at])) return 0;
    return 1;
}

/* Writes what stands for a type in the name of a function or struct. Fails for a struct with no name. */
DXTAB_IMPL_INLINE int dxtab_impl_put_suffix(dxtab_impl_text *text, dxtab_ir_type type) {
    static const char *const scalars[] = { {% for scalar in scalars %}{{ scalar.text }}, {% endfor %}};
    const char *matrix;
    if ((unsigned)type.kind < (unsigned)DXTAB_IR_UDT) {
        if (type.lanes) dxtab_impl_put_number(text, "v", type.lanes);
        dxtab_impl_put(text, scalars[type.kind]);
        return 1;
    }
    if (!type.name) return 0;
    matrix = dxtab_impl_after(type.name, {{ matrix_prefix }});
    if (matrix) {
        dxtab_impl_put(text, "m");
        dxtab_impl_put(text, matrix);
    } else {
        dxtab_impl_put(text, type.name);
    }
    return 1;
}

/* Writes the name of the function that calls an overload, such as {{ namespace }}.op.unary.v4f32.
 * Returns 0 if `types` are not one type for each of the op's variables. */
DXTAB_IMPL_INLINE size_t dxtab_op_function_name(const dxtab_op *op, const dxtab_ir_type *types,
                                                size_t count, char *buffer, size_t size) {
    dxtab_impl_text text = dxtab_impl_open(buffer, size);
    size_t at;
    if (!op || count != op->variable_count) return 0;
    dxtab_impl_put(&text, {{ op_prefix }});
    dxtab_impl_put(&text, op->class_name);
    for (at = 0; at < count; ++at) {
        dxtab_impl_put(&text, ".");
        if (!dxtab_impl_put_suffix(&text, types[at])) {
            /* Opening the buffer again empties it. */
            dxtab_impl_open(buffer, size);
            return 0;
        }
    }
    return text.length;
}

/* --- Builtins ------------------------------------------------------------------------------- */

#define DXTAB_BUILTIN_COUNT (0u \
{%- for builtin in builtins %}
    + 1u /* {{ builtin.id }} */ \
{%- endfor %}
    )
#define DXTAB_MAX_OPERANDS {{ max_operands }}

/* X(index in dxtab_builtins, "name") */
#define DXTAB_BUILTINS(X){% for builtin in builtins %} \
    X({{ builtin.id }}, {{ builtin.text }}){% endfor %}

/* A scalar type of HLSL. Its value is also its bit in a set of elements. */
typedef enum dxtab_element {
{%- for element in elements %}
    {{ element.id }},
{%- endfor %}
    DXTAB_ELEMENT_COUNT
} dxtab_element;

DXTAB_IMPL_INLINE const char *const *dxtab_impl_element_names(void) {
    static const char *const rows[] = {
{%- for element in elements %}
        {{ element.text }},
{%- endfor %}
    };
    return rows;
}
#define DXTAB_IMPL_FLOATS {{ float_elements }}u
#define DXTAB_IMPL_16_BIT {{ narrow_elements }}u

/* A scalar or a vector in source code. */
typedef struct dxtab_type {
    dxtab_element element;
    /* The length of a vector, or 0. */
    unsigned lanes;
} dxtab_type;

DXTAB_IMPL_INLINE dxtab_type dxtab_make_type(dxtab_element element, unsigned lanes) {
    dxtab_type type;
    type.element = element;
    type.lanes = lanes;
    return type;
}

/* A type in a signature. An element from DXTAB_ELEMENT_COUNT up is a variable, and lanes of
 * DXTAB_IMPL_CALL_SHAPE are those that the call chooses. */
typedef struct dxtab_impl_pattern {
    uint8_t element;
    uint16_t lanes;
} dxtab_impl_pattern;
#define DXTAB_IMPL_CALL_SHAPE 0xFFFFu

/* How an argument becomes an operand. */
typedef enum dxtab_passing {
    DXTAB_PASSING_EXACT,     /* It has the operand's type already. */
    DXTAB_PASSING_LITERAL,   /* The same, but a constant takes the type that the others choose. */
    DXTAB_PASSING_CONVERTED, /* It converts as in any call. */
    DXTAB_PASSING_OUT        /* It is a variable of the operand's type, which the call writes. */
} dxtab_passing;

typedef struct dxtab_operand {
    const char *name;
    dxtab_impl_pattern impl_type;
    dxtab_passing passing;
    uint8_t is_constant;
    /* The greatest value that it may have, or -1. */
    int64_t max;
    int32_t impl_enum;
} dxtab_operand;

/* Runs of vector lengths that each end in 0. A scalar counts as one lane. */
DXTAB_IMPL_INLINE const uint16_t *dxtab_impl_lengths(void) {
    static const uint16_t rows[] = { {% for length in lengths %}{{ length }}, {% endfor %}0 };
    return rows;
}
#define DXTAB_IMPL_ANY_LENGTH (-1)
#define DXTAB_IMPL_ANY_VECTOR (-2)

/* Calls that are accepted and cannot be lowered. */
typedef struct dxtab_impl_gap {
    uint16_t keys;
    uint8_t long_only, before;
} dxtab_impl_gap;

DXTAB_IMPL_INLINE const dxtab_impl_gap *dxtab_impl_gaps(void) {
    static const dxtab_impl_gap rows[] = {
{%- for row in gaps %}
        {{ row }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    return rows;
}

/* One signature of a builtin. */
typedef struct dxtab_form {
    /* As in "(x: T) -> T with T in half, float". */
    const char *prototype;
    const dxtab_operand *operands;
    uint8_t operand_count, has_result;
    dxtab_impl_pattern impl_result;
    uint8_t impl_variable_count;
    uint32_t impl_elements[DXTAB_MAX_VARIABLES];
    uint16_t impl_also_in_c[DXTAB_MAX_VARIABLES];
    int32_t impl_lengths;
    uint32_t impl_first_gap, impl_gap_count;
} dxtab_form;

typedef struct dxtab_builtin {
    const char *name;
    /* The HLSL function that calls it, or "". */
    const char *hlsl_name;
    /* As clang spells them, with spaces between. */
    const char *attributes;
    uint8_t in_hlsl, in_c, in_clang, is_convergent;
    /* It exists from `since` and before `before`, which is mostly DXTAB_NEVER. */
    uint8_t since, before;
    /* A call takes the first form that fits. */
    const dxtab_form *forms;
    uint32_t form_count;
    uint32_t impl_stages;
} dxtab_builtin;

DXTAB_IMPL_TABLES_BEGIN
{%- for array in operands %}
static const dxtab_operand {{ array.id }}[] = {
{%- for row in array.rows %}
    {{ row }},
{%- endfor %}
};
{%- endfor %}
{%- for array in forms %}
static const dxtab_form {{ array.id }}[] = {
{%- for row in array.rows %}
    {{ row }},
{%- endfor %}
};
{%- endfor %}
/* DXTAB_BUILTIN_COUNT builtins, in order of name. */
static const dxtab_builtin dxtab_builtins[] = {
{%- for builtin in builtins %}
    {{ builtin.row }},
{%- endfor %}
    DXTAB_IMPL_END
};
DXTAB_IMPL_TABLES_END

/* The builtin with this name, or NULL. */
DXTAB_IMPL_INLINE const dxtab_builtin *dxtab_find_builtin(const char *name) {
    return (const dxtab_builtin *)dxtab_impl_search(name, dxtab_builtins, DXTAB_BUILTIN_COUNT,
                                                    sizeof *dxtab_builtins);
}

/* --- Enums ---------------------------------------------------------------------------------- */

/* A value that is too great for an enum of C is a macro. */
{% for group in constants %}
/* {{ group.doc }} */
{%- include "c/constants.h" %}
{% endfor %}
/* X(Name, opcode, class), in order of opcode */
#define DXTAB_OPS(X){% for op in ops %} \
    X({{ op.name }}, {{ op.opcode }}, {{ op.class }}){% endfor %}

/* X(class) */
#define DXTAB_CLASSES(X){% for class in classes %} \
    X({{ class }}){% endfor %}

/* X(Enum, Name, value), for the enums that operands take */
#define DXTAB_ENUM_VALUES(X){% for enum in enums %}{% for each in enum.values %} \
    X({{ enum.name }}, {{ each.name }}, {{ each.value }}){% endfor %}{% endfor %}

/* A value of an enum, with where it may be used. */
typedef struct dxtab_impl_value {
    uint64_t value;
    uint8_t since;
    uint32_t stages;
} dxtab_impl_value;

/* All its values come first, then the restrictions on some of them. */
typedef struct dxtab_impl_enum {
    const char *name;
    uint8_t is_flags;
    uint32_t first, value_count, need_count;
    uint64_t unrestricted; /* flags that need nothing when they come together, or 0 */
} dxtab_impl_enum;

DXTAB_IMPL_INLINE const dxtab_impl_value *dxtab_impl_values(void) {
    static const dxtab_impl_value rows[] = {
{%- for enum in enums %}
        /* {{ enum.name }} */
{%- for row in enum.rows %}
        {{ row }},
{%- endfor %}
{%- endfor %}
        DXTAB_IMPL_END
    };
    return rows;
}

DXTAB_IMPL_INLINE const dxtab_impl_enum *dxtab_impl_enums(void) {
    static const dxtab_impl_enum rows[] = {
{%- for enum in enums %}
        {{ enum.row }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    return rows;
}

DXTAB_IMPL_INLINE int dxtab_impl_is_in_enum(const dxtab_impl_enum *known, uint64_t bits) {
    const dxtab_impl_value *values = dxtab_impl_values() + known->first;
    uint64_t unknown_bits = bits;
    uint32_t at;
    for (at = 0; at < known->value_count; ++at) {
        if (values[at].value == bits) return 1;
        unknown_bits &= ~values[at].value;
    }
    return known->is_flags && unknown_bits == 0;
}

/* The first restriction on a value that the target does not meet, or NULL. */
DXTAB_IMPL_INLINE const dxtab_impl_value *dxtab_impl_unmet_need(const dxtab_impl_enum *known, uint64_t bits,
                                                                dxtab_target target) {
    const dxtab_impl_value *need = dxtab_impl_values() + known->first + known->value_count;
    const dxtab_impl_value *end = need + known->need_count;
    if (known->is_flags && bits == known->unrestricted) return NULL;
    for (; need != end; ++need) {
        int applies = (known->is_flags ? bits & need->value : bits) == need->value;
        if (applies && (target.version < need->since || !dxtab_impl_allows_stage(need->stages, target.stage)))
            return need;
    }
    return NULL;
}


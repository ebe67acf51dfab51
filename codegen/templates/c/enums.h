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

static const dxtab_impl_value dxtab_impl_values[] = {
{%- for enum in enums %}
    /* {{ enum.name }} */
{%- for row in enum.rows %}
    {{ row }},
{%- endfor %}
{%- endfor %}
    DXTAB_IMPL_END
};

static const dxtab_impl_enum dxtab_impl_enums[] = {
{%- for enum in enums %}
    {{ enum.row }},
{%- endfor %}
    DXTAB_IMPL_END
};

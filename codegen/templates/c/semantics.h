/* --- Semantics ------------------------------------------------------------------------------ */

/* A place where a stage takes or gives values with semantics. */
typedef enum dxtab_signature_point {
{%- for id in semantics.points %}
    {{ id }},
{%- endfor %}
    DXTAB_POINT_COUNT
} dxtab_signature_point;

/* What a semantic is at one signature point. */
typedef enum dxtab_interpretation {
    DXTAB_INTERPRETATION_NOT_ALLOWED
{%- for id in semantics.interpretations %},
    {{ id }}
{%- endfor %}
} dxtab_interpretation;

typedef struct dxtab_semantic {
    /* The usual spelling of a system value, or "" for the user's own semantics. */
    const char *name;
    /* A value of SemanticKind. */
    uint8_t kind;
    /* The first version that has it. */
    uint8_t since;
    /* The columns that an element must have, or 0 for any. */
    uint8_t columns;
    /* Bit N is set if an element may have the ComponentType numbered N. */
    uint32_t types;
    /* The op that reads it where it has no place in a signature, or -1. */
    int64_t opcode;
    /* A dxtab_interpretation for each dxtab_signature_point. */
    uint8_t at[DXTAB_POINT_COUNT];
} dxtab_semantic;

/* Whether `text` starts with `prefix`, in any case. If so, it is moved past it. */
DXTAB_IMPL_INLINE int dxtab_impl_skip_any_case(const char **text, const char *prefix) {
    const char *rest = *text;
    for (; *prefix; ++prefix, ++rest) {
        int lower = *prefix | 0x20;
        int is_letter = lower >= 'a' && lower <= 'z';
        if (is_letter ? (*rest | 0x20) != lower : *rest != *prefix) return 0;
    }
    *text = rest;
    return 1;
}

/* The semantic that a name without its index stands for, in any case. NULL for a name that starts
 * with SV_ and is no system value. */
DXTAB_IMPL_INLINE const dxtab_semantic *dxtab_find_semantic(const char *name) {
    static const dxtab_semantic semantics[] = {
{%- for row in semantics.rows %}
        {{ row }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    const dxtab_semantic *semantic;
    const char *rest = name;
    if (!name) return NULL;
    if (!dxtab_impl_skip_any_case(&rest, "SV_")) name = "";
    for (semantic = semantics; semantic->name; ++semantic) {
        rest = name;
        if (dxtab_impl_skip_any_case(&rest, semantic->name) && !*rest) return semantic;
    }
    return NULL;
}

/* --- Targets -------------------------------------------------------------------------------- */

#define DXTAB_NEWEST_RELEASED {{ versions.newest_released }}u
#define DXTAB_NEWEST {{ versions.newest }}u
/* The first version with native 16-bit types. */
#define DXTAB_FIRST_16_BIT {{ versions.native_16_bit }}u
/* Stands for a version that never comes. */
#define DXTAB_NEVER {{ versions.never }}u

/* A stage's value is its number in DXIL, and its bit in a set of stages. */
typedef enum dxtab_stage {
{%- for stage in stages %}
    {{ stage.id }},
{%- endfor %}
    DXTAB_STAGE_COUNT
} dxtab_stage;

/* X(Name, number, "name") */
#define DXTAB_STAGES(X){% for stage in stages %} \
    X({{ stage.name }}, {{ loop.index0 }}, {{ stage.text }}){% endfor %}

/* The name in a triple, or NULL if there is no such stage. */
DXTAB_IMPL_INLINE const char *dxtab_stage_name(dxtab_stage stage) {
    static const char *const names[] = {
{%- for stage in stages %}
        {{ stage.text }},
{%- endfor %}
    };
    return (unsigned)stage < (unsigned)DXTAB_STAGE_COUNT ? names[stage] : NULL;
}

typedef enum dxtab_language { DXTAB_LANGUAGE_HLSL, DXTAB_LANGUAGE_C } dxtab_language;

typedef struct dxtab_target {
    unsigned version;
    dxtab_stage stage;
    dxtab_language language;
    /* Whether half, int16_t and uint16_t exist. They never do before DXTAB_FIRST_16_BIT. */
    int native_16_bit;
} dxtab_target;

/* HLSL for this version and stage, with 16-bit types if the version can have them. */
DXTAB_IMPL_INLINE dxtab_target dxtab_make_target(unsigned version, dxtab_stage stage) {
    dxtab_target target;
    target.version = version;
    target.stage = stage;
    target.language = DXTAB_LANGUAGE_HLSL;
    target.native_16_bit = 1;
    return target;
}

/* A set that changes with the version. Each row holds until the next, up to one for DXTAB_NEVER. */
typedef struct dxtab_impl_change {
    uint8_t since;
    uint32_t bits;
} dxtab_impl_change;

DXTAB_IMPL_INLINE const dxtab_impl_change *dxtab_impl_changes(void) {
    static const dxtab_impl_change rows[] = {
{%- for timeline in timelines %}
        {{ timeline.rows }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    return rows;
}

/* Where each run of those rows starts and ends. */
enum {
{%- for timeline in timelines %}
    {{ timeline.id }}, {{ timeline.id }}_END = {{ timeline.id }} + {{ timeline.changes }},
{%- endfor %}
    DXTAB_IMPL_CHANGE_COUNT
};

DXTAB_IMPL_INLINE uint32_t dxtab_impl_at(uint32_t timeline, unsigned version) {
    const dxtab_impl_change *change = dxtab_impl_changes() + timeline;
    uint32_t bits = 0;
    for (; change->since != DXTAB_NEVER && change->since <= version; ++change) bits = change->bits;
    return bits;
}

/* A library has no stage of its own, so it may use everything. */
DXTAB_IMPL_INLINE int dxtab_impl_allows_stage(uint32_t stages, dxtab_stage stage) {
    return stage == DXTAB_STAGE_Library || (dxtab_stage_name(stage) && (stages >> stage & 1));
}

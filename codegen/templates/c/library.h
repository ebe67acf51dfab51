/* --- Library calls -------------------------------------------------------------------------- */

/* A function of the C library that a target lacks. */
typedef struct dxtab_missing_function {
    const char *name;
    const char *header;
    /* The intrinsic that does its work, without "llvm." and type suffixes, or NULL. */
    const char *intrinsic;
} dxtab_missing_function;

typedef struct dxtab_impl_policy {
    const char *target;
    size_t first_missing, missing_count, first_available, available_count;
} dxtab_impl_policy;

/* The policy for a triple or an architecture, which may have a version, as dxilv1.6 does. */
DXTAB_IMPL_INLINE const dxtab_impl_policy *dxtab_impl_find_policy(const char *triple) {
    static const dxtab_impl_policy policies[] = {
{%- for row in library.policies %}
        {{ row }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    const dxtab_impl_policy *policy;
    for (policy = policies; triple && policy->target; ++policy) {
        const char *rest = dxtab_impl_after(triple, policy->target);
        if (!rest) continue;
        if (*rest == '\0' || *rest == '-') return policy;
        if (*rest == 'v' && rest[1] >= '0' && rest[1] <= '9') return policy;
    }
    return NULL;
}

/* Whether an optimiser may introduce a call to a library function. `target` is a triple or its
 * architecture, such as "dxil". `symbol` is the function's name in IR: "cosf", or for an OpenCL
 * overload "_Z3cosf". */
DXTAB_IMPL_INLINE int dxtab_has_library_function(const char *target, const char *symbol) {
    static const char *const prefixes[] = {
{%- for prefix in library.available %}
        {{ prefix }},
{%- endfor %}
        NULL
    };
    const dxtab_impl_policy *policy = symbol ? dxtab_impl_find_policy(target) : NULL;
    size_t at;
    for (at = 0; policy && at < policy->available_count; ++at) {
        const char *operands = dxtab_impl_after(symbol, prefixes[policy->first_available + at]);
        if (operands && *operands) return 1;
    }
    return 0;
}

/* NULL unless `symbol` is a function of the C library that the target lacks. */
DXTAB_IMPL_INLINE const dxtab_missing_function *dxtab_find_missing_function(const char *target,
                                                                            const char *symbol) {
    static const dxtab_missing_function functions[] = {
{%- for row in library.missing %}
        {{ row }},
{%- endfor %}
        DXTAB_IMPL_END
    };
    const dxtab_impl_policy *policy = dxtab_impl_find_policy(target);
    if (!policy) return NULL;
    return (const dxtab_missing_function *)dxtab_impl_search(
        symbol, functions + policy->first_missing, policy->missing_count, sizeof *functions);
}

/* {{ banner }} */

/* {{ target_name }}'s ops and the builtins that reach them, for C99 and C++. It needs no library, allocates
 * nothing and keeps no state, so any thread may call anything.
 *
 * A version is the N of shader model 6.N, which is also the N of DXIL 1.N.
 *
 * A function that writes text works like snprintf: it writes at most `size` bytes, the last of
 * them a zero, and returns the length of the whole text.
 *
 * Names that start with dxtab_impl_ or DXTAB_IMPL_, and fields that start with impl_, are the
 * header's own, and may change. */

#if defined(DXTAB_H) && DXTAB_IMPL_TABLES != @FINGERPRINT@
#error "a dxtab header for other tables is already included; include only one"
#endif

#ifndef DXTAB_H
#define DXTAB_H
#define DXTAB_IMPL_TABLES @FINGERPRINT@

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
#define DXTAB_IMPL_INLINE static inline __attribute__((unused))
#else
#define DXTAB_IMPL_INLINE static inline
#endif

/* A file should get only the data that it uses. Unless it optimises, GCC keeps every array at file
 * scope, used or not. These two macros let it drop the unused arrays between them. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__OPTIMIZE__)
#define DXTAB_IMPL_TABLES_BEGIN _Pragma("GCC push_options") _Pragma("GCC optimize(\"toplevel-reorder\")")
#define DXTAB_IMPL_TABLES_END _Pragma("GCC pop_options")
#else
#define DXTAB_IMPL_TABLES_BEGIN
#define DXTAB_IMPL_TABLES_END
#endif

/* Each table ends in a row of zeros, because C has no empty arrays. */
#ifdef __cplusplus
#define DXTAB_IMPL_END {}
#else
#define DXTAB_IMPL_END {0}
#endif

{% include "c/text.h" %}
{% include "c/target.h" %}
{% include "c/enums.h" %}
{% include "c/ops.h" %}
{% include "c/signatures.h" %}
{% include "c/resources.h" %}
{% include "c/builtins.h" %}
{% include "c/sema.h" %}
{% include "c/messages.h" %}
{% include "c/library.h" %}
{% include "c/semantics.h" %}
#endif /* DXTAB_H */

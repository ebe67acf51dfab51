/* {{ banner }} */

/* Declares the DXIL builtins that clang lacks, for HLSL, C and C++ in an unmodified clang. It does
 * not need hlsl.h. Each overload has an assembler label, and `dxtab lower` turns its calls into ops.
 *
 * Only HLSL tells the preprocessor the shader model. Other languages see every builtin, unless
 * DXTAB_SHADER_MINOR is defined as the N of shader model 6.N. */

#if defined(DXTAB_HLSLI) && DXTAB_IMPL_HLSL_TABLES != @FINGERPRINT@
#error "a dxtab header for other tables is already included; include only one"
#endif

#ifndef DXTAB_HLSLI
#define DXTAB_HLSLI
#define DXTAB_IMPL_HLSL_TABLES @FINGERPRINT@

#ifndef DXTAB_SHADER_MINOR
#ifdef __SHADER_TARGET_MINOR
#define DXTAB_SHADER_MINOR __SHADER_TARGET_MINOR
#else
#define DXTAB_SHADER_MINOR {{ newest }}
#endif
#endif

#if DXTAB_SHADER_MINOR >= {{ first_16_bit }} && (defined(__HLSL_ENABLE_16_BIT) || !defined(__HLSL_VERSION))
#define DXTAB_HAS_16_BIT 1
#else
#define DXTAB_HAS_16_BIT 0
#endif

#ifdef __HLSL_VERSION
#define DXTAB_OUT(type) out type
typedef long dxtab_int64_t;
typedef unsigned long dxtab_uint64_t;
typedef half dxtab_half;
#else
#define DXTAB_OUT(type) type *
typedef long long dxtab_int64_t;
typedef unsigned long long dxtab_uint64_t;
typedef _Float16 dxtab_half;
#endif

#if defined(__HLSL_VERSION) || defined(__cplusplus)
#define DXTAB_OVERLOAD(label, ...) __asm__(label) __attribute__((__VA_ARGS__))
typedef bool dxtab_bool;
#else
#define DXTAB_OVERLOAD(label, ...) __asm__(label) __attribute__((__overloadable__, __VA_ARGS__))
typedef _Bool dxtab_bool;
#endif

typedef int dxtab_int;
typedef unsigned int dxtab_uint;
typedef float dxtab_float;
typedef double dxtab_double;
#if DXTAB_HAS_16_BIT
typedef short dxtab_int16_t;
typedef unsigned short dxtab_uint16_t;
#endif
{% for group in vectors %}
{%- if group.guard %}
#if {{ group.guard }}
{%- endif %}
{%- for vector in group.items %}
typedef dxtab_{{ vector.element }} dxtab_{{ vector.element }}{{ vector.lanes }} __attribute__((__ext_vector_type__({{ vector.lanes }})));
{%- endfor %}
{%- if group.guard %}
#endif
{%- endif %}
{%- endfor %}
{% for group in constants %}
/* {{ group.doc }} */
{%- include "c/constants.h" %}
{% endfor %}
{%- for builtin in builtins %}
{%- if builtin.doc %}
/* {{ builtin.doc }} */
{%- endif %}
{%- for prototype in builtin.prototypes %}
/* {{ prototype }} */
{%- endfor %}
#if {{ builtin.guard }}
{%- for group in builtin.groups %}
{%- if group.guard %}
#if {{ group.guard }}
{%- endif %}
{%- for each in group.items %}
{{ each.result }} {{ builtin.name }}({{ each.operands }}) DXTAB_OVERLOAD("{{ each.symbol }}", {{ builtin.attributes }});
{%- endfor %}
{%- if group.guard %}
#endif
{%- endif %}
{%- endfor %}
#endif
{% endfor %}
#endif /* DXTAB_HLSLI */

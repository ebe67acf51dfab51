// Stands in for the part of clang's header that comes before its generated overloads.

// In clang that is a system header, where this is no error.
#pragma clang diagnostic ignored "-Winvalid-constexpr"

#define _HLSL_BUILTIN_ALIAS(builtin) __attribute__((clang_builtin_alias(builtin)))
#define _HLSL_AVAILABILITY(platform, model) __attribute__((availability(platform, introduced = model)))
#define _HLSL_16BIT_AVAILABILITY(platform, model, ...) \
  __attribute__((availability(platform, introduced = model, message = "half " #__VA_ARGS__)))

typedef unsigned int uint;
typedef long int64_t;
typedef unsigned long uint64_t;
#ifdef __HLSL_ENABLE_16_BIT
typedef short int16_t;
typedef unsigned short uint16_t;
#else
typedef int int16_t;
typedef uint uint16_t;
#endif

#define HELPER(name) \
  template <typename A> float name(A); \
  template <typename A, typename B> float name(A, B); \
  template <typename A, typename B, typename C> float name(A, B, C);

namespace __detail {
HELPER(ddx_impl)
HELPER(ddy_impl)
HELPER(dot2add_impl)
HELPER(faceforward_impl)
HELPER(fmod_impl)
HELPER(fmod_vec_impl)
HELPER(fwidth_impl)
HELPER(length_impl)
HELPER(lit_impl)
HELPER(reflect_impl)
HELPER(refract_impl)
HELPER(smoothstep_impl)
}

// The little of HLSL's library that these shaders use, for clang 21 and 22, which cannot read
// dxtab's hlsl.h. Give it to them with `-include`.
#if __clang_major__ >= 23
#error "clang 23 takes runtime/include/hlsl.h"
#endif

typedef unsigned int uint;
typedef long int64_t;
typedef unsigned long uint64_t;

#define VECTORS(T)            \
  typedef vector<T, 2> T##2;  \
  typedef vector<T, 3> T##3;  \
  typedef vector<T, 4> T##4;
VECTORS(bool) VECTORS(int) VECTORS(uint) VECTORS(half) VECTORS(float) VECTORS(double)
VECTORS(int64_t) VECTORS(uint64_t)

#ifdef __HLSL_ENABLE_16_BIT
typedef short int16_t;
typedef unsigned short uint16_t;
VECTORS(int16_t) VECTORS(uint16_t)
#endif

#define abs __builtin_elementwise_abs
#define cos __builtin_elementwise_cos
#define exp2 __builtin_elementwise_exp2
#define floor __builtin_elementwise_floor
#define max __builtin_elementwise_max
#define min __builtin_elementwise_min
#define sin __builtin_elementwise_sin
#define sqrt __builtin_elementwise_sqrt
#define clamp __builtin_hlsl_elementwise_clamp
#define cross __builtin_hlsl_crossf32
#define dot __builtin_hlsl_dot
#define frac __builtin_hlsl_elementwise_frac
#define lerp __builtin_hlsl_lerp
#define normalize __builtin_hlsl_normalize
#define rsqrt __builtin_hlsl_elementwise_rsqrt
#define saturate __builtin_hlsl_elementwise_saturate
#define asfloat(x) __builtin_bit_cast(float, x)
#define asuint(x) __builtin_bit_cast(uint, x)

#define GroupMemoryBarrierWithGroupSync __builtin_hlsl_group_memory_barrier_with_group_sync
#define NonUniformResourceIndex __builtin_hlsl_resource_nonuniformindex
#define WaveActiveSum __builtin_hlsl_wave_active_sum
#define WaveGetLaneCount __builtin_hlsl_wave_get_lane_count
#define WaveIsFirstLane __builtin_hlsl_wave_is_first_lane
#define InterlockedAdd(place, n) __atomic_fetch_add(__builtin_addressof(place), n, __ATOMIC_RELAXED)
#define InterlockedOr(place, n) __atomic_fetch_or(__builtin_addressof(place), n, __ATOMIC_RELAXED)

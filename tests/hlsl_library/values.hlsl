// Calls whose values must be those of DXC's code. Each line that starts with `put` is one result.
StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float4> Out : register(u0);
RWByteAddressBuffer Bytes : register(u1);
groupshared int Shared;
groupshared float SharedFloat;

static uint next = 0;
void put(float4 value) { Out[next++] = value; }

[numthreads(1, 1, 1)]
void main() {
  float4 a = In[0], b = In[1], unit = In[2];
  int4 n = (int4)In[3];
  uint4 u = (uint4)n;
  float2x3 m = float2x3(a.xyz, b.xyz);
  float3x3 square = float3x3(a.xyz, b.xyz, unit.xyz);
  float4x4 large = float4x4(a, b, unit, a * b + 1);
  float4 first, second;
  uint4 low, high;
  uint word;
  int old;
  float oldFloat;

  // Floats.
  put(acos(unit) + asin(unit) + atan(a));
  put(atan2(a, b));
  put(sin(a) + cos(b) + tan(unit));
  put(sinh(a) + cosh(b) + tanh(a));
  put(exp(a) + exp2(b) + log(unit) + log2(unit) + log10(unit));
  put(pow(unit, a));
  put(pow(a, 2));
  put(sqrt(unit) + rsqrt(unit) + rcp(b));
  put(ceil(a) + 10 * floor(a) + 100 * round(a) + 1000 * trunc(a));
  put(frac(a));
  put(degrees(a) + radians(b));
  put(saturate(a) + abs(b));
  put(clamp(a, -1, unit));
  put(mad(a, b, unit));
  put(lerp(a, b, unit.x));
  put(step(a, b));
  put(smoothstep(-2, b.w, a));
  put(sign(a * n));
  put(fmod(n, a));
  put(ldexp(a, b));
  put(modf(a, first));
  put(first);
  put(frexp(a * n, first));
  put(first);
  sincos(a, first, second);
  put(first * 2 + second);
  put(isfinite(a) + 2 * (float4)isinf(a) + 4 * (float4)isnan(a));

  // Conversions of arguments.
  put(max(n, a));
  put(min(u, 5));
  put(min(n, 5));
  put(sqrt(abs(n)));
  put(max(a, b.xy).xyxy);
  put(select(a > b, n, unit));
  put(select(a.x > 0, a, 1));
  put(select(a > 0, 3, 4));
  put(float4(all(a), all(n), any(n.w), any(a > 2)));
  put((float4)and(a > 0, b > 0) + 2 * (float4)or(a > 0, b > 1));
  put(lerp((half4)a, (half4)b, (half)0.5));
  put((float4)fma((double4)a, (double4)b, (double4)unit));
  put(mad(n, n, 3));
  put(abs((int16_t4)n));

  // Bits.
  put(asuint(a) >> 20);
  put(asfloat(asint(b) ^ 0x400000));
  put(asuint16((half4)a));
  put(f16tof32(f32tof16(a)));
  put(countbits(n));
  put(reversebits(u) >> 24);
  put((int4)firstbitlow(n));
  put((int4)firstbithigh(n));
  put((int4)firstbithigh(u));
  put((int4)firstbithigh((uint64_t4)u << 9));
  asuint((double4)a, low, high);
  put(high >> 16);
  put((float4)asdouble(low, high));
  put(msad4(0x01020004 + u.x, u.xz * 0x01010203, u & 15));
  put(float4(dot4add_i8packed(u.y, u.z, 5), dot4add_u8packed(u.y, u.z, 5), 0, 0));
  put(dot2add((half2)a.xy, (half2)b.xy, 1));
  put(unpack_s8s32(pack_s8(n * 3)));
  put(unpack_u8u32(pack_u8(u * 3)));
  put(unpack_s8s16(pack_clamp_s8(n * 3)));
  put(unpack_u8u16(pack_clamp_u8(n * 3)));
  put(D3DCOLORtoUBYTE4(unit));

  // Vectors.
  put(float4(dot(a, b), dot(n, n), dot(a.x, b.x), dot(a.xyz, 2)));
  put(float4(length(a), length(a.y), distance(a, b), distance(a.xy, 1)));
  put(normalize(a));
  put(cross(a.xyz, b.xyz).xyzx);
  put(reflect(a, unit));
  put(refract(normalize(a), normalize(b), 0.75));
  put(refract(normalize(a), normalize(b), 5));
  put(faceforward(unit, a, b));
  put(faceforward(unit, a, -b));
  put(dst(a, b));
  put(lit(a.x, unit.y, 3));
  put(lit(a.y, unit.y, 3));

  // Matrices.
  put(mul(a.xy, m).xyzx);
  put(mul(m, b.xyz).xyxy);
  put(mul(m, square)[1].xyzx);
  put(mul(large, large)[2]);
  put(mul(a, (float4x3)large).xyzx);
  put(mul(n, large));
  put(mul(2, m)[1].xyzx);
  put(mul(a, b));
  put(mul(a, 3));
  put(transpose(m)[2].xyxy);
  put(float4(determinant((float2x2)m), determinant(square), determinant(large), 0));
  put(abs(m)[0].xyzx);
  put(max(m, 1)[1].xyzx);
  put(lerp(m, (float2x3)square, 0.25)[1].xyzx);
  put(sign(m)[1].xyzx);

  // Atomics.
  Shared = n.y;
  InterlockedMax(Shared, n.x, old);
  InterlockedXor(Shared, 2);
  put(float4(old, Shared, 0, 0));
  InterlockedCompareExchange(Shared, 5, n.z, old);
  InterlockedCompareStore(Shared, 5, 1);
  put(float4(old, Shared, 0, 0));
  SharedFloat = a.x;
  InterlockedExchange(SharedFloat, a.y, oldFloat);
  InterlockedCompareStoreFloatBitwise(SharedFloat, a.y, a.z);
  put(float4(oldFloat, SharedFloat, 0, 0));
  Bytes.Store4(0, u);
  Bytes.InterlockedMin(0, -3);
  Bytes.InterlockedMin(4, 9u, word);
  Bytes.InterlockedAdd(8, 11);
  Bytes.InterlockedCompareStore(12, 0, 6);
  put((int4)Bytes.Load4(0));
  Bytes.Store(16, b);
  put(Bytes.Load<float4>(16) + (int)word);
  put(Bytes.Load<float2x2>(16)[0].xyxy);
  Bytes.Store(0, m);
  put(Bytes.Load<float4>(4));
}

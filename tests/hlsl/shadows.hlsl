// Arrays of textures, a cube, a volume, and a comparison sampler beside a plain one.

Texture2DArray<float> Cascades : register(t0);
TextureCube Sky : register(t1);
Texture3D<float2> Fog : register(t2);
Texture2D Decals[4] : register(t0, space1);
SamplerComparisonState Nearer : register(s0);
SamplerState Smooth : register(s1);

float4 main(float3 light : LIGHT, float3 view : VIEW, nointerpolation uint2 ids : IDS) : SV_Target {
  float3 place = float3(light.xy, ids.x);
  float lit = Cascades.SampleCmpLevelZero(Nearer, place, light.z);
  lit += dot(Cascades.GatherCmp(Nearer, place, light.z, int2(1, -1)), 0.25);
  float4 decal = Decals[NonUniformResourceIndex(ids.y)].SampleBias(Smooth, light.xy, -1);
  float2 fog = Fog.SampleGrad(Smooth, view, ddx(view), ddy(view));
  return lerp(decal * lit, Sky.SampleLevel(Smooth, view, 0), fog.x);
}

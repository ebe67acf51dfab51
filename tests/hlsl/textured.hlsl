// A lit, textured mesh: one vertex and one pixel shader that share a struct.

cbuffer Scene : register(b0) {
  float4x4 WorldToClip;
  float3x3 NormalToWorld;
  float3 ToLight;
};

Texture2D Albedo : register(t0);
SamplerState Smooth : register(s0);

struct Vertex {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
};

Vertex transform(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
  Vertex result;
  result.position = mul(WorldToClip, float4(position, 1));
  result.normal = mul(NormalToWorld, normal);
  result.uv = uv;
  return result;
}

float4 main(Vertex input) : SV_Target {
  float4 color = Albedo.Sample(Smooth, input.uv);
  clip(color.a - 0.5);
  return color * saturate(dot(normalize(input.normal), ToLight));
}

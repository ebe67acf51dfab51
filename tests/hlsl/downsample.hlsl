// A texture that is sampled, one that is written, and a `ConstantBuffer`.

struct Settings {
  float2 offset;
  uint level;
};
ConstantBuffer<Settings> Options : register(b0);
Texture2D<float4> Source : register(t0);
RWTexture2D<float4> Destination : register(u0);
SamplerState Smooth : register(s0);

[numthreads(8, 8, 1)] void main(uint2 at : SV_DispatchThreadID) {
  uint width, height;
  Destination.GetDimensions(width, height);
  float2 uv = (at + Options.offset) / float2(width, height);
  Destination[at] = Source.SampleLevel(Smooth, uv, Options.level);
}

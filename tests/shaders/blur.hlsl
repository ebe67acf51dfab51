// A horizontal Gaussian blur over a groupshared tile of 3-vectors.

cbuffer Settings : register(b0) {
  uint Width;
  float Exposure;
};

Buffer<float4> Source : register(t0);
RWBuffer<float4> Blurred : register(u0);

static const int Radius = 4;
static const float Weights[Radius + 1] = {0.2270270, 0.1945946, 0.1216216, 0.0540541, 0.0162162};
groupshared float3 tile[64 + 2 * Radius];

float3 fetch(int x, uint y) {
  return Source[y * Width + clamp(x, 0, int(Width) - 1)].rgb;
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  tile[lane] = fetch(int(id.x) - Radius, id.y);
  if (lane < 2 * Radius)
    tile[lane + 64] = fetch(int(id.x) - Radius + 64, id.y);
  GroupMemoryBarrierWithGroupSync();

  float3 colour = 0;
  for (int tap = -Radius; tap <= Radius; ++tap)
    colour += Weights[abs(tap)] * tile[lane + Radius + tap];
  Blurred[id.y * Width + id.x] = float4(colour * Exposure, tile[lane + Radius].y);
}

// Counts luminances with atomics, first per group and then in the buffer.

Buffer<float4> Pixels : register(t0);
RWStructuredBuffer<uint> Bins : register(u0);
RWBuffer<uint> Occupied : register(u1);

groupshared uint counts[64];

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  counts[lane] = 0;
  GroupMemoryBarrierWithGroupSync();

  float luminance = saturate(dot(Pixels[id.x].rgb, float3(0.25, 0.625, 0.125)));
  uint bin = uint(luminance * 63);
  InterlockedAdd(counts[bin], 1);
  GroupMemoryBarrierWithGroupSync();

  InterlockedAdd(Bins[lane], counts[lane]);
  InterlockedOr(Occupied[bin / 32], 1u << bin % 32);
}

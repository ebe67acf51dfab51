// Sums 256 values per group with a tree in groupshared memory.

StructuredBuffer<float> Values : register(t0);
RWStructuredBuffer<float> Sums : register(u0);

groupshared float partial[128];

[numthreads(128, 1, 1)]
void main(uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
  uint first = group.x * 256 + lane;
  partial[lane] = Values[first] + Values[first + 128];
  GroupMemoryBarrierWithGroupSync();

  for (uint stride = 64; stride > 0; stride >>= 1) {
    if (lane < stride)
      partial[lane] += partial[lane + stride];
    GroupMemoryBarrierWithGroupSync();
  }

  if (lane == 0)
    Sums[group.x] = partial[0];
}

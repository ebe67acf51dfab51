// Sums vectors within each wave, and then the waves' sums.

Buffer<int4> Values;
RWBuffer<int4> Totals;

groupshared int4 perWave[16];

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
  int4 sum = WaveActiveSum(Values[id.x]);
  if (WaveIsFirstLane())
    perWave[lane / WaveGetLaneCount()] = sum;
  GroupMemoryBarrierWithGroupSync();

  if (lane == 0) {
    int4 total = 0;
    for (uint wave = 0; wave * WaveGetLaneCount() < 64; ++wave)
      total += perWave[wave & 15];
    Totals[group.x] = total;
    Totals[group.x].w = lane + 1;
  }
}

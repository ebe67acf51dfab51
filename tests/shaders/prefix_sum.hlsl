// An inclusive scan that swaps between two rows of groupshared memory.

RWStructuredBuffer<uint> Data : register(u0);
RWStructuredBuffer<uint> GroupTotals : register(u1);

static const uint Size = 64;
groupshared uint rows[2][Size];

[numthreads(Size, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
  uint from = 0;
  rows[from][lane] = Data[id.x];
  GroupMemoryBarrierWithGroupSync();

  for (uint step = 1; step < Size; step *= 2) {
    if (lane >= step)
      rows[1 - from][lane] = rows[from][lane] + rows[from][lane - step];
    else
      rows[1 - from][lane] = rows[from][lane];
    from = 1 - from;
    GroupMemoryBarrierWithGroupSync();
  }

  Data[id.x] = rows[from][lane];
  if (lane == Size - 1)
    GroupTotals[group.x] = rows[from][lane];
}

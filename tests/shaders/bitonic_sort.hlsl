// Sorts 32 keys with their payloads in groupshared memory.

RWStructuredBuffer<uint2> Pairs : register(u3);

groupshared uint keys[32];
groupshared uint payloads[32];

void order(inout uint2 low, inout uint2 high) {
  if (low.x > high.x) {
    uint2 held = low;
    low = high;
    high = held;
  }
}

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  keys[lane] = Pairs[id.x].x;
  payloads[lane] = Pairs[id.x].y;
  GroupMemoryBarrierWithGroupSync();

  for (uint run = 2; run <= 32; run *= 2) {
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      uint other = lane ^ gap;
      if (other > lane) {
        uint2 mine = uint2(keys[lane], payloads[lane]);
        uint2 theirs = uint2(keys[other], payloads[other]);
        if ((lane & run) == 0)
          order(mine, theirs);
        else
          order(theirs, mine);
        keys[lane] = mine.x;
        payloads[lane] = mine.y;
        keys[other] = theirs.x;
        payloads[other] = theirs.y;
      }
      GroupMemoryBarrierWithGroupSync();
    }
  }
  Pairs[id.x] = uint2(keys[lane], payloads[lane]);
}

// The resources for which LLVM's handle properties differ from DXC's.

struct Mixed {
  float2 singles;
  double wide;
};

struct Pair {
  uint first;
  float second;
};

Buffer<double2> Doubles : register(t0);
StructuredBuffer<Mixed> Records : register(t1);
RWBuffer<int64_t> Signed : register(u0);
RWBuffer<uint64_t2> Unsigned : register(u1);
RWStructuredBuffer<Pair> Counted : register(u2);
RWBuffer<float> Unused : register(u3);
RWBuffer<int> Many[7] : register(u4);

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
  Signed[index] = Signed[index + 1] + int64_t(Unsigned[index].y);
  uint slot = Counted.IncrementCounter();
  Counted[slot].second = float(Doubles[index].x + Records[index].wide);
  Many[2][index] = 1;
}

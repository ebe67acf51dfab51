// Accumulates 16-bit samples into 64-bit totals. Needs native 16-bit types.

struct Reading {
  half4 gains;
  uint16_t channels[4];
  double offset;
};

struct Total {
  double sum;
  uint64_t hash;
};

cbuffer Calibration : register(b0) {
  half Bias;
  uint16_t3 Shifts;
  double Scale;
  half Curve[4];
  uint64_t2 Seeds;
  double4 Drift;
};

StructuredBuffer<Reading> Readings : register(t0);
RWStructuredBuffer<Total> Totals : register(u0);
RWBuffer<half2> Preview : register(u1);

[numthreads(16, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Reading reading = Readings[id.x];
  uint pick = id.y % 4;
  half level = reading.gains[pick] * Curve[reading.channels[pick] % 4] + Bias;

  Total total = Totals[id.x];
  total.sum += double(level) * Scale + reading.offset + Drift[pick];
  total.hash = (total.hash ^ Seeds[id.y % 2]) * 1099511628211ull + Shifts[id.y % 3];
  Totals[id.x] = total;
  Preview[id.x] = half2(level, reading.gains.w);
}

// Helper functions that take resources, arrays and inout parameters.

struct Range {
  float low;
  float high;
};

StructuredBuffer<float> Even : register(t0);
StructuredBuffer<float> Odd : register(t1);
RWStructuredBuffer<float2> Near : register(u0);
RWStructuredBuffer<float2> Far : register(u1);

void widen(inout Range range, float value) {
  range.low = min(range.low, value);
  range.high = max(range.high, value);
}

void gather(StructuredBuffer<float> from, uint first, out float window[4]) {
  for (uint i = 0; i < 4; ++i)
    window[i] = from[first + i];
}

Range measure(float window[4], uint count) {
  Range range = {window[0], window[0]};
  for (uint i = 1; i < count; ++i)
    widen(range, window[i]);
  return range;
}

void publish(RWStructuredBuffer<float2> to, uint at, Range range) {
  to[at] = float2(range.low, range.high);
}

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float window[4];
  if (id.x % 2 == 0)
    gather(Even, id.x, window);
  else
    gather(Odd, id.x, window);

  Range range = measure(window, id.y % 4 + 1);
  if (range.high < 1)
    publish(Near, id.x, range);
  else
    publish(Far, id.x, range);
}

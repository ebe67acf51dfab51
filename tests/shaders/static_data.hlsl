// Noise from static tables, a static generator and a local stack of structs.

struct Octave {
  float frequency;
  int shift;
  float2 offset;
};

cbuffer Noise : register(b0) {
  uint Seed;
};

RWStructuredBuffer<float> Heights : register(u0);

static const float3 Gradients[4] = {1, 1, 0, -1, 1, 0, 0, -1, 1, 1, 0, -1};
static const uint Shuffle[2][4] = {2, 0, 3, 1, 1, 3, 0, 2};
static const Octave Octaves[3] = {1, 0, 0, 0, 2, 1, 0.5, 0.25, 4, 3, 0.125, 0.75};
static uint state = Seed * 747796405u + 1;
static uint visits[8];

uint next() {
  state = state * 1664525u + 1013904223u;
  visits[state >> 29] += 1;
  return state >> 16;
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Octave stack[4];
  uint depth = 0;
  do {
    stack[depth] = Octaves[next() % 3];
    stack[depth].shift += depth;
    ++depth;
  } while (depth < 4 && next() % 4 != 0);

  float height = 0;
  while (depth > 0) {
    Octave octave = stack[--depth];
    float2 at = float2(id.xy % 16) * octave.frequency + octave.offset;
    uint corner = Shuffle[id.y % 2][(id.x + octave.shift) % 4];
    height += dot(Gradients[corner], float3(at, 1));
  }
  Heights[id.y * 64 + id.x] = height + visits[id.x % 8];
}

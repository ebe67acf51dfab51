// Lights points with arrays of nested structs, in two cbuffers.

// Clang 22 picks the wrong field of a cbuffer's struct that has gaps, so these have none.
struct Falloff {
  float4 start;
  float curve[3];
};

struct Light {
  float4 position;
  float2 cone;
  int enabled;
  float range;
  Falloff falloff;
};

cbuffer Scene {
  float Ambient;
  Light Lights[4];
  Light Sun;
  float2 Jitter[2][3];
};

cbuffer View {
  float3 Eye;
  uint LightCount;
  int2 Flip;
  float Bands[5];
};

StructuredBuffer<float4> Points;
RWBuffer<float> Brightness;

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float3 at = Points[id.x].xyz - Eye;
  at.xy += Jitter[id.y % 2][id.x % 3];
  if (Flip.y)
    at.y = -at.y;

  float total = Ambient + Sun.falloff.curve[id.y % 3] * Sun.cone.y;
  for (uint i = 0; i < LightCount % 5; ++i) {
    if (Lights[i].enabled == 0)
      continue;
    float3 towards = Lights[i].position.xyz - at;
    uint ring = dot(towards, towards) > Lights[i].falloff.start.z * Lights[i].range ? 2 : id.y % 2;
    total += Lights[i].falloff.curve[ring] * Lights[i].cone[id.x % 2];
  }
  Brightness[id.x] = total * Bands[id.x % 5];
}

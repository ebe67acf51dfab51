// Moves particles towards attractors, and keeps a short trail for each.

struct Particle {
  float4 position;
  float4 velocity;
  float2 trail[4];
  float age;
  uint bounces;
};

cbuffer Simulation : register(b0) {
  float4 Attractors[8];
  uint AttractorCount;
  float TimeStep;
  uint Frame;
};

RWStructuredBuffer<Particle> Particles : register(u0);

float3 pull(float3 position, float4 attractor) {
  float3 towards = attractor.xyz - position;
  return towards * attractor.w * rsqrt(dot(towards, towards) + 1.0f);
}

void bounce(inout Particle p) {
  if (p.position.y < 0) {
    p.position.y = -p.position.y;
    p.velocity.y *= -0.5f;
    p.bounces += 1;
  }
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Particle p = Particles[id.x];
  for (uint i = 0; i < min(AttractorCount, 8u); ++i)
    p.velocity.xyz += pull(p.position.xyz, Attractors[i]) * TimeStep;
  p.position += p.velocity * TimeStep;
  bounce(p);
  p.age += TimeStep;
  p.trail[Frame % 4] = p.position.xz;
  Particles[id.x] = p;
}

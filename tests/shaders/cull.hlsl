// Moves the spheres inside a frustum from one queue to another, and counts the others.

struct Sphere {
  float4 bounds;
  uint mesh;
  uint flags;
};

cbuffer Frustum : register(b0) {
  float4 Planes[6];
};

ConsumeStructuredBuffer<Sphere> Pending;
AppendStructuredBuffer<Sphere> Visible;
RWStructuredBuffer<uint> Unused;
RWStructuredBuffer<uint> Culled;

bool inside(float4 bounds) {
  for (uint i = 0; i < 6; ++i)
    if (dot(Planes[i].xyz, bounds.xyz) + Planes[i].w < -bounds.w)
      return false;
  return true;
}

[numthreads(64, 1, 1)]
void main() {
  Sphere sphere = Pending.Consume();
  if (inside(sphere.bounds)) {
    sphere.flags |= 1;
    Visible.Append(sphere);
  } else {
    Culled[Culled.IncrementCounter()] = sphere.mesh;
  }
}

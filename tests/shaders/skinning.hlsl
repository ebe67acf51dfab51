// Blends each vertex among four bones that a cbuffer holds.

struct Bone {
  float4 rows[3];
};

struct Vertex {
  float4 position;
  float4 normal;
  uint bones[4];
  float weights[4];
};

struct Skinned {
  float4 position;
  float4 normal;
};

cbuffer Skeleton : register(b2, space1) {
  uint VertexCount;
  Bone Bones[32];
};

StructuredBuffer<Vertex> Vertices : register(t0);
RWStructuredBuffer<Skinned> Output : register(u0);

float3 transform(uint bone, float4 v) {
  float3 result;
  for (uint row = 0; row < 3; ++row)
    result[row] = dot(Bones[bone].rows[row], v);
  return result;
}

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  if (id.x >= VertexCount)
    return;
  Skinned skinned = {0, 0, 0, 1, 0, 0, 0, 0};
  for (uint i = 0; i < 4 && Vertices[id.x].weights[i] > 0; ++i) {
    uint bone = Vertices[id.x].bones[i] % 32;
    float weight = Vertices[id.x].weights[i];
    skinned.position.xyz += weight * transform(bone, Vertices[id.x].position);
    skinned.normal.xyz += weight * transform(bone, Vertices[id.x].normal);
  }
  Output[id.x] = skinned;
}

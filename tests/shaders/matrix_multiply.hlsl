// A tiled matrix product; each thread keeps two results in a local array.

cbuffer Sizes : register(b0) {
  uint Inner;
  uint Columns;
};

StructuredBuffer<float> A : register(t0);
StructuredBuffer<float> B : register(t1);
RWStructuredBuffer<float> Product : register(u0);

static const uint Tile = 8;
groupshared float left[Tile][Tile];
groupshared float right[Tile][2 * Tile];

[numthreads(Tile, Tile, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 local : SV_GroupThreadID) {
  float sums[2] = {0, 0};
  for (uint start = 0; start < Inner; start += Tile) {
    left[local.y][local.x] = A[id.y * Inner + start + local.x];
    for (uint part = 0; part < 2; ++part)
      right[local.y][2 * local.x + part] = B[(start + local.y) * Columns + 2 * id.x + part];
    GroupMemoryBarrierWithGroupSync();

    for (uint k = 0; k < 2 * Tile; ++k)
      sums[k % 2] += left[local.y][k / 2] * right[k / 2][2 * local.x + k % 2];
    GroupMemoryBarrierWithGroupSync();
  }
  Product[id.y * Columns + 2 * id.x] = sums[0];
  Product[id.y * Columns + 2 * id.x + 1] = sums[1];
}

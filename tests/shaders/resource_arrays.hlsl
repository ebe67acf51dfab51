// Gathers from bounded and unbounded arrays of buffers, with uniform and divergent indices.

StructuredBuffer<uint> Materials : register(t0);
Buffer<float4> Palettes[] : register(t0, space1);
StructuredBuffer<float> Layers[4] : register(t1);
RWStructuredBuffer<float4> Targets[2] : register(u4);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
  float4 colour = Palettes[NonUniformResourceIndex(Materials[id.x])][id.y];
  for (uint layer = 0; layer < 4; ++layer)
    colour.a += Layers[layer][id.x];

  uint count, stride;
  Layers[group.y % 4].GetDimensions(count, stride);
  if (id.x < count)
    Targets[0][id.x] = colour;
  else
    Targets[1][id.x - count] = colour * stride;
}

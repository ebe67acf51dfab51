Shaders: [{Stage: Compute, Entry: main}]
Buffers:
  - Name: In
    Format: Float32
    Stride: 16
    Data: [0.75, -1.5, 2.25, -0.125, 1.25, 0.5, -3.5, 2, 0.25, 0.625, 0.875, 0.375, 7, -12, 100, 0]
  - {Name: Out, Format: Float32, Stride: 16, FillSize: 2048}
  - {Name: Bytes, Format: UInt32, FillSize: 32}
DescriptorSets:
  - Resources:
      - {Name: In, Kind: StructuredBuffer, DirectXBinding: {Register: 0, Space: 0}}
      - {Name: Out, Kind: RWStructuredBuffer, DirectXBinding: {Register: 0, Space: 0}}
      - {Name: Bytes, Kind: RWByteAddressBuffer, DirectXBinding: {Register: 1, Space: 0}}

# What every program in `compute` is run with. Each uses the part that it needs.
Shaders: [{ Stage: Compute, Entry: main }]
Buffers:
  - Name: Floats
    Format: Float32
    Data: [
      0.25, -1.5, 2.75, 0.5, -0.125, 3.5, 1, -2.5, 0.8, 7.25, -0.6, 0.3, 1.5, -4.75, 2.5, 0,
      -0.9, 5.5, 0.7, 1.25, -3.25, 0.05, 9, -0.35, 2, 0.45, -6.5, 1.75, 0.95, -1, 4.5, 0.15 ]
  - Name: Words
    Format: UInt32
    Data: [
      0, 1, 0xffffffff, 7, 0x80000000, 33, 0x7fffffff, 2, 0x12345678, 255, 0xfffffff9, 16, 3,
      0x00ff00ff, 100, 0x80000000, 0xffffffff, 5, 0xdeadbeef, 31, 0, 32, 0x807f01ff, 12, 65536,
      4, 0xffffff00, 9, 0x3c00c000, 6, 1000, 0x0f0f0f0f ]
  - Name: Uniforms
    Format: Float32
    Data: &ramp [
      0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5,
      16.5, 17.5, 18.5, 19.5, 20.5, 21.5, 22.5, 23.5, 24.5, 25.5, 26.5, 27.5, 28.5, 29.5, 30.5,
      31.5, 32.5, 33.5, 34.5, 35.5, 36.5, 37.5, 38.5, 39.5, 40.5, 41.5, 42.5, 43.5, 44.5, 45.5,
      46.5, 47.5, 48.5, 49.5, 50.5, 51.5, 52.5, 53.5, 54.5, 55.5, 56.5, 57.5, 58.5, 59.5, 60.5,
      61.5, 62.5, 63.5, 64.5, 65.5, 66.5, 67.5, 68.5, 69.5, 70.5, 71.5, 72.5, 73.5, 74.5, 75.5,
      76.5, 77.5, 78.5, 79.5, 80.5, 81.5, 82.5, 83.5, 84.5, 85.5, 86.5, 87.5, 88.5, 89.5, 90.5,
      91.5, 92.5, 93.5, 94.5, 95.5 ]
  - Name: Texture
    Format: Float32
    Channels: 4
    OutputProps: { Width: 4, Height: 4, Depth: 1, MipLevels: 3 }
    Data: [
      0.0, 0.578125, 0.15625, 0.734375, 0.3125, 0.890625, 0.46875, 0.046875, 0.625, 0.203125,
      0.78125, 0.359375, 0.9375, 0.515625, 0.09375, 0.671875, 0.25, 0.828125, 0.40625, 0.984375,
      0.5625, 0.140625, 0.71875, 0.296875, 0.875, 0.453125, 0.03125, 0.609375, 0.1875, 0.765625,
      0.34375, 0.921875, 0.5, 0.078125, 0.65625, 0.234375, 0.8125, 0.390625, 0.96875, 0.546875,
      0.125, 0.703125, 0.28125, 0.859375, 0.4375, 0.015625, 0.59375, 0.171875, 0.75, 0.328125,
      0.90625, 0.484375, 0.0625, 0.640625, 0.21875, 0.796875, 0.375, 0.953125, 0.53125,
      0.109375, 0.6875, 0.265625, 0.84375, 0.421875, 0.5, 0.25, 1, 0.75, 0, 0.125, 0.875, 1,
      0.25, 0.75, 0.5, 0, 1, 0.375, 0.625, 0.25, 0.125, 0.5, 0.875, 1 ]
  - Name: Depths
    Format: Depth32
    Channels: 1
    OutputProps: { Width: 4, Height: 4, Depth: 1 }
    Data: [
      0.0, 0.4375, 0.875, 0.3125, 0.75, 0.1875, 0.625, 0.0625, 0.5, 0.9375, 0.375, 0.8125, 0.25,
      0.6875, 0.125, 0.5625 ]
  # The places in the sampler heap of the bindings 0 to 2 of group 1.
  - { Name: SamplerIndices, Format: UInt32, Stride: 4, Data: [1, 0, 0] }
  - { Name: Records, Format: Float32, Data: *ramp }
  - { Name: OutFloats, Format: Float32, FillSize: 4096 }
  - { Name: OutWords, Format: UInt32, FillSize: 4096 }
  - { Name: OutImage, Format: Float32, Channels: 4, FillSize: 128, OutputProps: { Width: 4, Height: 2, Depth: 1 } }
  - { Name: OutShared, Format: UInt32, FillSize: 512 }
Samplers:
  - { Name: Nearest, MinFilter: Nearest, MagFilter: Nearest, Address: Clamp }
  - { Name: Linear, MinFilter: Linear, MagFilter: Linear, Address: Repeat }
  - { Name: Less, Kind: SamplerComparison, MinFilter: Nearest, MagFilter: Nearest, Address: Clamp, ComparisonOp: Less }
DescriptorSets:
  - Resources:
      - { Name: Floats, Kind: ByteAddressBuffer, DirectXBinding: { Register: 0, Space: 0 } }
      - { Name: Words, Kind: ByteAddressBuffer, DirectXBinding: { Register: 1, Space: 0 } }
      - { Name: OutFloats, Kind: RWByteAddressBuffer, DirectXBinding: { Register: 3, Space: 0 } }
      - { Name: OutWords, Kind: RWByteAddressBuffer, DirectXBinding: { Register: 4, Space: 0 } }
      - { Name: Records, Kind: ByteAddressBuffer, DirectXBinding: { Register: 7, Space: 0 } }
      - { Name: OutShared, Kind: RWByteAddressBuffer, DirectXBinding: { Register: 8, Space: 0 } }
      - { Name: OutImage, Kind: RWTexture2D, DirectXBinding: { Register: 9, Space: 0 } }
      - { Name: Uniforms, Kind: ConstantBuffer, DirectXBinding: { Register: 2, Space: 0 } }
      - { Name: Texture, Kind: Texture2D, DirectXBinding: { Register: 5, Space: 0 } }
      - { Name: Depths, Kind: Texture2D, DirectXBinding: { Register: 6, Space: 0 } }
      - { Name: SamplerIndices, Kind: StructuredBuffer, DirectXBinding: { Register: 1, Space: 255 } }
      - { Name: Nearest, Kind: Sampler, DirectXBinding: { Register: 0, Space: 0 } }
      - { Name: Linear, Kind: Sampler, DirectXBinding: { Register: 1, Space: 0 } }
      - { Name: Less, Kind: Sampler, DirectXBinding: { Register: 0, Space: 1 } }

# One triangle that covers both pixels of the target.
Shaders:
  - { Stage: Vertex, Entry: main }
  - { Stage: Pixel, Entry: main }
Buffers:
  - Name: Vertices
    Format: Float32
    Stride: 20
    Data: [-1, -1, 0.25, 0.5, 1, -1, 3, 0.25, 0.5, 1, 3, -1, 0.25, 0.5, 1]
  - Name: Target
    Format: Float32
    Channels: 4
    FillSize: 32
    OutputProps: { Height: 1, Width: 2, Depth: 1 }
  - Name: Expected
    Format: Float32
    Channels: 4
    Data: [0.75, 1.5, 3, -0.5, 0.75, 1.5, 3, 0.5]
Results:
  - { Result: Pixels, Rule: BufferFloatULP, ULPT: 4, Actual: Target, Expected: Expected }
Bindings:
  VertexBuffer: Vertices
  VertexAttributes:
    - { Format: Float32, Channels: 2, Offset: 0, Name: POSITION }
    - { Format: Float32, Channels: 3, Offset: 8, Name: COLOR }
  RenderTarget: Target
DescriptorSets: []

; A node of a work graph.
target triple = "dxil-pc-shadermodel6.8-library"

define void @main() "hlsl.shader"="node" "hlsl.numthreads"="8,1,1" {
  ret void
}

; A model that keeps vectors.
target triple = "dxil-pc-shadermodel6.9-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

; A model that is not released.
target triple = "dxil-pc-shadermodel6.10-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

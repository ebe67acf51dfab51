; A library.
target triple = "dxil-pc-shadermodel6.6-library"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

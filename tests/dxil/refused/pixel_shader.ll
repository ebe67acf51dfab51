; Another stage.
target triple = "dxil-pc-shadermodel6.6-pixel"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

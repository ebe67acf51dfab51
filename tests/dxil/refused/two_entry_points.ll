; Two functions are marked as shaders.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

define void @second() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

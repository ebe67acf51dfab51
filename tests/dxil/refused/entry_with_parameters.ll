; The entry point takes its thread id as a parameter.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main(i32 %id) "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

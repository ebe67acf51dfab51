; Both faults are reported.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,65" "hlsl.wavesize"="48,0,0" {
  ret void
}

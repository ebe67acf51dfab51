; Each count fits, but not their product. A range of wave sizes needs 6.8.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="32,32,2" "hlsl.wavesize"="16,32,0" {
  ret void
}

; The validator is older than the model.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 5}

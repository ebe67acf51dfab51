; The pass only records stages, so the module stays as it is. check-ops.stages.ll shows the record.
target triple = "dxil-pc-shadermodel6.6-library"

define void @compute() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  call void @helper()
  ret void
}

define internal void @helper() {
  ret void
}

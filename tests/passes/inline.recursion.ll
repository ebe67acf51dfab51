; A recursive function stays a function. Only DXIL output refuses it.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  call void @forever()
  ret void
}

define internal void @forever() {
  call void @forever()
  ret void
}

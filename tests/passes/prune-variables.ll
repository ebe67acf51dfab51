; The first run of `prune` keeps @count. Once it has been promoted, nothing uses it.
target triple = "dxil-pc-shadermodel6.6-compute"

@count = internal global i32 0

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  store i32 1, ptr @count
  ret void
}

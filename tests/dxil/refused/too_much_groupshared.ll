; One word over the limit.
target triple = "dxil-pc-shadermodel6.6-compute"

@large = addrspace(3) global [8192 x i32] undef
@small = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  store i32 1, ptr addrspace(3) @large
  store i32 1, ptr addrspace(3) @small
  ret void
}

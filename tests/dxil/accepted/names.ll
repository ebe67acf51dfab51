; Names stay text, and none takes a prefix that DXIL reserves.
target triple = "dxil-pc-shadermodel6.6-compute"

@0 = addrspace(3) global i32 undef
@"0" = addrspace(3) global i32 undef
@"a \22b\22\\ \C3\A9\0A" = addrspace(3) global i32 undef
@dx.op.mine = addrspace(3) global i32 undef

define void @"my shader"() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  store volatile i32 1, ptr addrspace(3) @0
  store volatile i32 2, ptr addrspace(3) @"0"
  store volatile i32 3, ptr addrspace(3) @"a \22b\22\\ \C3\A9\0A"
  store volatile i32 4, ptr addrspace(3) @dx.op.mine
  ret void
}

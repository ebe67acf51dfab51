; Variables that DXIL cannot have.
target triple = "dxil-pc-shadermodel6.6-compute"

@elsewhere = external global i32
@ready = addrspace(3) global i32 7
@far = addrspace(5) global i32 0

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %a = load i32, ptr @elsewhere
  store i32 %a, ptr addrspace(3) @ready
  store i32 1, ptr addrspace(3) @ready
  store i32 1, ptr addrspace(5) @far
  ret void
}

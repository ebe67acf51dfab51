; Atomic operations that Direct3D lacks.
target triple = "dxil-pc-shadermodel6.5-compute"

@word = addrspace(3) global i32 undef
@wide = addrspace(3) global i64 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %a = atomicrmw nand ptr addrspace(3) @word, i32 1 seq_cst
  %b = atomicrmw add ptr addrspace(3) @wide, i64 1 seq_cst
  ret void
}

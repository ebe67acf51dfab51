; A barrier goes before a release and after an acquire. The last two need none.
target triple = "dxil-pc-shadermodel6.6-compute"

@flag = addrspace(3) global i32 undef
@wide = addrspace(3) global i64 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  store atomic i32 1, ptr addrspace(3) @flag release, align 4
  %seen = load atomic i64, ptr addrspace(3) @wide acquire, align 8
  %old = atomicrmw add ptr addrspace(3) @flag, i32 1 acq_rel
  %pair = cmpxchg ptr addrspace(3) @flag, i32 0, i32 1 monotonic acquire
  fence seq_cst
  %relaxed = atomicrmw add ptr addrspace(3) @flag, i32 2 monotonic
  %alone = atomicrmw add ptr addrspace(3) @flag, i32 3 syncscope("singlethread") seq_cst
  ret void
}

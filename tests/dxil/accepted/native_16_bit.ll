; With the module flag, `half` and `i16` have exactly 16 bits.
target triple = "dxil-pc-shadermodel6.2-compute"

@halves = addrspace(3) global [8 x half] undef
@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %half = uitofp i32 %id to half
  %scaled = fmul fast half %half, 0xH3E00
  %place = getelementptr inbounds [8 x half], ptr addrspace(3) @halves, i32 0, i32 %id
  store half %scaled, ptr addrspace(3) %place
  %short = trunc i32 %id to i16
  %tenth = udiv i16 %short, 10
  %int = zext i16 %tenth to i32
  store i32 %int, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"dx.nativelowprec", i32 1}

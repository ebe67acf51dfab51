; Flags carry over as far as 3.7 has them, and constants stay exact.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %a = add nuw nsw i32 %id, -7
  %b = lshr exact i32 %a, 1
  %c = or disjoint i32 %b, 1
  %wide = zext nneg i32 %c to i64
  %least = xor i64 %wide, -9223372036854775808
  %double = sitofp i64 %least to double
  %third = fmul double %double, 0x3FD5555555555555
  %x = fptrunc double %third to float
  %hlsl = fmul reassoc nnan ninf nsz arcp afn float %x, 0x3FB99999A0000000
  %ordered = fadd nnan ninf nsz arcp contract float %hlsl, -0.0
  %finite = fsub reassoc nsz float %ordered, 2.5
  %precise = call float @llvm.sin.f32(float %finite)
  %fast = call fast float @llvm.sin.f32(float %precise)
  %negated = fneg fast float %fast
  %less = fcmp fast olt float %negated, 0x7FF0000000000000
  %chosen = select i1 %less, float 0x7FF4000000000000, float %negated
  %bits = bitcast float %chosen to i32
  %sum = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %bits)
  store i32 %sum, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare float @llvm.sin.f32(float)
declare i32 @llvm.dx.wave.reduce.sum.i32(i32)

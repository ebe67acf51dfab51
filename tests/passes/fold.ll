; Ops on constants fold, and so does what uses them.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @count() {
  %count = call i32 @llvm.ctpop.i32(i32 7)
  %twice = shl i32 %count, 1
  ret i32 %twice
}

define i1 @carry() {
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 -1, i32 2)
  %carry = extractvalue { i32, i1 } %sum, 1
  ret i1 %carry
}

define float @nested() {
  %root = call float @llvm.sqrt.f32(float 6.25)
  %rounded = call float @llvm.round.f32(float %root)
  %power = call float @llvm.exp2.f32(float %rounded)
  ret float %power
}

; The validator refuses each of these ops on a constant infinity.
define void @infinities() {
  %log = call float @llvm.log2.f32(float 0x7FF0000000000000)
  %sine = call half @llvm.asin.f16(half 0xHFC00)
  %slope = call float @llvm.dx.ddx.fine.f32(float 0x7FF0000000000000)
  call void @keep(float %log, half %sine, float %slope)
  ret void
}

declare void @keep(float, half, float)

; Calls of ops in the input are checked against the table.
target triple = "dxil-pc-shadermodel6.6-compute"

declare float @dx.op.unary.f32(i32, float)
declare double @dx.op.unary.f64(i32, double)
declare half @dx.op.unary.f16(i32, half, half)
declare i32 @dx.op.waveActiveOp.i32(i32, i32, i8, i8)
declare i32 @dx.op.dot4AddPacked.i32(i32, i32, i32, i32)
declare void @dx.op.discard(i32, i1)

define void @f(i32 %n, i8 %kind) {
  %variable_opcode = call float @dx.op.unary.f32(i32 %n, float 1.0)
  %unknown_opcode = call float @dx.op.unary.f32(i32 9999, float 1.0)
  %other_class = call float @dx.op.unary.f32(i32 35, float 1.0)
  %overload = call double @dx.op.unary.f64(i32 13, double 1.0)
  %signature = call half @dx.op.unary.f16(i32 13, half 1.0, half 1.0)
  %variable_enum = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 %n, i8 %kind, i8 0)
  %enum_range = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 %n, i8 9, i8 0)
  %fine = call i32 @dx.op.dot4AddPacked.i32(i32 163, i32 %n, i32 %n, i32 %n)
  call void @dx.op.discard(i32 82, i1 true)
  ret void
}

; In @arithmetic, %again and %late repeat %product, which loses its `nsw`. Neither sine dominates
; the other. In @kept, the wave op and the load of the writable buffer stay repeated.
target triple = "dxil-pc-shadermodel6.6-library"

define void @arithmetic(i32 %x, i32 %y, float %angle, i1 %c) {
entry:
  %product = mul nsw i32 %x, %y
  %again = mul i32 %y, %x
  call void @use(i32 %product, i32 %again)
  br i1 %c, label %then, label %done
then:
  %sine = call float @llvm.sin.f32(float %angle)
  call void @use_float(float %sine)
  br label %done
done:
  %late = mul i32 %x, %y
  call void @use(i32 %late, i32 0)
  %other_sine = call float @llvm.sin.f32(float %angle)
  call void @use_float(float %other_sine)
  ret void
}

define void @kept(i32 %x) {
  %first = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  %second = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  call void @use(i32 %first, i32 %second)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %x)
  %before = load i32, ptr %element
  store i32 0, ptr %element
  %after = load i32, ptr %element
  call void @use(i32 %before, i32 %after)
  ret void
}

define void @read_only(i32 %x) {
  %buffer = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_0_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.tdx.RawBuffer_i32_0_0t(target("dx.RawBuffer", i32, 0, 0) %buffer, i32 %x)
  %before = load i32, ptr %element
  call void @use(i32 %before, i32 0)
  %after = load i32, ptr %element
  call void @use(i32 %after, i32 0)
  ret void
}

declare void @use(i32, i32)
declare void @use_float(float)

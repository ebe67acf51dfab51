; Pointers into the elements of structured and typed buffers.
target triple = "dxil-pc-shadermodel6.2-library"

%Body = type { <4 x float>, [3 x <2 x i32>], double }

; Offset 16 + 8 * j + 4.
define i32 @array_in_element(i32 %i, i32 %j) {
  %h = call target("dx.RawBuffer", %Body, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_Bodys_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_Bodys_1_0t(target("dx.RawBuffer", %Body, 1, 0) %h, i32 %i)
  %p = getelementptr %Body, ptr %element, i32 0, i32 1, i32 %j, i32 1
  %v = load i32, ptr %p
  ret i32 %v
}

; Field by field; in 6.2 the double moves as two words.
define void @copy(i32 %from, i32 %to) {
  %h = call target("dx.RawBuffer", %Body, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_Bodys_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %source = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_Bodys_1_0t(target("dx.RawBuffer", %Body, 1, 0) %h, i32 %from)
  %target = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_Bodys_1_0t(target("dx.RawBuffer", %Body, 1, 0) %h, i32 %to)
  call void @llvm.memcpy.p0.p0.i32(ptr %target, ptr %source, i32 48, i1 false)
  ret void
}

define i32 @atomics(i32 %i, i32 %n) {
  %h = call target("dx.RawBuffer", %Body, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_Bodys_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_Bodys_1_0t(target("dx.RawBuffer", %Body, 1, 0) %h, i32 %i)
  %p = getelementptr i8, ptr %element, i32 20
  %old = atomicrmw sub ptr %p, i32 %n monotonic
  %pair = cmpxchg ptr %p, i32 %old, i32 0 monotonic monotonic
  %v = extractvalue { i32, i1 } %pair, 0
  ret i32 %v
}

; The other lane is loaded first, and the store repeats the first lane to make four.
define void @one_lane(i32 %i, i32 %lane, float %v) {
  %h = call target("dx.TypedBuffer", <2 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v2f32_1_0_0t(i32 0, i32 1, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v2f32_1_0_0t(target("dx.TypedBuffer", <2 x float>, 1, 0, 0) %h, i32 %i)
  %p = getelementptr float, ptr %element, i32 %lane
  store float %v, ptr %p
  ret void
}

declare target("dx.RawBuffer", %Body, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_s_Bodys_1_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_Bodys_1_0t(target("dx.RawBuffer", %Body, 1, 0), i32)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare target("dx.TypedBuffer", <2 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v2f32_1_0_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v2f32_1_0_0t(target("dx.TypedBuffer", <2 x float>, 1, 0, 0), i32)

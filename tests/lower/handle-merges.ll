; Handles and pointers that meet in a select or phi.
target triple = "dxil-pc-shadermodel6.0-library"

; The store is repeated for each resource.
define void @either_buffer(i1 %c, i32 %i) {
  %a = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 1, i32 1, i32 0, ptr null)
  %h = select i1 %c, target("dx.RawBuffer", float, 1, 0) %a, target("dx.RawBuffer", float, 1, 0) %b
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %h, i32 %i)
  store float 1.0, ptr %p
  ret void
}

; One resource: the element's index is chosen.
define float @either_element(i1 %c, i32 %i) {
  %a = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %a, i32 %i)
  %second = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %a, i32 9)
  %p = select i1 %c, ptr %first, ptr %second
  %v = load float, ptr %p
  ret float %v
}

; A divergent index is chosen before the handle is made.
define void @either_index(i1 %c, i32 %i) {
entry:
  %a = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 4, i32 8, i32 0, ptr null)
  br i1 %c, label %other, label %join
other:
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  %next = add i32 %marked, 1
  %b = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 4, i32 8, i32 %next, ptr null)
  br label %join
join:
  %h = phi target("dx.RawBuffer", float, 1, 0) [ %a, %entry ], [ %b, %other ]
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %h, i32 0)
  store float 2.0, ptr %p
  ret void
}

; What the optimiser makes of two binding calls that differ only in their constants.
define void @sunk_binding(i1 %c) {
  %register = zext i1 %c to i32
  %h = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 %register, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %h, i32 0)
  store float 3.0, ptr %p
  ret void
}

; A local array of handles.
define void @from_array(i32 %i) {
  %array = alloca [2 x target("dx.RawBuffer", float, 1, 0)]
  %a = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 1, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", float, 1, 0) %a, ptr %array
  %second = getelementptr i8, ptr %array, i32 4
  store target("dx.RawBuffer", float, 1, 0) %b, ptr %second
  %slot = getelementptr target("dx.RawBuffer", float, 1, 0), ptr %array, i32 %i
  %h = load target("dx.RawBuffer", float, 1, 0), ptr %slot
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %h, i32 0)
  store float 4.0, ptr %p
  ret void
}

declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32)
declare i32 @llvm.dx.resource.nonuniformindex(i32)

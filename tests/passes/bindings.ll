; The mark moves to the index itself, and a call that was merged from two becomes a select of handles.
target triple = "dxil-pc-shadermodel6.6-library"

define void @marked(i32 %id) {
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
  %index = add i32 %marked, 1
  %handle = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %index, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %handle, i32 %marked, i32 0, float 1.0)
  ret void
}

define void @merged(i1 %condition) {
  %register = select i1 %condition, i32 8, i32 9
  %handle = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 %register, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %handle, i32 0, i32 0, float 1.0)
  ret void
}

declare i32 @llvm.dx.resource.nonuniformindex(i32)
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0), i32, i32, float)

; Handles that code outside the module would have to see.
target triple = "dxil-pc-shadermodel6.0-library"

@held = internal global { target("dx.RawBuffer", float, 1, 0), float } poison

define void @unused_parameter(target("dx.RawBuffer", float, 1, 0) %h) {
  ret void
}

define void @address_leaves() {
  %local = alloca { target("dx.RawBuffer", float, 1, 0) }
  %h = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", float, 1, 0) %h, ptr @held
  call void @keep(ptr @held)
  call void @keep(ptr %local)
  ret void
}

declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare void @keep(ptr)

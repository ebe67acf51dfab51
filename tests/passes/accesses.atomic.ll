; Atomic accesses and volatile loads of a writable buffer become atomic ops.
target triple = "dxil-pc-shadermodel6.6-library"

define float @f() {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %buffer, i32 0)
  %unused = load volatile float, ptr %element
  store atomic float 1.0, ptr %element monotonic, align 4
  %value = load atomic float, ptr %element monotonic, align 4
  ret float %value
}

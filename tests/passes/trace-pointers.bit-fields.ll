; The bytes that hold the bit-fields are copied into the buffer as one word.
target triple = "dxil-pc-shadermodel6.6-library"

%Fields = type { i8, [3 x i8], i16, i16 }

define void @copy() {
  %buffer = call target("dx.RawBuffer", %Fields, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %from = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Fields, 1, 0) %buffer, i32 0)
  %to = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Fields, 1, 0) %buffer, i32 1)
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 8, i1 false)
  ret void
}

; What LLVM makes of the 32-bit fields of a buffer: a narrowed load, two fields as one `i64`, and
; a load at a chosen offset. Each becomes a load of words with an alignment of 4.
target triple = "dxil-pc-shadermodel6.6-library"

%Fields = type <{ i32, i32, i32, i32 }>

define void @f(i1 %c) {
  %buffer = call target("dx.RawBuffer", %Fields, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Fields, 0, 0) %buffer, i32 0)
  %high = getelementptr i8, ptr %element, i32 2
  %narrow = load i16, ptr %high, align 1
  %second = getelementptr i8, ptr %element, i32 4
  %wide = load i64, ptr %second, align 1
  %offset = select i1 %c, i32 8, i32 12
  %field = getelementptr i8, ptr %element, i32 %offset
  %chosen = load i32, ptr %field, align 1
  ret void
}

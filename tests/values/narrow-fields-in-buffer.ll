; A 16-bit field and a word at an odd offset are parts of the words of the element.
; f(305419896, 43981) = 3451654708
target triple = "dxil-pc-shadermodel6.5-compute"

%Element = type <{ i8, i32, i8, i16 }>

define i32 @f(i32 %word, i32 %half) {
  %buffer = call target("dx.RawBuffer", %Element, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Element, 1, 0) %buffer, i32 1)
  %odd = getelementptr i8, ptr %element, i32 1
  store i32 %word, ptr %odd, align 1
  %spare = getelementptr i8, ptr %element, i32 5
  store i8 188, ptr %spare
  %last = getelementptr i8, ptr %element, i32 6
  %short = trunc i32 %half to i16
  store i16 %short, ptr %last, align 1
  %across = getelementptr i8, ptr %element, i32 3
  %result = load i32, ptr %across, align 1
  ret i32 %result
}

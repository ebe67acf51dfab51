; @clear takes a pointer, so it is inlined and goes. In a library, @square stays a function.
target triple = "dxil-pc-shadermodel6.6-library"

@count = global i32 0

define i32 @exported(i32 %x) {
  call void @clear(ptr @count)
  %square = call i32 @square(i32 %x)
  ret i32 %square
}

define internal void @clear(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define internal i32 @square(i32 %x) {
  %square = mul i32 %x, %x
  ret i32 %square
}

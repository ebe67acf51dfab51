; The array of vectors becomes one of floats, and the load of an integer gets a cast.
target triple = "dxil-pc-shadermodel6.6-library"

@grid = internal global [4 x <2 x float>] zeroinitializer

define i32 @bits(i32 %i) {
  %place = getelementptr <2 x float>, ptr @grid, i32 %i
  %bits = load i32, ptr %place
  ret i32 %bits
}

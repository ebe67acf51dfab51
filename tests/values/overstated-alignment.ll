; The store states an alignment that a lane of a 9-byte struct does not have.
; f(1, 50) = 50
; f(0, 50) = 40
target triple = "dxil-pc-shadermodel6.6-compute"

%Item = type <{ i8, <2 x i32> }>

define i32 @f(i32 %index, i32 %value) {
  %items = alloca [2 x %Item], align 1
  %second = getelementptr i8, ptr %items, i32 14
  store i32 40, ptr %second, align 1
  %item = getelementptr %Item, ptr %items, i32 %index
  %lane = getelementptr i8, ptr %item, i32 5
  store i32 %value, ptr %lane, align 4
  %result = load i32, ptr %second, align 1
  ret i32 %result
}

; A `nuw` product is still a signed index, in 8 bits and in 32. Both inputs make each one -2 or 2.
; f(127, 536870911) = 11
; f(1, 1) = 55
target triple = "dxil-pc-shadermodel6.6-compute"

@table = internal global [6 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5]

define i32 @f(i32 %narrow_half, i32 %wide_half) {
  %byte = trunc i32 %narrow_half to i8
  %index = shl nuw i8 %byte, 1
  %first_place = getelementptr i32, ptr getelementptr (i32, ptr @table, i32 3), i8 %index
  %first = load i32, ptr %first_place
  %bytes = shl nuw i32 %wide_half, 3
  %second_place = getelementptr i8, ptr getelementptr (i32, ptr @table, i32 3), i32 %bytes
  %second = load i32, ptr %second_place
  %tens = mul i32 %first, 10
  %result = add i32 %tens, %second
  ret i32 %result
}

; A bitcast that changes the number of lanes becomes shifts, with lane 0 lowest.
target triple = "dxil-pc-shadermodel6.6-library"

define float @join(half %low, half %high) {
  %one = insertelement <2 x half> poison, half %low, i32 0
  %both = insertelement <2 x half> %one, half %high, i32 1
  %word = bitcast <2 x half> %both to float
  ret float %word
}

define i1 @any(<3 x float> %v) {
  %negative = fcmp olt <3 x float> %v, zeroinitializer
  %bits = bitcast <3 x i1> %negative to i3
  %any = icmp ne i3 %bits, 0
  ret i1 %any
}

define i32 @second_byte(i32 %word) {
  %bytes = bitcast i32 %word to <4 x i8>
  %byte = extractelement <4 x i8> %bytes, i32 1
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

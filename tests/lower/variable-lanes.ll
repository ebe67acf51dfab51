; A variable lane is chosen by comparing, in 32 bits. A lane out of range is poison.
target triple = "dxil-pc-shadermodel6.6-library"

define float @read(<3 x float> %v, i32 %i) {
  %wide = zext i32 %i to i64
  %x = extractelement <3 x float> %v, i64 %wide
  ret float %x
}

define <2 x float> @write(<2 x float> %v, float %x, i8 %i) {
  %w = insertelement <2 x float> %v, float %x, i8 %i
  ret <2 x float> %w
}

define float @past_the_end(<2 x float> %v) {
  %x = extractelement <2 x float> %v, i64 4294967296
  ret float %x
}

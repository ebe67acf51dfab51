target triple = "dxil-pc-shadermodel6.6-library"

%dx.types.Span = type { i32, i32 }

define i16 @widen(i32 %packed) {
  %four = call { i16, i16, i16, i16 } @llvm.dx.test.widen.i16(i32 %packed)
  %last = extractvalue { i16, i16, i16, i16 } %four, 3
  ret i16 %last
}

define i32 @clipped(i32 %start, i32 %length) {
  %left = call i32 @llvm.dx.test.clipped.length(i32 %start, i32 %length)
  ret i32 %left
}

define i32 @start(i32 %x) {
  %span = insertvalue %dx.types.Span { i32 1, i32 2 }, i32 %x, 0
  %start = call i32 @llvm.dx.test.start(%dx.types.Span %span)
  ret i32 %start
}

define <2 x i32> @middle(i32 %packed) {
  %bytes = call <2 x i32> @llvm.dx.test.middle.bytes.v2i32(i32 %packed)
  ret <2 x i32> %bytes
}

declare { i16, i16, i16, i16 } @llvm.dx.test.widen.i16(i32)
declare i32 @llvm.dx.test.clipped.length(i32, i32)
declare i32 @llvm.dx.test.start(%dx.types.Span)
declare <2 x i32> @llvm.dx.test.middle.bytes.v2i32(i32)

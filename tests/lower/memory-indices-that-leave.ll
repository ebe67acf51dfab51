; An index may leave an array that a GEP lays over an object, and only the sum of a pointer and an
; offset has an access's alignment.
target triple = "dxil-pc-shadermodel6.6-library"

@words = internal constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

; With %i = 4 this is the first byte of the second word.
define i32 @byte_of_words(i32 %i) {
  %at = getelementptr inbounds [4 x i8], ptr @words, i32 0, i32 %i
  %byte = load i8, ptr %at
  %word = load i32, ptr @words
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, %word
  ret i32 %sum
}

; %p and %i may each be 2 past a multiple of 4.
define i32 @word_after(ptr %p, i32 %i) {
  %at = getelementptr i8, ptr %p, i32 %i
  %word = load i32, ptr %at, align 4
  ret i32 %word
}

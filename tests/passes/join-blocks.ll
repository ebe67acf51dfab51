; The first three blocks become one. %done has two ways in.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @f(i32 %x, i1 %c) {
entry:
  br label %second
second:
  %sum = add i32 %x, 1
  br label %third
third:
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  %result = phi i32 [ %sum, %third ], [ 0, %then ]
  ret i32 %result
}

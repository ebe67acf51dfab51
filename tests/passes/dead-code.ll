; The counter only feeds itself, so it goes. The volatile load has an effect.
target triple = "dxil-pc-shadermodel6.6-library"

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %unused = load volatile i32, ptr %p
  %again = load i1, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}

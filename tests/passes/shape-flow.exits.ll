target triple = "dxil-pc-shadermodel6.6-library"

; The sum belongs after the loop, but only lanes that take the first way out reach it.
define i32 @break_or_return(i32 %n) convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %done = icmp uge i32 %i, %n
  br i1 %done, label %after, label %body
body:
  %next = add i32 %i, 1
  %square = mul i32 %i, %i
  %found = icmp eq i32 %square, %n
  br i1 %found, label %early, label %header
early:
  %twice = shl i32 %square, 1
  br label %end
after:
  %sum = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %i) [ "convergencectrl"(token %token) ]
  br label %end
end:
  %result = phi i32 [ %twice, %early ], [ %sum, %after ]
  ret i32 %result
}

; The inner loop is left for three places, and two of them are outside the outer loop.
define i32 @nested(i32 %n) convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %next, %third ]
  %first = icmp ugt i32 %j, %n
  br i1 %first, label %latch, label %second
second:
  %next = add i32 %j, 3
  %is_equal = icmp eq i32 %next, %n
  br i1 %is_equal, label %end, label %third
third:
  %is_large = icmp ugt i32 %next, 100
  br i1 %is_large, label %after, label %inner
latch:
  br label %outer
after:
  %sum = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %next) [ "convergencectrl"(token %token) ]
  br label %end
end:
  %result = phi i32 [ %next, %second ], [ %sum, %after ]
  ret i32 %result
}

declare token @llvm.experimental.convergence.entry()
declare i32 @llvm.dx.wave.reduce.usum.i32(i32) convergent

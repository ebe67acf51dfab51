target triple = "dxil-pc-shadermodel6.6-library"

; The helper's test is constant once it is inlined.
define i32 @inlined(i32 %x) {
  %a = call i32 @pick(i32 1, i32 %x, ptr null)
  ret i32 %a
}

define internal i32 @pick(i32 %which, i32 %x, ptr %unused) {
entry:
  %next = add i32 %which, 1
  switch i32 %next, label %done [ i32 1, label %one
                                  i32 2, label %two ]
one:
  br label %done
two:
  %double = shl i32 %x, 1
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %x, %one ], [ %double, %two ]
  ret i32 %result
}

; A loop that never runs, and one whose flag never changes. The second loop's count is not constant.
define i32 @loops(ptr %p) {
entry:
  br label %never
never:
  %i = phi i32 [ 0, %entry ], [ %i.next, %never.body ]
  %enter = icmp slt i32 %i, 0
  br i1 %enter, label %never.body, label %header
never.body:
  store i32 %i, ptr %p
  %i.next = add i32 %i, 1
  br label %never
header:
  %j = phi i32 [ 0, %never ], [ %j.next, %latch ]
  %flag = phi i1 [ false, %never ], [ %flag.next, %latch ]
  br i1 %flag, label %set, label %latch
set:
  store i32 %j, ptr %p
  br label %latch
latch:
  %flag.next = phi i1 [ true, %set ], [ %flag, %header ]
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %j.next, 4
  br i1 %more, label %header, label %done
done:
  ret i32 %j
}

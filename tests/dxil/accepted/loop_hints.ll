; `[loop]`, `[unroll]` and `[unroll(4)]` stay, each as its loop's one property.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %n = call i32 @llvm.dx.thread.id(i32 0)
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %a.next, %loop ]
  %a.next = add i32 %a, 1
  %a.more = icmp ult i32 %a, %n
  br i1 %a.more, label %loop, label %unroll, !llvm.loop !0, !hlsl.controlflow.hint !8
unroll:
  %b = phi i32 [ 0, %loop ], [ %b.next, %unroll ]
  %b.next = add i32 %b, 1
  %b.more = icmp ult i32 %b, %n
  br i1 %b.more, label %unroll, label %by_four, !llvm.loop !1
by_four:
  %c = phi i32 [ 0, %unroll ], [ %c.next, %by_four ]
  %c.next = add i32 %c, 1
  %c.more = icmp ult i32 %c, %n
  br i1 %c.more, label %by_four, label %plain, !llvm.loop !2
plain:
  %d = phi i32 [ 0, %by_four ], [ %d.next, %plain ]
  %d.next = add i32 %d, 1
  %d.more = icmp ult i32 %d, %n
  br i1 %d.more, label %plain, label %done, !llvm.loop !3
done:
  ret void
}

!0 = distinct !{!0, !4, !5}
!1 = distinct !{!1, !6, !4}
!2 = distinct !{!2, !4, !7}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = !{!"llvm.loop.unroll.enable"}
!7 = !{!"llvm.loop.unroll.count", i32 4}
!8 = !{!"hlsl.controlflow.hint", i32 1}

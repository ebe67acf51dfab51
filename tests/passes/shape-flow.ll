target triple = "dxil-pc-shadermodel6.6-library"

; The default cannot be taken, two cases continue the loop, and it has two back edges.
define i32 @switch_in_loop(i32 %n) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %choose ], [ %next, %choose ], [ %skip, %latch ]
  %next = add i32 %i, 1
  %odd = icmp ult i32 %i, %n
  br i1 %odd, label %choose, label %latch
choose:
  %low = and i32 %i, 3
  switch i32 %low, label %impossible [ i32 0, label %header
                                       i32 1, label %header
                                       i32 2, label %latch
                                       i32 3, label %three ]
three:
  br label %latch
impossible:
  br label %end
end:
  unreachable
latch:
  %step = phi i32 [ 2, %header ], [ 3, %choose ], [ 4, %three ]
  %skip = add i32 %i, %step
  %more = icmp ult i32 %skip, 100
  br i1 %more, label %header, label %done, !llvm.loop !0
done:
  ret i32 %skip
}

; All cases meet at one block, so this stays a switch. The edge to that block is split, since
; the block is also reached from outside.
define i32 @one_exit(i1 %c, i32 %n) {
entry:
  br i1 %c, label %choose, label %done
choose:
  switch i32 %n, label %done [ i32 0, label %zero
                               i32 1, label %done ]
zero:
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ 1, %choose ], [ 1, %choose ], [ 2, %zero ]
  ret i32 %result
}

; A call may not return, so the edge to it stays.
define void @stops(i1 %c) {
entry:
  br i1 %c, label %stop, label %done
stop:
  call void @halt()
  unreachable
done:
  ret void
}

declare void @halt()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

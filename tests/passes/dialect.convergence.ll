target triple = "dxil-pc-shadermodel6.6-library"

; The first sum stays in the loop. The second, in the same block, comes after it.
define i32 @before_break(i32 %turn) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %header ]
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  %next = add i32 %i, 1
  %mine = icmp eq i32 %i, %turn
  br i1 %mine, label %leave, label %header, !llvm.loop !0
leave:
  %few = call i32 @sum(i32 1) [ "convergencectrl"(token %iteration) ]
  %all = call i32 @sum(i32 %few) [ "convergencectrl"(token %start) ]
  ret i32 %all
}

; A whole loop runs on the way out of another.
define void @loop_before_break(i1 %a, i1 %b) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  br i1 %a, label %inner, label %outer
inner:
  %step = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %round) ]
  %n = call i32 @sum(i32 1) [ "convergencectrl"(token %step) ]
  br i1 %b, label %done, label %inner
done:
  ret void
}

; What does not depend on other lanes needs no edge, whatever its attributes say.
define void @no_wave_op(i1 %a) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %header
header:
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  br i1 %a, label %leave, label %header
leave:
  call void @nothing() [ "other"(i32 7), "convergencectrl"(token %iteration) ]
  ret void
}

define internal i32 @sum(i32 %x) convergent {
  %start = call token @llvm.experimental.convergence.entry()
  %sum = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %x) [ "convergencectrl"(token %start) ]
  ret i32 %sum
}

define internal void @nothing() convergent {
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; Hints are kept; `unreachable`, dead blocks and a use before its block is not.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  switch i32 %id, label %never [ i32 0, label %join
                                 i32 1, label %join
                                 i32 2, label %loop ], !hlsl.controlflow.hint !0
after:
  br label %join
dead:
  br label %join
never:
  unreachable
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, 20
  br i1 %more, label %loop, label %after, !hlsl.controlflow.hint !1, !llvm.loop !2
join:
  %result = phi i32 [ poison, %entry ], [ poison, %entry ], [ %next, %after ], [ 5, %dead ]
  store i32 %result, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

!0 = !{!"hlsl.controlflow.hint", i32 1}
!1 = !{!"hlsl.controlflow.hint", i32 2}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.mustprogress"}

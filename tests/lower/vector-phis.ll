; Phis of vectors and structs split, also where they feed each other. A dead cycle goes.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @swap(<2 x i32> %start, i32 %n) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %swapped, %loop ], [ poison, %never ]
  %state = phi { i32, float } [ zeroinitializer, %entry ], [ %next, %loop ], [ poison, %never ]
  %swapped = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %i = extractvalue { i32, float } %state, 0
  %j = add i32 %i, 1
  %next = insertvalue { i32, float } %state, i32 %j, 0
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %end, !hlsl.controlflow.hint !0
never:
  %self = add <2 x i32> %self, %v
  br label %loop
end:
  %x = extractelement <2 x i32> %v, i64 0
  ret i32 %x
}

!0 = !{!"hlsl.controlflow.hint", i32 1}

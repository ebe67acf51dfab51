; A library as DXC prints it, with typed pointers, and two resources that a linker is to bind.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Counts = type { i32 }
%dx.types.Handle = type { i8* }

@first = external constant %Counts, align 4
@second = external constant [3 x %Counts], align 4

define void @count(i32 %which) {
  %1 = load %Counts, %Counts* @first, align 4
  %2 = call %dx.types.Handle @dx.op.createHandleForLib.Counts(i32 160, %Counts %1)
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %2, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  %3 = icmp eq i32 %which, 0
  br i1 %3, label %8, label %4

; <label>:4
  %5 = getelementptr inbounds [3 x %Counts], [3 x %Counts]* @second, i32 0, i32 %which
  %6 = load %Counts, %Counts* %5, align 4
  %7 = call %dx.types.Handle @dx.op.createHandleForLib.Counts(i32 160, %Counts %6)
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %7, i32 0, i32 undef, i32 2, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  br label %8

; <label>:8
  ret void
}

declare %dx.types.Handle @dx.op.createHandleForLib.Counts(i32, %Counts) #0
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)

attributes #0 = { nounwind readonly }

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!6}

!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 3}
!2 = !{null, !3, null, null}
!3 = !{!4, !5}
!4 = !{i32 0, %Counts* @first, !"first", i32 -1, i32 -1, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!5 = !{i32 1, [3 x %Counts]* @second, !"second", i32 -1, i32 -1, i32 3, i32 11, i1 false, i1 false, i1 false, null}
!6 = !{null, !"", null, !2, null}

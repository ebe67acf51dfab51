; An element of a library's array of buffers is named by its record and its register.
target triple = "dxil-pc-shadermodel6.3-library"

%Buffer = type { i32 }
%dx.types.Handle = type { ptr }

@buffers = external constant [4 x %Buffer]

define void @count(i32 %i) {
  %address = getelementptr [4 x %Buffer], ptr @buffers, i32 0, i32 %i
  %variable = load %Buffer, ptr %address
  %handle = call %dx.types.Handle @dx.op.createHandleForLib.Buffer(i32 160, %Buffer %variable)
  %old = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %handle, i32 0, i32 4, i32 undef, i32 undef, i32 1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleForLib.Buffer(i32, %Buffer)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)

!dx.resources = !{!0}
!0 = !{null, !{!1}, null, null}
!1 = !{i32 0, ptr @buffers, !"buffers", i32 0, i32 8, i32 4, i32 11, i1 false, i1 false, i1 false, null}

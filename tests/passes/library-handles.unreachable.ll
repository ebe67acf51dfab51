; In unreachable code an instruction may use itself. The pass does not follow such a pointer.
target triple = "dxil-pc-shadermodel6.3-library"

%Buffer = type { i32 }
%dx.types.Handle = type { ptr }

@buffers = external constant [4 x %Buffer]

define void @f() {
  ret void
dead:
  %address = getelementptr %Buffer, ptr %address, i32 1
  %variable = load %Buffer, ptr %address
  %handle = call %dx.types.Handle @dx.op.createHandleForLib.Buffer(i32 160, %Buffer %variable)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleForLib.Buffer(i32, %Buffer)

!dx.resources = !{!0}
!0 = !{null, !{!1}, null, null}
!1 = !{i32 0, ptr @buffers, !"buffers", i32 0, i32 8, i32 4, i32 11, i1 false, i1 false, i1 false, null}

; The resource that is only read by dead code takes no register, so `Out` gets u0. The one that the
; input lists keeps u1, and gets a new id.
target triple = "dxil-pc-shadermodel6.5-library"

%dx.types.Handle = type { ptr }

@out = private constant [4 x i8] c"Out\00"

define void @f(i32 %i) {
  %unused = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %dead = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %unused, i32 0, i32 0)
  %listed = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 1, i1 false)
  %slot = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %listed, i8 1)
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @out)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %out, i32 %i, i32 0, i32 %slot)
  ret void
}

!dx.resources = !{!0}
!0 = !{null, !1, null, null}
!1 = !{!2}
!2 = !{i32 0, ptr undef, !"Listed", i32 0, i32 1, i32 1, i32 12, i1 false, i1 false, i1 false, !3}
!3 = !{i32 1, i32 4}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32, i32, i32, i32, ptr)
declare { i32, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i32, 1, 0), i32, i32)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
declare void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0), i32, i32, i32)

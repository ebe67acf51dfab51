; Two streams, each packed by itself, and an input that has no place.
target triple = "dxil-pc-shadermodel6.0-geometry"

define void @main() "hlsl.shader"="geometry" {
  %size = call float @llvm.dx.load.input.f32(i32 0, i32 0, i8 0, i32 2)
  %id = call i32 @dx.op.primitiveID.i32(i32 108)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %size)
  call void @dx.op.emitStream(i32 97, i8 0)
  call void @llvm.dx.store.output.i32(i32 1, i32 0, i8 0, i32 %id)
  call void @dx.op.emitStream(i32 97, i8 1)
  ret void
}

declare i32 @dx.op.primitiveID.i32(i32)
declare void @dx.op.emitStream(i32, i8)

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{!{!1, !2}, !{!3, !4}, null}, null, !{i32 1, !5}}
!1 = !{i32 0, !"SIZE", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!2 = !{i32 1, !"SV_PrimitiveID", i8 5, i8 10, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!3 = !{i32 0, !"SIZE", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!4 = !{i32 1, !"ID", i8 5, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, !{i32 0, i32 1}}
; Triangles in, 2 vertices out, streams 0 and 1, points, 1 instance.
!5 = !{i32 3, i32 2, i32 3, i32 1, i32 1}

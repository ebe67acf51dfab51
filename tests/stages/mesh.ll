; Reads a payload, and has outputs for each vertex and for each primitive.
target triple = "dxil-pc-shadermodel6.5-mesh"

%Payload = type { i32, [4 x float] }

define void @main() "hlsl.shader"="mesh" "hlsl.numthreads"="2,1,1" {
  %thread = call i32 @llvm.dx.flattened.thread.id.in.group()
  %payload = call ptr @dx.op.getMeshPayload.Payload(i32 170)
  call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1)
  %address = getelementptr %Payload, ptr %payload, i32 0, i32 1, i32 %thread
  %height = load float, ptr %address
  %view = call i32 @dx.op.viewID.i32(i32 138)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0, float %height, i32 %thread)
  call void @dx.op.storePrimitiveOutput.i32(i32 172, i32 0, i32 0, i8 0, i32 %view, i32 0)
  call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 0)
  ret void
}

declare ptr @dx.op.getMeshPayload.Payload(i32)
declare i32 @dx.op.viewID.i32(i32)
declare void @dx.op.setMeshOutputCounts(i32, i32, i32)
declare void @dx.op.storeVertexOutput.f32(i32, i32, i32, i8, float, i32)
declare void @dx.op.storePrimitiveOutput.i32(i32, i32, i32, i8, i32, i32)
declare void @dx.op.emitIndices(i32, i32, i32, i32, i32)

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{null, !{!1}, !{!2}}, null, !{i32 9, !3}}
!1 = !{i32 0, !"HEIGHT", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!2 = !{i32 0, !"SV_RenderTargetArrayIndex", i8 5, i8 4, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
; The threads, 2 vertices, 1 primitive, lines, and a payload of 20 bytes.
!3 = !{!{i32 2, i32 1, i32 1}, i32 2, i32 1, i32 1, i32 20}

; An isoline, whose factors take the last column, beside which another patch constant fits.
target triple = "dxil-pc-shadermodel6.0-hull"

define void @main() "hlsl.shader"="hull" {
  %point = call i32 @dx.op.outputControlPointID.i32(i32 107)
  %weight = call float @llvm.dx.load.input.f32(i32 0, i32 0, i8 0, i32 %point)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %weight)
  ret void
}

define internal void @constants() {
  %weight = call float @dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 0, i32 1)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float %weight)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 2.0)
  ret void
}

declare i32 @dx.op.outputControlPointID.i32(i32)
declare float @dx.op.loadOutputControlPoint.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{!{!1}, !{!1}, !{!2, !3}}, null, !{i32 3, !4}}
!1 = !{i32 0, !"WEIGHT", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!2 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 -1, i8 -1, null}
!3 = !{i32 1, !"WIDTH", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
; 2 points in and out, an isoline, integer partitioning, lines, and factors of up to 64.
!4 = !{ptr @constants, i32 2, i32 2, i32 1, i32 1, i32 2, float 64.0}

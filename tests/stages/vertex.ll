; Passes on a colour, and two values that share a row. It pairs with pixel.ll.
target triple = "dxil-pc-shadermodel6.0-vertex"

define void @main() "hlsl.shader"="vertex" {
  %corner = call <2 x float> @llvm.dx.load.input.v2f32(i32 0, i32 0, i8 0, i32 poison)
  %colour = call <3 x float> @llvm.dx.load.input.v3f32(i32 1, i32 0, i8 0, i32 poison)
  %position = shufflevector <2 x float> %corner, <2 x float> <float 0.0, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %position)
  call void @llvm.dx.store.output.v3f32(i32 1, i32 0, i8 0, <3 x float> %colour)
  call void @llvm.dx.store.output.i32(i32 2, i32 0, i8 0, i32 3)
  %x = extractelement <2 x float> %corner, i32 0
  call void @llvm.dx.store.output.f32(i32 3, i32 0, i8 0, float %x)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2}, !{!3, !4, !5, !6}}
!1 = !{i32 0, !"POSITION", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"COLOR", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 0, !"sv_position", i32 9, i32 3, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 1, !"COLOR", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{i32 2, !"SCALE", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!6 = !{i32 3, !"ACROSS", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

; Scales the colour, and puts the pixel's place across the screen in alpha. It pairs with vertex.ll.
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
  %colour = call <3 x float> @llvm.dx.load.input.v3f32(i32 1, i32 0, i8 0, i32 poison)
  %count = call i32 @llvm.dx.load.input.i32(i32 2, i32 0, i8 0, i32 poison)
  %across = call float @llvm.dx.load.input.f32(i32 3, i32 0, i8 0, i32 poison)
  %scale = uitofp i32 %count to float
  %first = insertelement <3 x float> poison, float %scale, i32 0
  %scales = shufflevector <3 x float> %first, <3 x float> poison, <3 x i32> zeroinitializer
  %scaled = fmul <3 x float> %colour, %scales
  call void @llvm.dx.store.output.v3f32(i32 0, i32 0, i8 0, <3 x float> %scaled)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 3, float %across)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3, !4}, !{!5}}
!1 = !{i32 0, !"SV_Position", i32 9, i32 3, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"COLOR", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 2, !"SCALE", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 3, !"ACROSS", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{i32 0, !"SV_Target", i32 9, i32 16, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}

; The clip distance depends on a patch constant only through a branch.
target triple = "dxil-pc-shadermodel6.0-domain"

define void @main() "hlsl.shader"="domain" {
start:
  %weight = call float @llvm.dx.load.input.f32(i32 0, i32 0, i8 0, i32 1)
  %width = call float @dx.op.loadPatchConstant.f32(i32 104, i32 1, i32 0, i8 0)
  %is_thin = fcmp olt float %width, 1.0
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float 1.0)
  br i1 %is_thin, label %thin, label %end
thin:
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float -1.0)
  br label %end
end:
  call void @llvm.dx.store.output.f32(i32 1, i32 0, i8 0, float %weight)
  ret void
}

declare float @dx.op.loadPatchConstant.f32(i32, i32, i32, i8)

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{!{!1}, !{!2, !3}, !{!4, !5}}, null, !{i32 2, !{i32 1, i32 2}}}
!1 = !{i32 0, !"WEIGHT", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!2 = !{i32 0, !"SV_ClipDistance", i8 9, i8 6, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!3 = !{i32 1, !"WEIGHT", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!4 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 -1, i8 -1, null}
!5 = !{i32 1, !"WIDTH", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}

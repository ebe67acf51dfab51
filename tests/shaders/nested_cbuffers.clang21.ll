; ModuleID = 'nested_cbuffers.hlsl'
source_filename = "nested_cbuffers.hlsl"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%__cblayout_Scene = type <{ float, [4 x target("dx.Layout", %Light, 84, 0, 16, 24, 28, 32)], target("dx.Layout", %Light, 84, 0, 16, 24, 28, 32), [2 x [3 x <2 x float>]] }>
%Light = type <{ <4 x float>, <2 x float>, i32, float, target("dx.Layout", %Falloff, 52, 0, 16) }>
%Falloff = type <{ <4 x float>, [3 x float] }>
%__cblayout_View = type <{ <3 x float>, i32, <2 x i32>, [5 x float] }>
%struct.Light = type <{ <4 x float>, <2 x float>, i32, float, %struct.Falloff }>
%struct.Falloff = type <{ <4 x float>, [3 x float] }>

@Scene.cb = local_unnamed_addr global target("dx.CBuffer", target("dx.Layout", %__cblayout_Scene, 584, 0, 16, 400, 496)) poison
@Ambient = external hidden local_unnamed_addr addrspace(2) global float, align 4
@Lights = external hidden local_unnamed_addr addrspace(2) global [4 x target("dx.Layout", %Light, 84, 0, 16, 24, 28, 32)], align 1
@Sun = external hidden local_unnamed_addr addrspace(2) global target("dx.Layout", %Light, 84, 0, 16, 24, 28, 32), align 1
@Jitter = external hidden local_unnamed_addr addrspace(2) global [2 x [3 x <2 x float>]], align 8
@Scene.str = private unnamed_addr constant [6 x i8] c"Scene\00", align 1
@View.cb = local_unnamed_addr global target("dx.CBuffer", target("dx.Layout", %__cblayout_View, 100, 0, 12, 16, 32)) poison
@Eye = external hidden local_unnamed_addr addrspace(2) global <3 x float>, align 16
@LightCount = external hidden local_unnamed_addr addrspace(2) global i32, align 4
@Flip = external hidden local_unnamed_addr addrspace(2) global <2 x i32>, align 8
@Bands = external hidden local_unnamed_addr addrspace(2) global [5 x float], align 4
@View.str = private unnamed_addr constant [5 x i8] c"View\00", align 1
@.str = private unnamed_addr constant [7 x i8] c"Points\00", align 1
@.str.2 = private unnamed_addr constant [11 x i8] c"Brightness\00", align 1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", target("dx.Layout", %__cblayout_Scene, 584, 0, 16, 400, 496)) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_tdx.Layout_s___cblayout_Scenes_584_0_16_400_496tt(i32, i32, i32, i32, i1, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", target("dx.Layout", %__cblayout_View, 100, 0, 12, 16, 32)) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_tdx.Layout_s___cblayout_Views_100_0_12_16_32tt(i32, i32, i32, i32, i1, ptr) #0

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none)
define void @main() local_unnamed_addr #1 {
entry:
  %Scene.cb_h.i.i = tail call target("dx.CBuffer", target("dx.Layout", %__cblayout_Scene, 584, 0, 16, 400, 496)) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_tdx.Layout_s___cblayout_Scenes_584_0_16_400_496tt(i32 0, i32 0, i32 1, i32 0, i1 false, ptr nonnull @Scene.str)
  store target("dx.CBuffer", target("dx.Layout", %__cblayout_Scene, 584, 0, 16, 400, 496)) %Scene.cb_h.i.i, ptr @Scene.cb, align 4
  %View.cb_h.i.i = tail call target("dx.CBuffer", target("dx.Layout", %__cblayout_View, 100, 0, 12, 16, 32)) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_tdx.Layout_s___cblayout_Views_100_0_12_16_32tt(i32 1, i32 0, i32 1, i32 0, i1 false, ptr nonnull @View.str)
  store target("dx.CBuffer", target("dx.Layout", %__cblayout_View, 100, 0, 12, 16, 32)) %View.cb_h.i.i, ptr @View.cb, align 4
  %0 = tail call target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_v4f32_0_0t(i32 2, i32 0, i32 1, i32 0, i1 false, ptr nonnull @.str)
  %1 = tail call i32 @llvm.dx.thread.id(i32 0)
  %2 = tail call i32 @llvm.dx.thread.id(i32 1)
  %3 = tail call noundef nonnull align 16 dereferenceable(16) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t(target("dx.RawBuffer", <4 x float>, 0, 0) %0, i32 %1)
  %4 = load <4 x float>, ptr %3, align 16
  %5 = shufflevector <4 x float> %4, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %6 = load <3 x float>, ptr addrspace(2) @Eye, align 16, !tbaa !6
  %sub.i = fsub reassoc nnan ninf nsz arcp afn <3 x float> %5, %6
  %rem.i = and i32 %2, 1
  %rem1.i = urem i32 %1, 3
  %arrayidx2.i = getelementptr inbounds nuw [2 x [3 x <2 x float>]], ptr addrspace(2) @Jitter, i32 0, i32 %rem.i, i32 %rem1.i
  %7 = load <2 x float>, ptr addrspace(2) %arrayidx2.i, align 8, !tbaa !6
  %8 = shufflevector <3 x float> %sub.i, <3 x float> poison, <2 x i32> <i32 0, i32 1>
  %add.i = fadd reassoc nnan ninf nsz arcp afn <2 x float> %8, %7
  %9 = shufflevector <2 x float> %add.i, <2 x float> poison, <3 x i32> <i32 0, i32 1, i32 poison>
  %10 = shufflevector <3 x float> %9, <3 x float> %sub.i, <3 x i32> <i32 0, i32 1, i32 5>
  %11 = load i32, ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @Flip, i32 4), align 4
  %tobool.not.i = icmp eq i32 %11, 0
  %12 = fneg reassoc nnan ninf nsz arcp afn <2 x float> %add.i
  %13 = shufflevector <2 x float> %12, <2 x float> poison, <3 x i32> <i32 poison, i32 1, i32 poison>
  %sel = select i1 %tobool.not.i, <3 x float> %10, <3 x float> %13
  %at.0.i = shufflevector <3 x float> %10, <3 x float> %sel, <3 x i32> <i32 0, i32 4, i32 2>
  %14 = load float, ptr addrspace(2) @Ambient, align 4, !tbaa !9
  %rem3.i = urem i32 %2, 3
  %arrayidx4.i = getelementptr inbounds nuw [3 x float], ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @Sun, i32 48), i32 0, i32 %rem3.i
  %15 = load float, ptr addrspace(2) %arrayidx4.i, align 1, !tbaa !9
  %16 = load float, ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @Sun, i32 20), align 1
  %mul.i = fmul reassoc nnan ninf nsz arcp afn float %16, %15
  %add5.i = fadd reassoc nnan ninf nsz arcp afn float %mul.i, %14
  %17 = load i32, ptr addrspace(2) @LightCount, align 4, !tbaa !11
  %rem6.i = urem i32 %17, 5
  %cmp.i1.not = icmp eq i32 %rem6.i, 0
  br i1 %cmp.i1.not, label %_Z4mainDv3_j.exit, label %for.body.i.lr.ph

for.body.i.lr.ph:                                 ; preds = %entry
  %rem22.i = and i32 %1, 1
  br label %for.body.i

for.body.i:                                       ; preds = %for.body.i.lr.ph, %for.inc.i
  %total.0.i3 = phi float [ %add5.i, %for.body.i.lr.ph ], [ %total.1.i, %for.inc.i ]
  %i.0.i2 = phi i32 [ 0, %for.body.i.lr.ph ], [ %inc.i, %for.inc.i ]
  %arrayidx7.i = getelementptr inbounds nuw [4 x %struct.Light], ptr addrspace(2) @Lights, i32 0, i32 %i.0.i2
  %enabled.i = getelementptr inbounds nuw i8, ptr addrspace(2) %arrayidx7.i, i32 24
  %18 = load i32, ptr addrspace(2) %enabled.i, align 1, !tbaa !13
  %cmp8.i = icmp eq i32 %18, 0
  br i1 %cmp8.i, label %for.inc.i, label %if.end10.i

if.end10.i:                                       ; preds = %for.body.i
  %19 = load <4 x float>, ptr addrspace(2) %arrayidx7.i, align 1
  %20 = shufflevector <4 x float> %19, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %sub12.i = fsub reassoc nnan ninf nsz arcp afn <3 x float> %20, %at.0.i
  %hlsl.dot.i = tail call reassoc nnan ninf nsz arcp afn float @llvm.dx.fdot.v3f32(<3 x float> %sub12.i, <3 x float> %sub12.i)
  %21 = getelementptr inbounds nuw i8, ptr addrspace(2) %arrayidx7.i, i32 40
  %22 = load float, ptr addrspace(2) %21, align 1
  %range.i = getelementptr inbounds nuw i8, ptr addrspace(2) %arrayidx7.i, i32 28
  %23 = load float, ptr addrspace(2) %range.i, align 1, !tbaa !16
  %mul15.i = fmul reassoc nnan ninf nsz arcp afn float %22, %23
  %cmp16.i = fcmp reassoc nnan ninf nsz arcp afn ogt float %hlsl.dot.i, %mul15.i
  %cond.i = select i1 %cmp16.i, i32 2, i32 %rem.i
  %curve.i = getelementptr inbounds nuw i8, ptr addrspace(2) %arrayidx7.i, i32 48
  %arrayidx20.i = getelementptr inbounds nuw [3 x float], ptr addrspace(2) %curve.i, i32 0, i32 %cond.i
  %24 = load float, ptr addrspace(2) %arrayidx20.i, align 1, !tbaa !9
  %cone.i = getelementptr inbounds nuw i8, ptr addrspace(2) %arrayidx7.i, i32 16
  %25 = getelementptr inbounds nuw <2 x float>, ptr addrspace(2) %cone.i, i32 0, i32 %rem22.i
  %vecext.i = load float, ptr addrspace(2) %25, align 1
  %mul23.i = fmul reassoc nnan ninf nsz arcp afn float %vecext.i, %24
  %add24.i = fadd reassoc nnan ninf nsz arcp afn float %mul23.i, %total.0.i3
  br label %for.inc.i

for.inc.i:                                        ; preds = %if.end10.i, %for.body.i
  %total.1.i = phi nsz float [ %total.0.i3, %for.body.i ], [ %add24.i, %if.end10.i ]
  %inc.i = add nuw nsw i32 %i.0.i2, 1
  %cmp.i = icmp samesign ult i32 %inc.i, %rem6.i
  br i1 %cmp.i, label %for.body.i, label %_Z4mainDv3_j.exit, !llvm.loop !17

_Z4mainDv3_j.exit:                                ; preds = %for.inc.i, %entry
  %total.0.i.lcssa = phi float [ %add5.i, %entry ], [ %total.1.i, %for.inc.i ]
  %26 = tail call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_1_0_0t(i32 3, i32 0, i32 1, i32 0, i1 false, ptr nonnull @.str.2)
  %rem25.i = urem i32 %1, 5
  %arrayidx26.i = getelementptr inbounds nuw [5 x float], ptr addrspace(2) @Bands, i32 0, i32 %rem25.i
  %27 = load float, ptr addrspace(2) %arrayidx26.i, align 4, !tbaa !9
  %mul27.i = fmul reassoc nnan ninf nsz arcp afn float %27, %total.0.i.lcssa
  %28 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t(target("dx.TypedBuffer", float, 1, 0, 0) %26, i32 %1)
  store float %mul27.i, ptr %28, align 4, !tbaa !9
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.dx.thread.id(i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare float @llvm.dx.fdot.v3f32(<3 x float>, <3 x float>) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_v4f32_0_0t(i32, i32, i32, i32, i1, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_1_0_0t(i32, i32, i32, i32, i1, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t(target("dx.RawBuffer", <4 x float>, 0, 0), i32) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t(target("dx.TypedBuffer", float, 1, 0, 0), i32) #0

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none) "approx-func-fp-math"="false" "hlsl.numthreads"="8,8,1" "hlsl.shader"="compute" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree nosync nounwind willreturn memory(none) }

!hlsl.cbs = !{!0, !1}
!llvm.module.flags = !{!2, !3}
!dx.valver = !{!4}
!llvm.ident = !{!5}

!0 = !{ptr @Scene.cb, ptr addrspace(2) @Ambient, ptr addrspace(2) @Lights, ptr addrspace(2) @Sun, ptr addrspace(2) @Jitter}
!1 = !{ptr @View.cb, ptr addrspace(2) @Eye, ptr addrspace(2) @LightCount, ptr addrspace(2) @Flip, ptr addrspace(2) @Bands}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 1, !"dx.nativelowprec", i32 1}
!4 = !{i32 1, i32 8}
!5 = !{!"clang version 21.1.8"}
!6 = !{!7, !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C++ TBAA"}
!9 = !{!10, !10, i64 0}
!10 = !{!"float", !7, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"int", !7, i64 0}
!13 = !{!14, !12, i64 24}
!14 = !{!"_ZTS5Light", !7, i64 0, !7, i64 16, !12, i64 24, !10, i64 28, !15, i64 32}
!15 = !{!"_ZTS7Falloff", !7, i64 0, !7, i64 16}
!16 = !{!14, !10, i64 28}
!17 = distinct !{!17, !18}
!18 = !{!"llvm.loop.mustprogress"}

; ModuleID = 'reduce.hlsl'
source_filename = "reduce.hlsl"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

@.str = private unnamed_addr constant [7 x i8] c"Values\00", align 1
@.str.2 = private unnamed_addr constant [5 x i8] c"Sums\00", align 1
@partial = hidden local_unnamed_addr addrspace(3) global [128 x float] zeroinitializer, align 4

; Function Attrs: convergent mustprogress nofree noinline norecurse nosync nounwind willreturn
define void @main() local_unnamed_addr #0 {
entry:
  %0 = tail call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_0_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  %1 = tail call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str.2)
  %2 = tail call i32 @llvm.dx.group.id(i32 0)
  %3 = tail call i32 @llvm.dx.flattened.thread.id.in.group()
  %mul.i = shl i32 %2, 8
  %add.i = add i32 %mul.i, %3
  %4 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_0_0t(target("dx.RawBuffer", float, 0, 0) %0, i32 %add.i)
  %5 = load float, ptr %4, align 4, !tbaa !8
  %add1.i = add i32 %add.i, 128
  %6 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_0_0t(target("dx.RawBuffer", float, 0, 0) %0, i32 %add1.i)
  %7 = load float, ptr %6, align 4, !tbaa !8
  %add3.i = fadd reassoc nnan ninf nsz arcp afn float %7, %5
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(3) @partial, i32 %3
  store float %add3.i, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp4.i = icmp ult i32 %3, 64
  br i1 %cmp4.i, label %if.then.i, label %if.end.i

if.then.i:                                        ; preds = %entry
  %arrayidx6.i = getelementptr i8, ptr addrspace(3) %arrayidx.i, i32 256
  %8 = load float, ptr addrspace(3) %arrayidx6.i, align 4, !tbaa !8
  %9 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %add8.i = fadd reassoc nnan ninf nsz arcp afn float %9, %8
  store float %add8.i, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i

if.end.i:                                         ; preds = %if.then.i, %entry
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp4.i.1 = icmp ult i32 %3, 32
  br i1 %cmp4.i.1, label %if.then.i.1, label %if.end.i.1

if.then.i.1:                                      ; preds = %if.end.i
  %arrayidx6.i.1 = getelementptr i8, ptr addrspace(3) %arrayidx.i, i32 128
  %10 = load float, ptr addrspace(3) %arrayidx6.i.1, align 4, !tbaa !8
  %11 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %add8.i.1 = fadd reassoc nnan ninf nsz arcp afn float %11, %10
  store float %add8.i.1, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i.1

if.end.i.1:                                       ; preds = %if.then.i.1, %if.end.i
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp4.i.2 = icmp ult i32 %3, 16
  br i1 %cmp4.i.2, label %if.then.i.2, label %if.end.i.2

if.then.i.2:                                      ; preds = %if.end.i.1
  %arrayidx6.i.2 = getelementptr i8, ptr addrspace(3) %arrayidx.i, i32 64
  %12 = load float, ptr addrspace(3) %arrayidx6.i.2, align 4, !tbaa !8
  %13 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %add8.i.2 = fadd reassoc nnan ninf nsz arcp afn float %13, %12
  store float %add8.i.2, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i.2

if.end.i.2:                                       ; preds = %if.then.i.2, %if.end.i.1
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp4.i.3 = icmp ult i32 %3, 8
  br i1 %cmp4.i.3, label %if.then.i.3, label %if.end.i.3

if.then.i.3:                                      ; preds = %if.end.i.2
  %arrayidx6.i.3 = getelementptr i8, ptr addrspace(3) %arrayidx.i, i32 32
  %14 = load float, ptr addrspace(3) %arrayidx6.i.3, align 4, !tbaa !8
  %15 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %add8.i.3 = fadd reassoc nnan ninf nsz arcp afn float %15, %14
  store float %add8.i.3, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i.3

if.end.i.3:                                       ; preds = %if.then.i.3, %if.end.i.2
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp4.i.4 = icmp ult i32 %3, 4
  br i1 %cmp4.i.4, label %if.then.i.4, label %if.end.i.4

if.then.i.4:                                      ; preds = %if.end.i.3
  %arrayidx6.i.4 = getelementptr i8, ptr addrspace(3) %arrayidx.i, i32 16
  %16 = load float, ptr addrspace(3) %arrayidx6.i.4, align 4, !tbaa !8
  %17 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %add8.i.4 = fadd reassoc nnan ninf nsz arcp afn float %17, %16
  store float %add8.i.4, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i.4

if.end.i.4:                                       ; preds = %if.then.i.4, %if.end.i.3
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp4.i.5 = icmp ult i32 %3, 2
  br i1 %cmp4.i.5, label %if.then.i.5, label %if.end.i.5

if.then.i.5:                                      ; preds = %if.end.i.4
  %arrayidx6.i.5 = getelementptr i8, ptr addrspace(3) %arrayidx.i, i32 8
  %18 = load float, ptr addrspace(3) %arrayidx6.i.5, align 4, !tbaa !8
  %19 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %add8.i.5 = fadd reassoc nnan ninf nsz arcp afn float %19, %18
  store float %add8.i.5, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i.5

if.end.i.5:                                       ; preds = %if.then.i.5, %if.end.i.4
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp4.i.6 = icmp eq i32 %3, 0
  br i1 %cmp4.i.6, label %if.then.i.6, label %if.end.i.6

if.then.i.6:                                      ; preds = %if.end.i.5
  %arrayidx6.i.6 = getelementptr i8, ptr addrspace(3) %arrayidx.i, i32 4
  %20 = load float, ptr addrspace(3) %arrayidx6.i.6, align 4, !tbaa !8
  %21 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %add8.i.6 = fadd reassoc nnan ninf nsz arcp afn float %21, %20
  store float %add8.i.6, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i.6

if.end.i.6:                                       ; preds = %if.then.i.6, %if.end.i.5
  tail call void @llvm.dx.group.memory.barrier.with.group.sync()
  %cmp9.i = icmp eq i32 %3, 0
  br i1 %cmp9.i, label %if.then10.i, label %_Z4mainDv3_jj.exit

if.then10.i:                                      ; preds = %if.end.i.6
  %22 = load float, ptr addrspace(3) @partial, align 4, !tbaa !8
  %23 = tail call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %1, i32 %2)
  store float %22, ptr %23, align 4, !tbaa !8
  br label %_Z4mainDv3_jj.exit

_Z4mainDv3_jj.exit:                               ; preds = %if.end.i.6, %if.then10.i
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.dx.group.id(i32) #1

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.dx.flattened.thread.id.in.group() #1

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.dx.group.memory.barrier.with.group.sync() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_0_0t(i32, i32, i32, i32, ptr) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_0_0t(target("dx.RawBuffer", float, 0, 0), i32) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32) #3

attributes #0 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn "hlsl.numthreads"="128,1,1" "hlsl.shader"="compute" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nofree nosync nounwind willreturn }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!dx.valver = !{!2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, !"dx.nativelowprec", i32 1}
!2 = !{i32 1, i32 8}
!3 = !{!"clang version 22.1.8"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !6, i64 0}

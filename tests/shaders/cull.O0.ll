; ModuleID = 'cull.hlsl'
source_filename = "cull.hlsl"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%__cblayout_Frustum = type <{ [6 x <4 x float>] }>
%"class.hlsl::ConsumeStructuredBuffer" = type { target("dx.RawBuffer", %struct.Sphere, 1, 0), target("dx.RawBuffer", %struct.Sphere, 1, 0) }
%struct.Sphere = type <{ <4 x float>, i32, i32 }>
%"class.hlsl::AppendStructuredBuffer" = type { target("dx.RawBuffer", %struct.Sphere, 1, 0), target("dx.RawBuffer", %struct.Sphere, 1, 0) }
%"class.hlsl::RWStructuredBuffer" = type { target("dx.RawBuffer", i32, 1, 0), target("dx.RawBuffer", i32, 1, 0) }

@Frustum.cb = global target("dx.CBuffer", %__cblayout_Frustum) poison
@Planes = external hidden addrspace(2) global [6 x <4 x float>], align 16
@Frustum.str = private unnamed_addr constant [8 x i8] c"Frustum\00", align 1
@_ZL7Pending = internal global %"class.hlsl::ConsumeStructuredBuffer" poison, align 4
@.str = private unnamed_addr constant [8 x i8] c"Pending\00", align 1
@_ZL7Visible = internal global %"class.hlsl::AppendStructuredBuffer" poison, align 4
@.str.2 = private unnamed_addr constant [8 x i8] c"Visible\00", align 1
@_ZL6Unused = internal global %"class.hlsl::RWStructuredBuffer" poison, align 4
@.str.4 = private unnamed_addr constant [7 x i8] c"Unused\00", align 1
@_ZL6Culled = internal global %"class.hlsl::RWStructuredBuffer" poison, align 4
@.str.6 = private unnamed_addr constant [7 x i8] c"Culled\00", align 1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", %__cblayout_Frustum) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Frustumst(i32, i32, i32, i32, ptr) #0

; Function Attrs: alwaysinline convergent mustprogress norecurse nounwind
define hidden noundef i1 @_Z6insideDv4_f(<4 x float> noundef nofpclass(nan inf) %bounds) #1 {
entry:
  %retval = alloca i1, align 4
  %bounds.addr = alloca <4 x float>, align 16
  %i = alloca i32, align 4
  store <4 x float> %bounds, ptr %bounds.addr, align 16
  store i32 0, ptr %i, align 4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4
  %cmp = icmp ult i32 %0, 6
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %i, align 4
  %arrayidx = getelementptr inbounds nuw [6 x <4 x float>], ptr addrspace(2) @Planes, i32 0, i32 %1
  %2 = load <4 x float>, ptr addrspace(2) %arrayidx, align 16
  %3 = shufflevector <4 x float> %2, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %4 = load <4 x float>, ptr %bounds.addr, align 16
  %5 = shufflevector <4 x float> %4, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %hlsl.dot = call reassoc nnan ninf nsz arcp afn float @llvm.dx.fdot.v3f32(<3 x float> %3, <3 x float> %5)
  %6 = load i32, ptr %i, align 4
  %arrayidx1 = getelementptr inbounds nuw [6 x <4 x float>], ptr addrspace(2) @Planes, i32 0, i32 %6
  %7 = load <4 x float>, ptr addrspace(2) %arrayidx1, align 16
  %8 = extractelement <4 x float> %7, i32 3
  %add = fadd reassoc nnan ninf nsz arcp afn float %hlsl.dot, %8
  %9 = load <4 x float>, ptr %bounds.addr, align 16
  %10 = extractelement <4 x float> %9, i32 3
  %fneg = fneg reassoc nnan ninf nsz arcp afn float %10
  %cmp2 = fcmp reassoc nnan ninf nsz arcp afn olt float %add, %fneg
  br i1 %cmp2, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  store i1 false, ptr %retval, align 4
  br label %return

if.end:                                           ; preds = %for.body
  br label %for.inc

for.inc:                                          ; preds = %if.end
  %11 = load i32, ptr %i, align 4
  %inc = add i32 %11, 1
  store i32 %inc, ptr %i, align 4
  br label %for.cond, !llvm.loop !5

for.end:                                          ; preds = %for.cond
  store i1 true, ptr %retval, align 4
  br label %return

return:                                           ; preds = %for.end, %if.then
  %12 = load i1, ptr %retval, align 4
  ret i1 %12
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare float @llvm.dx.fdot.v3f32(<3 x float>, <3 x float>) #0

; Function Attrs: convergent noinline norecurse optnone
define void @main() #2 {
entry:
  %this.addr.i58.i = alloca ptr, align 4
  %other.addr.i59.i = alloca ptr, align 4
  %this.addr.i53.i = alloca ptr, align 4
  %other.addr.i54.i = alloca ptr, align 4
  %this.addr.i51.i = alloca ptr, align 4
  %this.addr.i49.i = alloca ptr, align 4
  %this.addr.i46.i = alloca ptr, align 4
  %other.addr.i47.i = alloca ptr, align 4
  %this.addr.i43.i = alloca ptr, align 4
  %other.addr.i44.i = alloca ptr, align 4
  %this.addr.i41.i = alloca ptr, align 4
  %this.addr.i39.i = alloca ptr, align 4
  %this.addr.i34.i = alloca ptr, align 4
  %other.addr.i35.i = alloca ptr, align 4
  %this.addr.i32.i = alloca ptr, align 4
  %this.addr.i29.i = alloca ptr, align 4
  %other.addr.i30.i = alloca ptr, align 4
  %this.addr.i27.i = alloca ptr, align 4
  %this.addr.i23.i = alloca ptr, align 4
  %other.addr.i24.i = alloca ptr, align 4
  %this.addr.i21.i = alloca ptr, align 4
  %this.addr.i19.i = alloca ptr, align 4
  %other.addr.i.i = alloca ptr, align 4
  %this.addr.i.i = alloca ptr, align 4
  %result.ptr.i.i.i = alloca ptr, align 4
  %orderId.addr.i.i.i = alloca i32, align 4
  %spaceNo.addr.i.i.i = alloca i32, align 4
  %range.addr.i.i.i = alloca i32, align 4
  %index.addr.i.i.i = alloca i32, align 4
  %name.addr.i.i.i = alloca ptr, align 4
  %counterOrderId.addr.i.i.i = alloca i32, align 4
  %tmp.i.i.i = alloca %"class.hlsl::RWStructuredBuffer", align 4
  %result.ptr.i10.i = alloca ptr, align 4
  %orderId.addr.i11.i = alloca i32, align 4
  %spaceNo.addr.i12.i = alloca i32, align 4
  %range.addr.i13.i = alloca i32, align 4
  %index.addr.i14.i = alloca i32, align 4
  %name.addr.i15.i = alloca ptr, align 4
  %counterOrderId.addr.i16.i = alloca i32, align 4
  %tmp.i17.i = alloca %"class.hlsl::RWStructuredBuffer", align 4
  %result.ptr.i1.i = alloca ptr, align 4
  %orderId.addr.i2.i = alloca i32, align 4
  %spaceNo.addr.i3.i = alloca i32, align 4
  %range.addr.i4.i = alloca i32, align 4
  %index.addr.i5.i = alloca i32, align 4
  %name.addr.i6.i = alloca ptr, align 4
  %counterOrderId.addr.i7.i = alloca i32, align 4
  %tmp.i8.i = alloca %"class.hlsl::AppendStructuredBuffer", align 4
  %result.ptr.i.i = alloca ptr, align 4
  %orderId.addr.i.i = alloca i32, align 4
  %spaceNo.addr.i.i = alloca i32, align 4
  %range.addr.i.i = alloca i32, align 4
  %index.addr.i.i = alloca i32, align 4
  %name.addr.i.i = alloca ptr, align 4
  %counterOrderId.addr.i.i = alloca i32, align 4
  %tmp.i.i = alloca %"class.hlsl::ConsumeStructuredBuffer", align 4
  %this.addr.i7 = alloca ptr, align 4
  %this.addr.i5 = alloca ptr, align 4
  %Index.addr.i = alloca i32, align 4
  %this.addr.i2 = alloca ptr, align 4
  %agg.tmp.i1 = alloca %struct.Sphere, align 8
  %this.addr.i = alloca ptr, align 4
  %retval.i.i = alloca i1, align 4
  %bounds.addr.i.i = alloca <4 x float>, align 16
  %i.i.i = alloca i32, align 4
  %sphere.i = alloca %struct.Sphere, align 1
  %agg.tmp.i = alloca %struct.Sphere, align 1
  %Frustum.cb_h.i.i = call target("dx.CBuffer", %__cblayout_Frustum) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Frustumst(i32 0, i32 0, i32 1, i32 0, ptr @Frustum.str)
  store target("dx.CBuffer", %__cblayout_Frustum) %Frustum.cb_h.i.i, ptr @Frustum.cb, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  store ptr @_ZL7Pending, ptr %result.ptr.i.i, align 4, !noalias !7
  store i32 0, ptr %orderId.addr.i.i, align 4, !noalias !7
  store i32 0, ptr %spaceNo.addr.i.i, align 4, !noalias !7
  store i32 1, ptr %range.addr.i.i, align 4, !noalias !7
  store i32 0, ptr %index.addr.i.i, align 4, !noalias !7
  store ptr @.str, ptr %name.addr.i.i, align 4, !noalias !7
  store i32 1, ptr %counterOrderId.addr.i.i, align 4, !noalias !7
  store ptr %tmp.i.i, ptr %this.addr.i.i, align 4
  %this1.i.i = load ptr, ptr %this.addr.i.i, align 4
  store ptr %this1.i.i, ptr %this.addr.i21.i, align 4
  %this1.i22.i = load ptr, ptr %this.addr.i21.i, align 4
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) poison, ptr %this1.i22.i, align 4
  %0 = load i32, ptr %orderId.addr.i.i, align 4, !noalias !7
  %1 = load i32, ptr %spaceNo.addr.i.i, align 4, !noalias !7
  %2 = load i32, ptr %range.addr.i.i, align 4, !noalias !7
  %3 = load i32, ptr %index.addr.i.i, align 4, !noalias !7
  %4 = load ptr, ptr %name.addr.i.i, align 4, !noalias !7
  %5 = call target("dx.RawBuffer", %struct.Sphere, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_s_struct.Spheres_1_0t(i32 %0, i32 %1, i32 %2, i32 %3, ptr %4)
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %5, ptr %tmp.i.i, align 4, !noalias !7
  %6 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %tmp.i.i, align 4, !noalias !7
  %__counter_handle.i.i = getelementptr inbounds nuw %"class.hlsl::ConsumeStructuredBuffer", ptr %tmp.i.i, i32 0, i32 1
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %6, ptr %__counter_handle.i.i, align 4, !noalias !7
  store ptr @_ZL7Pending, ptr %this.addr.i19.i, align 4
  store ptr %tmp.i.i, ptr %other.addr.i.i, align 4
  %this1.i20.i = load ptr, ptr %this.addr.i19.i, align 4
  %7 = load ptr, ptr %other.addr.i.i, align 4
  store ptr %this1.i20.i, ptr %this.addr.i23.i, align 4
  store ptr %7, ptr %other.addr.i24.i, align 4
  %this1.i25.i = load ptr, ptr %this.addr.i23.i, align 4
  %8 = load ptr, ptr %other.addr.i24.i, align 4, !nonnull !10, !align !11
  %9 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %8, align 4
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %9, ptr %this1.i25.i, align 4
  %10 = load ptr, ptr %other.addr.i24.i, align 4, !nonnull !10, !align !11
  %__counter_handle.i26.i = getelementptr inbounds nuw %"class.hlsl::ConsumeStructuredBuffer", ptr %10, i32 0, i32 1
  %11 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %__counter_handle.i26.i, align 4
  %__counter_handle3.i.i = getelementptr inbounds nuw %"class.hlsl::ConsumeStructuredBuffer", ptr %this1.i25.i, i32 0, i32 1
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %11, ptr %__counter_handle3.i.i, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  store ptr @_ZL7Visible, ptr %result.ptr.i1.i, align 4, !noalias !12
  store i32 2, ptr %orderId.addr.i2.i, align 4, !noalias !12
  store i32 0, ptr %spaceNo.addr.i3.i, align 4, !noalias !12
  store i32 1, ptr %range.addr.i4.i, align 4, !noalias !12
  store i32 0, ptr %index.addr.i5.i, align 4, !noalias !12
  store ptr @.str.2, ptr %name.addr.i6.i, align 4, !noalias !12
  store i32 3, ptr %counterOrderId.addr.i7.i, align 4, !noalias !12
  store ptr %tmp.i8.i, ptr %this.addr.i27.i, align 4
  %this1.i28.i = load ptr, ptr %this.addr.i27.i, align 4
  store ptr %this1.i28.i, ptr %this.addr.i32.i, align 4
  %this1.i33.i = load ptr, ptr %this.addr.i32.i, align 4
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) poison, ptr %this1.i33.i, align 4
  %12 = load i32, ptr %orderId.addr.i2.i, align 4, !noalias !12
  %13 = load i32, ptr %spaceNo.addr.i3.i, align 4, !noalias !12
  %14 = load i32, ptr %range.addr.i4.i, align 4, !noalias !12
  %15 = load i32, ptr %index.addr.i5.i, align 4, !noalias !12
  %16 = load ptr, ptr %name.addr.i6.i, align 4, !noalias !12
  %17 = call target("dx.RawBuffer", %struct.Sphere, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_s_struct.Spheres_1_0t(i32 %12, i32 %13, i32 %14, i32 %15, ptr %16)
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %17, ptr %tmp.i8.i, align 4, !noalias !12
  %18 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %tmp.i8.i, align 4, !noalias !12
  %__counter_handle.i9.i = getelementptr inbounds nuw %"class.hlsl::AppendStructuredBuffer", ptr %tmp.i8.i, i32 0, i32 1
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %18, ptr %__counter_handle.i9.i, align 4, !noalias !12
  store ptr @_ZL7Visible, ptr %this.addr.i29.i, align 4
  store ptr %tmp.i8.i, ptr %other.addr.i30.i, align 4
  %this1.i31.i = load ptr, ptr %this.addr.i29.i, align 4
  %19 = load ptr, ptr %other.addr.i30.i, align 4
  store ptr %this1.i31.i, ptr %this.addr.i34.i, align 4
  store ptr %19, ptr %other.addr.i35.i, align 4
  %this1.i36.i = load ptr, ptr %this.addr.i34.i, align 4
  %20 = load ptr, ptr %other.addr.i35.i, align 4, !nonnull !10, !align !11
  %21 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %20, align 4
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %21, ptr %this1.i36.i, align 4
  %22 = load ptr, ptr %other.addr.i35.i, align 4, !nonnull !10, !align !11
  %__counter_handle.i37.i = getelementptr inbounds nuw %"class.hlsl::AppendStructuredBuffer", ptr %22, i32 0, i32 1
  %23 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %__counter_handle.i37.i, align 4
  %__counter_handle3.i38.i = getelementptr inbounds nuw %"class.hlsl::AppendStructuredBuffer", ptr %this1.i36.i, i32 0, i32 1
  store target("dx.RawBuffer", %struct.Sphere, 1, 0) %23, ptr %__counter_handle3.i38.i, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !15)
  store ptr @_ZL6Unused, ptr %result.ptr.i10.i, align 4, !noalias !15
  store i32 4, ptr %orderId.addr.i11.i, align 4, !noalias !15
  store i32 0, ptr %spaceNo.addr.i12.i, align 4, !noalias !15
  store i32 1, ptr %range.addr.i13.i, align 4, !noalias !15
  store i32 0, ptr %index.addr.i14.i, align 4, !noalias !15
  store ptr @.str.4, ptr %name.addr.i15.i, align 4, !noalias !15
  store i32 5, ptr %counterOrderId.addr.i16.i, align 4, !noalias !15
  store ptr %tmp.i17.i, ptr %this.addr.i41.i, align 4
  %this1.i42.i = load ptr, ptr %this.addr.i41.i, align 4
  store ptr %this1.i42.i, ptr %this.addr.i49.i, align 4
  %this1.i50.i = load ptr, ptr %this.addr.i49.i, align 4
  store target("dx.RawBuffer", i32, 1, 0) poison, ptr %this1.i50.i, align 4
  %24 = load i32, ptr %orderId.addr.i11.i, align 4, !noalias !15
  %25 = load i32, ptr %spaceNo.addr.i12.i, align 4, !noalias !15
  %26 = load i32, ptr %range.addr.i13.i, align 4, !noalias !15
  %27 = load i32, ptr %index.addr.i14.i, align 4, !noalias !15
  %28 = load ptr, ptr %name.addr.i15.i, align 4, !noalias !15
  %29 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32 %24, i32 %25, i32 %26, i32 %27, ptr %28)
  store target("dx.RawBuffer", i32, 1, 0) %29, ptr %tmp.i17.i, align 4, !noalias !15
  %30 = load target("dx.RawBuffer", i32, 1, 0), ptr %tmp.i17.i, align 4, !noalias !15
  %__counter_handle.i18.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %tmp.i17.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %30, ptr %__counter_handle.i18.i, align 4, !noalias !15
  store ptr @_ZL6Unused, ptr %this.addr.i46.i, align 4
  store ptr %tmp.i17.i, ptr %other.addr.i47.i, align 4
  %this1.i48.i = load ptr, ptr %this.addr.i46.i, align 4
  %31 = load ptr, ptr %other.addr.i47.i, align 4
  store ptr %this1.i48.i, ptr %this.addr.i53.i, align 4
  store ptr %31, ptr %other.addr.i54.i, align 4
  %this1.i55.i = load ptr, ptr %this.addr.i53.i, align 4
  %32 = load ptr, ptr %other.addr.i54.i, align 4, !nonnull !10, !align !11
  %33 = load target("dx.RawBuffer", i32, 1, 0), ptr %32, align 4
  store target("dx.RawBuffer", i32, 1, 0) %33, ptr %this1.i55.i, align 4
  %34 = load ptr, ptr %other.addr.i54.i, align 4, !nonnull !10, !align !11
  %__counter_handle.i56.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %34, i32 0, i32 1
  %35 = load target("dx.RawBuffer", i32, 1, 0), ptr %__counter_handle.i56.i, align 4
  %__counter_handle3.i57.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i55.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %35, ptr %__counter_handle3.i57.i, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !18)
  store ptr @_ZL6Culled, ptr %result.ptr.i.i.i, align 4, !noalias !18
  store i32 6, ptr %orderId.addr.i.i.i, align 4, !noalias !18
  store i32 0, ptr %spaceNo.addr.i.i.i, align 4, !noalias !18
  store i32 1, ptr %range.addr.i.i.i, align 4, !noalias !18
  store i32 0, ptr %index.addr.i.i.i, align 4, !noalias !18
  store ptr @.str.6, ptr %name.addr.i.i.i, align 4, !noalias !18
  store i32 7, ptr %counterOrderId.addr.i.i.i, align 4, !noalias !18
  store ptr %tmp.i.i.i, ptr %this.addr.i39.i, align 4
  %this1.i40.i = load ptr, ptr %this.addr.i39.i, align 4
  store ptr %this1.i40.i, ptr %this.addr.i51.i, align 4
  %this1.i52.i = load ptr, ptr %this.addr.i51.i, align 4
  store target("dx.RawBuffer", i32, 1, 0) poison, ptr %this1.i52.i, align 4
  %36 = load i32, ptr %orderId.addr.i.i.i, align 4, !noalias !18
  %37 = load i32, ptr %spaceNo.addr.i.i.i, align 4, !noalias !18
  %38 = load i32, ptr %range.addr.i.i.i, align 4, !noalias !18
  %39 = load i32, ptr %index.addr.i.i.i, align 4, !noalias !18
  %40 = load ptr, ptr %name.addr.i.i.i, align 4, !noalias !18
  %41 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32 %36, i32 %37, i32 %38, i32 %39, ptr %40)
  store target("dx.RawBuffer", i32, 1, 0) %41, ptr %tmp.i.i.i, align 4, !noalias !18
  %42 = load target("dx.RawBuffer", i32, 1, 0), ptr %tmp.i.i.i, align 4, !noalias !18
  %__counter_handle.i.i.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %tmp.i.i.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %42, ptr %__counter_handle.i.i.i, align 4, !noalias !18
  store ptr @_ZL6Culled, ptr %this.addr.i43.i, align 4
  store ptr %tmp.i.i.i, ptr %other.addr.i44.i, align 4
  %this1.i45.i = load ptr, ptr %this.addr.i43.i, align 4
  %43 = load ptr, ptr %other.addr.i44.i, align 4
  store ptr %this1.i45.i, ptr %this.addr.i58.i, align 4
  store ptr %43, ptr %other.addr.i59.i, align 4
  %this1.i60.i = load ptr, ptr %this.addr.i58.i, align 4
  %44 = load ptr, ptr %other.addr.i59.i, align 4, !nonnull !10, !align !11
  %45 = load target("dx.RawBuffer", i32, 1, 0), ptr %44, align 4
  store target("dx.RawBuffer", i32, 1, 0) %45, ptr %this1.i60.i, align 4
  %46 = load ptr, ptr %other.addr.i59.i, align 4, !nonnull !10, !align !11
  %__counter_handle.i61.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %46, i32 0, i32 1
  %47 = load target("dx.RawBuffer", i32, 1, 0), ptr %__counter_handle.i61.i, align 4
  %__counter_handle3.i62.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i60.i, i32 0, i32 1
  store target("dx.RawBuffer", i32, 1, 0) %47, ptr %__counter_handle3.i62.i, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !21)
  store ptr @_ZL7Pending, ptr %this.addr.i, align 4, !noalias !21
  %this1.i = load ptr, ptr %this.addr.i, align 4, !noalias !21
  %48 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %this1.i, align 4, !noalias !21
  %__counter_handle.i = getelementptr inbounds nuw %"class.hlsl::ConsumeStructuredBuffer", ptr %this1.i, i32 0, i32 1
  %49 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %__counter_handle.i, align 4, !noalias !21
  %50 = call i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_s_struct.Spheres_1_0t(target("dx.RawBuffer", %struct.Sphere, 1, 0) %49, i8 -1), !noalias !21
  %51 = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Spheres_1_0t(target("dx.RawBuffer", %struct.Sphere, 1, 0) %48, i32 %50)
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %sphere.i, ptr align 1 %51, i32 24, i1 false)
  %52 = load <4 x float>, ptr %sphere.i, align 1
  store <4 x float> %52, ptr %bounds.addr.i.i, align 16
  store i32 0, ptr %i.i.i, align 4
  br label %for.cond.i.i

for.cond.i.i:                                     ; preds = %if.end.i.i, %entry
  %53 = load i32, ptr %i.i.i, align 4
  %cmp.i.i = icmp ult i32 %53, 6
  br i1 %cmp.i.i, label %for.body.i.i, label %for.end.i.i

for.body.i.i:                                     ; preds = %for.cond.i.i
  %54 = load i32, ptr %i.i.i, align 4
  %arrayidx.i.i = getelementptr inbounds nuw [6 x <4 x float>], ptr addrspace(2) @Planes, i32 0, i32 %54
  %55 = load <4 x float>, ptr addrspace(2) %arrayidx.i.i, align 16
  %56 = shufflevector <4 x float> %55, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %57 = load <4 x float>, ptr %bounds.addr.i.i, align 16
  %58 = shufflevector <4 x float> %57, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %hlsl.dot.i.i = call reassoc nnan ninf nsz arcp afn float @llvm.dx.fdot.v3f32(<3 x float> %56, <3 x float> %58)
  %59 = load i32, ptr %i.i.i, align 4
  %arrayidx1.i.i = getelementptr inbounds nuw [6 x <4 x float>], ptr addrspace(2) @Planes, i32 0, i32 %59
  %60 = load <4 x float>, ptr addrspace(2) %arrayidx1.i.i, align 16
  %61 = extractelement <4 x float> %60, i32 3
  %add.i.i = fadd reassoc nnan ninf nsz arcp afn float %hlsl.dot.i.i, %61
  %62 = load <4 x float>, ptr %bounds.addr.i.i, align 16
  %63 = extractelement <4 x float> %62, i32 3
  %fneg.i.i = fneg reassoc nnan ninf nsz arcp afn float %63
  %cmp2.i.i = fcmp reassoc nnan ninf nsz arcp afn olt float %add.i.i, %fneg.i.i
  br i1 %cmp2.i.i, label %if.then.i.i, label %if.end.i.i

if.then.i.i:                                      ; preds = %for.body.i.i
  store i1 false, ptr %retval.i.i, align 4
  br label %_Z6insideDv4_f.exit.i

if.end.i.i:                                       ; preds = %for.body.i.i
  %64 = load i32, ptr %i.i.i, align 4
  %inc.i.i = add i32 %64, 1
  store i32 %inc.i.i, ptr %i.i.i, align 4
  br label %for.cond.i.i, !llvm.loop !5

for.end.i.i:                                      ; preds = %for.cond.i.i
  store i1 true, ptr %retval.i.i, align 4
  br label %_Z6insideDv4_f.exit.i

_Z6insideDv4_f.exit.i:                            ; preds = %for.end.i.i, %if.then.i.i
  %65 = load i1, ptr %retval.i.i, align 4
  br i1 %65, label %if.then.i, label %if.else.i

if.then.i:                                        ; preds = %_Z6insideDv4_f.exit.i
  %flags.i = getelementptr inbounds nuw %struct.Sphere, ptr %sphere.i, i32 0, i32 2
  %66 = load i32, ptr %flags.i, align 1
  %or.i = or i32 %66, 1
  store i32 %or.i, ptr %flags.i, align 1
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %agg.tmp.i, ptr align 1 %sphere.i, i32 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %agg.tmp.i1, ptr align 1 %agg.tmp.i, i64 24, i1 false)
  store ptr @_ZL7Visible, ptr %this.addr.i2, align 4
  %this1.i3 = load ptr, ptr %this.addr.i2, align 4
  %67 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %this1.i3, align 4
  %__counter_handle.i4 = getelementptr inbounds nuw %"class.hlsl::AppendStructuredBuffer", ptr %this1.i3, i32 0, i32 1
  %68 = load target("dx.RawBuffer", %struct.Sphere, 1, 0), ptr %__counter_handle.i4, align 4
  %69 = call i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_s_struct.Spheres_1_0t(target("dx.RawBuffer", %struct.Sphere, 1, 0) %68, i8 1)
  %70 = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Spheres_1_0t(target("dx.RawBuffer", %struct.Sphere, 1, 0) %67, i32 %69)
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %70, ptr align 1 %agg.tmp.i1, i32 24, i1 false)
  br label %_Z4mainv.exit

if.else.i:                                        ; preds = %_Z6insideDv4_f.exit.i
  %mesh.i = getelementptr inbounds nuw %struct.Sphere, ptr %sphere.i, i32 0, i32 1
  %71 = load i32, ptr %mesh.i, align 1
  store ptr @_ZL6Culled, ptr %this.addr.i7, align 4
  %this1.i8 = load ptr, ptr %this.addr.i7, align 4
  %__counter_handle.i9 = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i8, i32 0, i32 1
  %72 = load target("dx.RawBuffer", i32, 1, 0), ptr %__counter_handle.i9, align 4
  %73 = call noundef i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %72, i8 1)
  store ptr @_ZL6Culled, ptr %this.addr.i5, align 4
  store i32 %73, ptr %Index.addr.i, align 4
  %this1.i6 = load ptr, ptr %this.addr.i5, align 4
  %74 = load target("dx.RawBuffer", i32, 1, 0), ptr %this1.i6, align 4
  %75 = load i32, ptr %Index.addr.i, align 4
  %76 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %74, i32 %75)
  store i32 %71, ptr %76, align 4
  br label %_Z4mainv.exit

_Z4mainv.exit:                                    ; preds = %if.then.i, %if.else.i
  ret void
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i32(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i32, i1 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", %struct.Sphere, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_s_struct.Spheres_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
declare i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_s_struct.Spheres_1_0t(target("dx.RawBuffer", %struct.Sphere, 1, 0), i8) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_struct.Spheres_1_0t(target("dx.RawBuffer", %struct.Sphere, 1, 0), i32) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
declare i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0), i8) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0), i32) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #5

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { alwaysinline convergent mustprogress norecurse nounwind "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent noinline norecurse optnone "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" "no-infs-fp-math"="false" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!hlsl.cbs = !{!0}
!llvm.module.flags = !{!1, !2}
!dx.valver = !{!3}
!llvm.ident = !{!4}

!0 = !{ptr @Frustum.cb, ptr addrspace(2) @Planes}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 1, !"dx.nativelowprec", i32 1}
!3 = !{i32 1, i32 8}
!4 = !{!"clang version 22.1.8"}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!8}
!8 = distinct !{!8, !9, !"_ZN4hlsl23ConsumeStructuredBufferI6SphereE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!9 = distinct !{!9, !"_ZN4hlsl23ConsumeStructuredBufferI6SphereE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj"}
!10 = !{}
!11 = !{i64 4}
!12 = !{!13}
!13 = distinct !{!13, !14, !"_ZN4hlsl22AppendStructuredBufferI6SphereE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!14 = distinct !{!14, !"_ZN4hlsl22AppendStructuredBufferI6SphereE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj"}
!15 = !{!16}
!16 = distinct !{!16, !17, !"_ZN4hlsl18RWStructuredBufferIjE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!17 = distinct !{!17, !"_ZN4hlsl18RWStructuredBufferIjE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj"}
!18 = !{!19}
!19 = distinct !{!19, !20, !"_ZN4hlsl18RWStructuredBufferIjE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!20 = distinct !{!20, !"_ZN4hlsl18RWStructuredBufferIjE46__createFromImplicitBindingWithImplicitCounterEjjijPKcj"}
!21 = !{!22}
!22 = distinct !{!22, !23, !"_ZN4hlsl23ConsumeStructuredBufferI6SphereE7ConsumeEv: %agg.result"}
!23 = distinct !{!23, !"_ZN4hlsl23ConsumeStructuredBufferI6SphereE7ConsumeEv"}

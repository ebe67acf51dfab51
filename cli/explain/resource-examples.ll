; Modules for `dxtab explain`, which shows the first that calls an intrinsic and lowers.
; ---
define float @example(i32 %index) {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %buffer, i32 %index)
  %value = load float, ptr %element
  ret float %value
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32)
; ---
define float @example(i32 %index) {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %buffer, i32 %index)
  %value = load float, ptr %element
  ret float %value
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32)
; ---
define float @example(i32 %which, i32 %index) {
  %varying = call i32 @llvm.dx.resource.nonuniformindex(i32 %which)
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 2, i32 8, i32 %varying, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %buffer, i32 %index)
  %value = load float, ptr %element
  ret float %value
}
declare i32 @llvm.dx.resource.nonuniformindex(i32)
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32)
; ---
define float @example(i32 %index) {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  %loaded = call { float, i1 } @llvm.dx.resource.load.rawbuffer.f32.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %buffer, i32 %index, i32 0)
  %value = extractvalue { float, i1 } %loaded, 0
  ret float %value
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare { float, i1 } @llvm.dx.resource.load.rawbuffer.f32.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32, i32)
; ---
define void @example(i32 %index, float %value) {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer.tdx.RawBuffer_f32_1_0t.f32(target("dx.RawBuffer", float, 1, 0) %buffer, i32 %index, i32 0, float %value)
  ret void
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare void @llvm.dx.resource.store.rawbuffer.tdx.RawBuffer_f32_1_0t.f32(target("dx.RawBuffer", float, 1, 0), i32, i32, float)
; ---
define float @example(i32 %index) {
  %buffer = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  %loaded = call { float, i1 } @llvm.dx.resource.load.typedbuffer.f32.tdx.TypedBuffer_f32_1_0_0t(target("dx.TypedBuffer", float, 1, 0, 0) %buffer, i32 %index)
  %value = extractvalue { float, i1 } %loaded, 0
  ret float %value
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32, i32, i32, i32, ptr)
declare { float, i1 } @llvm.dx.resource.load.typedbuffer.f32.tdx.TypedBuffer_f32_1_0_0t(target("dx.TypedBuffer", float, 1, 0, 0), i32)
; ---
define i1 @example(i32 %index) {
  %buffer = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  %loaded = call { float, i1 } @llvm.dx.resource.load.typedbuffer.f32.tdx.TypedBuffer_f32_1_0_0t(target("dx.TypedBuffer", float, 1, 0, 0) %buffer, i32 %index)
  %mapped = extractvalue { float, i1 } %loaded, 1
  ret i1 %mapped
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32, i32, i32, i32, ptr)
declare { float, i1 } @llvm.dx.resource.load.typedbuffer.f32.tdx.TypedBuffer_f32_1_0_0t(target("dx.TypedBuffer", float, 1, 0, 0), i32)
; ---
define void @example(i32 %index, float %value) {
  %buffer = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer.tdx.TypedBuffer_f32_1_0_0t.f32(target("dx.TypedBuffer", float, 1, 0, 0) %buffer, i32 %index, float %value)
  ret void
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32, i32, i32, i32, ptr)
declare void @llvm.dx.resource.store.typedbuffer.tdx.TypedBuffer_f32_1_0_0t.f32(target("dx.TypedBuffer", float, 1, 0, 0), i32, float)
; ---
define i32 @example() {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  %old = call i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %buffer, i8 1)
  ret i32 %old
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i8)
; ---
define i32 @example() {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 2, i32 1, i32 0, ptr null)
  %count = call i32 @llvm.dx.resource.getdimensions.x.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %buffer)
  ret i32 %count
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.resource.getdimensions.x.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0))
; ---
%Constants = type <{ float }>
define float @example() {
  %buffer = call target("dx.CBuffer", target("dx.Layout", %Constants, 4, 0)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_tdx.Layout_s_Constantss_4_0tt(i32 0, i32 2, i32 1, i32 0, ptr null)
  %row = call { float, float, float, float } @llvm.dx.resource.load.cbufferrow.4.f32.f32.f32.f32.tdx.CBuffer_tdx.Layout_s_Constantss_4_0tt(target("dx.CBuffer", target("dx.Layout", %Constants, 4, 0)) %buffer, i32 0)
  %value = extractvalue { float, float, float, float } %row, 0
  ret float %value
}
declare target("dx.CBuffer", target("dx.Layout", %Constants, 4, 0)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_tdx.Layout_s_Constantss_4_0tt(i32, i32, i32, i32, ptr)
declare { float, float, float, float } @llvm.dx.resource.load.cbufferrow.4.f32.f32.f32.f32.tdx.CBuffer_tdx.Layout_s_Constantss_4_0tt(target("dx.CBuffer", target("dx.Layout", %Constants, 4, 0)), i32)
; ---
%Constants = type <{ double }>
define double @example() {
  %buffer = call target("dx.CBuffer", target("dx.Layout", %Constants, 8, 0)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_tdx.Layout_s_Constantss_8_0tt(i32 0, i32 2, i32 1, i32 0, ptr null)
  %row = call { double, double } @llvm.dx.resource.load.cbufferrow.2.f64.f64.tdx.CBuffer_tdx.Layout_s_Constantss_8_0tt(target("dx.CBuffer", target("dx.Layout", %Constants, 8, 0)) %buffer, i32 0)
  %value = extractvalue { double, double } %row, 0
  ret double %value
}
declare target("dx.CBuffer", target("dx.Layout", %Constants, 8, 0)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_tdx.Layout_s_Constantss_8_0tt(i32, i32, i32, i32, ptr)
declare { double, double } @llvm.dx.resource.load.cbufferrow.2.f64.f64.tdx.CBuffer_tdx.Layout_s_Constantss_8_0tt(target("dx.CBuffer", target("dx.Layout", %Constants, 8, 0)), i32)
; ---
%Constants = type <{ half }>
define half @example() {
  %buffer = call target("dx.CBuffer", target("dx.Layout", %Constants, 2, 0)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_tdx.Layout_s_Constantss_2_0tt(i32 0, i32 2, i32 1, i32 0, ptr null)
  %row = call { half, half, half, half, half, half, half, half } @llvm.dx.resource.load.cbufferrow.8.f16.f16.f16.f16.f16.f16.f16.f16.tdx.CBuffer_tdx.Layout_s_Constantss_2_0tt(target("dx.CBuffer", target("dx.Layout", %Constants, 2, 0)) %buffer, i32 0)
  %value = extractvalue { half, half, half, half, half, half, half, half } %row, 0
  ret half %value
}
declare target("dx.CBuffer", target("dx.Layout", %Constants, 2, 0)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_tdx.Layout_s_Constantss_2_0tt(i32, i32, i32, i32, ptr)
declare { half, half, half, half, half, half, half, half } @llvm.dx.resource.load.cbufferrow.8.f16.f16.f16.f16.f16.f16.f16.f16.tdx.CBuffer_tdx.Layout_s_Constantss_2_0tt(target("dx.CBuffer", target("dx.Layout", %Constants, 2, 0)), i32)
; ---
define float @example(i32 %descriptor, i32 %index) {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromheap.tdx.RawBuffer_f32_1_0t(i32 %descriptor)
  %element = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %buffer, i32 %index)
  %value = load float, ptr %element
  ret float %value
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromheap.tdx.RawBuffer_f32_1_0t(i32)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i32)
; ---
%Constants = type <{ float }>
define float @example() {
  %buffer = call target("dx.CBuffer", %Constants) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Constantsst(i32 0, i32 2, i32 1, i32 0, ptr null)
  %constants = call ptr addrspace(2) @llvm.dx.resource.getbasepointer.p2.tdx.CBuffer_s_Constantsst(target("dx.CBuffer", %Constants) %buffer)
  %value = load float, ptr addrspace(2) %constants
  ret float %value
}
declare target("dx.CBuffer", %Constants) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Constantsst(i32, i32, i32, i32, ptr)
declare ptr addrspace(2) @llvm.dx.resource.getbasepointer.p2.tdx.CBuffer_s_Constantsst(target("dx.CBuffer", %Constants))

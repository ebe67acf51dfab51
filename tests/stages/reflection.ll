; A root signature, and a cbuffer whose variables reflection names.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-pc-shadermodel6.6-compute"

%Layout = type <{ float, <3 x float>, <{ [1 x <{ i32, target("dx.Padding", 12) }>], i32 }> }>

@Settings.cb = internal global target("dx.CBuffer", %Layout) poison
@gain = external addrspace(2) global float
@_ZL4tint = external addrspace(2) global <3 x float>
@steps = external addrspace(2) global <{ [1 x <{ i32, target("dx.Padding", 12) }>], i32 }>
@settings.name = private constant [9 x i8] c"Settings\00"
@out.name = private constant [4 x i8] c"Out\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %settings = call target("dx.CBuffer", %Layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @settings.name)
  store target("dx.CBuffer", %Layout) %settings, ptr @Settings.cb
  %out = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %value = load float, ptr addrspace(2) @gain
  %first = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %out, i32 0)
  store float %value, ptr %first
  ret void
}

!hlsl.cbs = !{!{ptr @Settings.cb, ptr addrspace(2) @gain, ptr addrspace(2) @_ZL4tint, ptr addrspace(2) @steps}}
!dx.rootsignatures = !{!{ptr @main, !{!0, !1, !3}, i32 2}}
!0 = !{!"RootCBV", i32 0, i32 3, i32 0, i32 4}
!1 = !{!"DescriptorTable", i32 0, !2}
!2 = !{!"UAV", i32 2, i32 0, i32 0, i32 -1, i32 2}
!3 = !{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 8.0, i32 0, i32 0, i32 5, i32 0}

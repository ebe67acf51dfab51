; What clang's own faults look like. `%Filled` and the unused matrix get no warning.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64"
target triple = "dxil-pc-shadermodel6.6-compute"

%Gap = type <{ float, double }>
%Tail = type <{ double, float }>
%Filled = type <{ <3 x float>, float, [2 x double] }>

@Lights.tb = internal global target("dx.CBuffer", <{ <4 x float> }>) poison
@color = external addrspace(2) global <4 x float>
@View.cb = internal global target("dx.CBuffer", <{ [6 x float], target("dx.Padding", 8), [9 x float] }>) poison
@turn = external addrspace(2) global [6 x float]
@unused = external addrspace(2) global [9 x float]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %color = load <4 x float>, ptr addrspace(2) @color
  %turn = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @turn, i32 8)
  %gap = call target("dx.RawBuffer", %Gap, 1, 0) @llvm.dx.resource.handlefrombinding.a(i32 0, i32 0, i32 1, i32 0, ptr null)
  %tail = call target("dx.RawBuffer", %Tail, 1, 0) @llvm.dx.resource.handlefrombinding.b(i32 0, i32 1, i32 1, i32 0, ptr null)
  %filled = call target("dx.RawBuffer", %Filled, 1, 0) @llvm.dx.resource.handlefrombinding.c(i32 0, i32 2, i32 1, i32 0, ptr null)
  %lit = fcmp ogt <4 x float> %color, zeroinitializer
  %minus_one = sitofp <4 x i1> %lit to <4 x float>
  %one = uitofp <4 x i1> %lit to <4 x float>
  ret void
}

!hlsl.cbs = !{!0, !1}
!0 = !{ptr @Lights.tb, ptr addrspace(2) @color}
!1 = !{ptr @View.cb, ptr addrspace(2) @turn, ptr addrspace(2) @unused}

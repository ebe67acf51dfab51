; Shader model 6.9 keeps vectors whole.
target triple = "dxil-pc-shadermodel6.9-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %buffer = call target("dx.RawBuffer", <8 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <8 x float>, 1, 0) %buffer, i32 %thread)
  %value = load <8 x float>, ptr %element
  %length = call fast float @llvm.dx.fdot.v8f32(<8 x float> %value, <8 x float> %value)
  %first = insertelement <8 x float> poison, float %length, i32 0
  %lengths = shufflevector <8 x float> %first, <8 x float> poison, <8 x i32> zeroinitializer
  %roots = call fast <8 x float> @llvm.sqrt.v8f32(<8 x float> %lengths)
  %unit = fdiv fast <8 x float> %value, %roots
  store <8 x float> %unit, ptr %element
  ret void
}

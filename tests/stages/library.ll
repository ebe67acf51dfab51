; Ray shaders, an export that calls an import, an array of resources, and a subobject.
target triple = "dxil-pc-shadermodel6.6-library"
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"

%Payload = type { float, <3 x float> }

@name = private constant [8 x i8] c"Results\00"

define void @start() "hlsl.shader"="raygeneration" {
  %payload = alloca %Payload
  %ray = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)
  store float 2.0, ptr %payload
  call void @dx.op.callShader.Payload(i32 159, i32 0, ptr %payload)
  %field = getelementptr %Payload, ptr %payload, i32 0, i32 1
  %colour = load <3 x float>, ptr %field
  %green = extractelement <3 x float> %colour, i32 1
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %ray)
  %results = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 1, i32 2, i32 4, i32 %index, ptr @name)
  %result = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %results, i32 0)
  store float %green, ptr %result
  ret void
}

define void @shade(ptr byref(%Payload) %payload) "hlsl.shader"="callable" {
  %level = load float, ptr %payload
  %colour = call <3 x float> @tint(float %level)
  %field = getelementptr i8, ptr %payload, i32 4
  store <3 x float> %colour, ptr %field, align 4
  ret void
}

define <3 x float> @tint(float %level) {
  %curved = call float @curve(float %level)
  %colour = insertelement <3 x float> <float 1.0, float 0.0, float 0.5>, float %curved, i32 1
  ret <3 x float> %colour
}

declare float @curve(float)
declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8)
declare void @dx.op.callShader.Payload(i32, i32, ptr)

!dx.valver = !{!{i32 1, i32 8}}
!dx.subobjects = !{!{!"Sizes", i32 9, i32 16, i32 8}}

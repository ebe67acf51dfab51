; Calls that do not suit their texture.
target triple = "dxil-pc-shadermodel6.6-library"

define void @calls(float %x, <2 x float> %uv, <3 x float> %uvw, <2 x i32> %xy, i32 %level) {
  %line = call target("dx.Texture", float, 0, 0, 0, 1) @llvm.dx.resource.handlefrombinding.i0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %flat = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i1(i32 0, i32 1, i32 1, i32 0, ptr null)
  %volume = call target("dx.Texture", float, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding.i2(i32 0, i32 2, i32 1, i32 0, ptr null)
  %writable = call target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i3(i32 0, i32 3, i32 1, i32 0, ptr null)
  %integers = call target("dx.Texture", i32, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i4(i32 0, i32 4, i32 1, i32 0, ptr null)
  %sampler = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.i5(i32 0, i32 5, i32 1, i32 0, ptr null)
  ; Too many coordinates.
  %r0 = call float @llvm.dx.resource.samplelevel.i0(target("dx.Texture", float, 0, 0, 0, 2) %flat, target("dx.Sampler", 0) %sampler, <3 x float> %uvw, float %x, <2 x i32> zeroinitializer)
  call void @keep0(float %r0)
  ; Too few offsets.
  %r1 = call float @llvm.dx.resource.samplelevel.i1(target("dx.Texture", float, 0, 0, 0, 4) %volume, target("dx.Sampler", 0) %sampler, <3 x float> %uvw, float %x, <2 x i32> zeroinitializer)
  call void @keep0(float %r1)
  ; Only a read-only texture can be sampled.
  %r2 = call float @llvm.dx.resource.samplelevel.i2(target("dx.Texture", float, 1, 0, 0, 2) %writable, target("dx.Sampler", 0) %sampler, <2 x float> %uv, float %x, <2 x i32> zeroinitializer)
  call void @keep0(float %r2)
  ; Integers need shader model 6.7.
  %r3 = call i32 @llvm.dx.resource.samplelevel.i3(target("dx.Texture", i32, 0, 0, 0, 2) %integers, target("dx.Sampler", 0) %sampler, <2 x float> %uv, float %x, <2 x i32> zeroinitializer)
  call void @keep1(i32 %r3)
  ; There is no height.
  %r4 = call <2 x i32> @llvm.dx.resource.getdimensions.xy.i4(target("dx.Texture", float, 0, 0, 0, 1) %line)
  call void @keep2(<2 x i32> %r4)
  ret void
}

declare target("dx.Texture", float, 0, 0, 0, 1) @llvm.dx.resource.handlefrombinding.i0(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i1(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding.i2(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i3(i32, i32, i32, i32, ptr)
declare target("dx.Texture", i32, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i4(i32, i32, i32, i32, ptr)
declare target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.i5(i32, i32, i32, i32, ptr)
declare float @llvm.dx.resource.samplelevel.i0(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <3 x float>, float, <2 x i32>)
declare float @llvm.dx.resource.samplelevel.i1(target("dx.Texture", float, 0, 0, 0, 4), target("dx.Sampler", 0), <3 x float>, float, <2 x i32>)
declare float @llvm.dx.resource.samplelevel.i2(target("dx.Texture", float, 1, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare i32 @llvm.dx.resource.samplelevel.i3(target("dx.Texture", i32, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare <2 x i32> @llvm.dx.resource.getdimensions.xy.i4(target("dx.Texture", float, 0, 0, 0, 1))
declare void @keep0(float)
declare void @keep1(i32)
declare void @keep2(<2 x i32>)

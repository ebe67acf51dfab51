; Which operands of a texture op are defined follows from the kind of texture, as in DXC.
target triple = "dxil-pc-shadermodel6.3-library"

define void @calls(float %x, <2 x float> %uv, <3 x float> %uvw, <2 x i32> %xy, i32 %level) {
  %rows = call target("dx.Texture", float, 0, 0, 0, 6) @llvm.dx.resource.handlefrombinding.i0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %flat = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i1(i32 0, i32 1, i32 1, i32 0, ptr null)
  %cube = call target("dx.Texture", float, 0, 0, 0, 5) @llvm.dx.resource.handlefrombinding.i2(i32 0, i32 2, i32 1, i32 0, ptr null)
  %writable = call target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i3(i32 0, i32 3, i32 1, i32 0, ptr null)
  %samples = call target("dx.MSTexture", float, 0, 0, 0, 3) @llvm.dx.resource.handlefrombinding.i4(i32 0, i32 4, i32 1, i32 0, ptr null)
  %doubles = call target("dx.Texture", double, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i5(i32 0, i32 5, i32 1, i32 0, ptr null)
  %sampler = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.i6(i32 0, i32 6, i32 1, i32 0, ptr null)
  %comparing = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.i7(i32 0, i32 7, i32 1, i32 0, ptr null)
  ; The last coordinate is the index into the array, and has no offset or gradient.
  %r0 = call float @llvm.dx.resource.samplegrad.i0(target("dx.Texture", float, 0, 0, 0, 6) %rows, target("dx.Sampler", 0) %sampler, <2 x float> %uv, float %x, float %x, <2 x i32> <i32 1, i32 -2>)
  call void @keep0(float %r0)
  ; A cube has no offsets.
  %r1 = call float @llvm.dx.resource.samplelevel.i1(target("dx.Texture", float, 0, 0, 0, 5) %cube, target("dx.Sampler", 0) %sampler, <3 x float> %uvw, float %x, <3 x i32> zeroinitializer)
  call void @keep0(float %r1)
  ; A constant bias is limited to the range that the validator takes.
  %r2 = call float @llvm.dx.resource.samplebias.clamp.i2(target("dx.Texture", float, 0, 0, 0, 2) %flat, target("dx.Sampler", 0) %sampler, <2 x float> %uv, float -2.0e1, <2 x i32> <i32 1, i32 -2>, float %x)
  call void @keep0(float %r2)
  ; Any other bias is passed on.
  %r3 = call float @llvm.dx.resource.samplebias.i3(target("dx.Texture", float, 0, 0, 0, 2) %flat, target("dx.Sampler", 0) %sampler, <2 x float> %uv, float %x, <2 x i32> zeroinitializer)
  call void @keep0(float %r3)
  ; The use makes a sampler one that compares.
  %r4 = call float @llvm.dx.resource.samplecmplevelzero.i4(target("dx.Texture", float, 0, 0, 0, 2) %flat, target("dx.Sampler", 0) %comparing, <2 x float> %uv, float %x, <2 x i32> zeroinitializer)
  call void @keep0(float %r4)
  ; A UAV has no mip levels, and its offset goes into the coordinates.
  %r5 = call float @llvm.dx.resource.load.level.i5(target("dx.Texture", float, 1, 0, 0, 2) %writable, <2 x i32> %xy, i32 %level, <2 x i32> <i32 1, i32 -2>)
  call void @keep0(float %r5)
  ; The level is the sample.
  %r6 = call float @llvm.dx.resource.load.level.i6(target("dx.MSTexture", float, 0, 0, 0, 3) %samples, <2 x i32> %xy, i32 %level, <2 x i32> <i32 1, i32 -2>)
  call void @keep0(float %r6)
  ; A double is two words.
  %r7 = call double @llvm.dx.resource.load.level.i7(target("dx.Texture", double, 0, 0, 0, 2) %doubles, <2 x i32> %xy, i32 %level, <2 x i32> zeroinitializer)
  call void @keep1(double %r7)
  ; A multisampled texture has no mip levels.
  %r8 = call <2 x i32> @llvm.dx.resource.getdimensions.xy.i8(target("dx.MSTexture", float, 0, 0, 0, 3) %samples)
  call void @keep2(<2 x i32> %r8)
  ; The number of levels is the last field.
  %r9 = call <3 x i32> @llvm.dx.resource.getdimensions.levels.xy.i9(target("dx.Texture", float, 0, 0, 0, 5) %cube, i32 %level)
  call void @keep3(<3 x i32> %r9)
  ret void
}

declare target("dx.Texture", float, 0, 0, 0, 6) @llvm.dx.resource.handlefrombinding.i0(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i1(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 0, 0, 0, 5) @llvm.dx.resource.handlefrombinding.i2(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i3(i32, i32, i32, i32, ptr)
declare target("dx.MSTexture", float, 0, 0, 0, 3) @llvm.dx.resource.handlefrombinding.i4(i32, i32, i32, i32, ptr)
declare target("dx.Texture", double, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.i5(i32, i32, i32, i32, ptr)
declare target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.i6(i32, i32, i32, i32, ptr)
declare target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.i7(i32, i32, i32, i32, ptr)
declare float @llvm.dx.resource.samplegrad.i0(target("dx.Texture", float, 0, 0, 0, 6), target("dx.Sampler", 0), <2 x float>, float, float, <2 x i32>)
declare float @llvm.dx.resource.samplelevel.i1(target("dx.Texture", float, 0, 0, 0, 5), target("dx.Sampler", 0), <3 x float>, float, <3 x i32>)
declare float @llvm.dx.resource.samplebias.clamp.i2(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>, float)
declare float @llvm.dx.resource.samplebias.i3(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare float @llvm.dx.resource.samplecmplevelzero.i4(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare float @llvm.dx.resource.load.level.i5(target("dx.Texture", float, 1, 0, 0, 2), <2 x i32>, i32, <2 x i32>)
declare float @llvm.dx.resource.load.level.i6(target("dx.MSTexture", float, 0, 0, 0, 3), <2 x i32>, i32, <2 x i32>)
declare double @llvm.dx.resource.load.level.i7(target("dx.Texture", double, 0, 0, 0, 2), <2 x i32>, i32, <2 x i32>)
declare <2 x i32> @llvm.dx.resource.getdimensions.xy.i8(target("dx.MSTexture", float, 0, 0, 0, 3))
declare <3 x i32> @llvm.dx.resource.getdimensions.levels.xy.i9(target("dx.Texture", float, 0, 0, 0, 5), i32)
declare void @keep0(float)
declare void @keep1(double)
declare void @keep2(<2 x i32>)
declare void @keep3(<3 x i32>)

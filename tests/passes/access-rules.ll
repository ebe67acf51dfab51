; Only the rules that take a handle or a pointer are expanded this early.
target triple = "dxil-pc-shadermodel6.6-library"

@total = addrspace(3) global i32 undef

define float @sample(<2 x float> %at) {
  %image = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.Sampler(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call float @llvm.dx.resource.samplelevel(target("dx.Texture", float, 0, 0, 0, 2) %image, target("dx.Sampler", 0) %sampler, <2 x float> %at, float 0.0, <2 x i32> zeroinitializer)
  %old = call i32 @llvm.dx.interlocked.add(ptr addrspace(3) @total, i32 1)
  %later = call float @llvm.sin.f32(float %texel)
  ret float %later
}

declare target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture(i32, i32, i32, i32, ptr)
declare target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.Sampler(i32, i32, i32, i32, ptr)
declare float @llvm.dx.resource.samplelevel(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare i32 @llvm.dx.interlocked.add(ptr addrspace(3), i32)
declare float @llvm.sin.f32(float)

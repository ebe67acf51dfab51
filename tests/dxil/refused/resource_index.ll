; A constant index lies outside an array of resources.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.words(i32 0, i32 2, i32 4, i32 4, ptr null)
  %slot = call i32 @llvm.dx.resource.updatecounter.tdx.words(target("dx.RawBuffer", i32, 1, 0) %buffer, i8 1)
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.words(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.resource.updatecounter.tdx.words(target("dx.RawBuffer", i32, 1, 0), i8)

; Resources that cannot have the registers that they ask for.
target triple = "dxil-pc-shadermodel6.0-library"

@a = private constant [6 x i8] c"Array\00"
@b = private constant [7 x i8] c"Single\00"

define void @bind(i32 %register) {
  %array = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 2, i32 4, i32 0, ptr @a)
  %inside = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 5, i32 1, i32 0, ptr @b)
  %all = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 1, i32 0, i32 -1, i32 0, ptr null)
  %no_room = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32 0, i32 1, i32 1, i32 0, ptr null)
  %too_high = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 2, i32 -2, i32 3, i32 0, ptr null)
  %variable = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32 3, i32 %register, i32 1, i32 0, ptr null)
  %writable_cube = call target("dx.Texture", float, 1, 0, 0, 5) @llvm.dx.resource.handlefrombinding.tdx.Texture_f32_1_0_0_5t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %malformed = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32 0)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %array, i32 0, i32 0, float 0.0)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %inside, i32 0, i32 0, float 0.0)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %all, i32 0, i32 0, float 0.0)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %no_room, i32 0, i32 0, float 0.0)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %too_high, i32 0, i32 0, float 0.0)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0) %variable, i32 0, i32 0, float 0.0)
  ret void
}

declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 1, 0, 0, 5) @llvm.dx.resource.handlefrombinding.tdx.Texture_f32_1_0_0_5t(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32)
declare void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", float, 1, 0), i32, i32, float)

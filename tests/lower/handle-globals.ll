; A constructor binds two resources, and the entry point uses one through a helper. The unused one
; takes no register, as it would not after optimisation, so `Used` is u0.
target triple = "dxil-pc-shadermodel6.6-compute"

@unused = internal global { target("dx.RawBuffer", float, 1, 0) } poison
@used = internal global { target("dx.RawBuffer", float, 1, 0) } poison
@unused.name = private constant [7 x i8] c"Unused\00"
@used.name = private constant [5 x i8] c"Used\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

define internal void @bind(ptr %this, i32 %order, ptr %name) {
  %h = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32 %order, i32 0, i32 1, i32 0, ptr %name)
  store target("dx.RawBuffer", float, 1, 0) %h, ptr %this
  ret void
}

define internal void @construct() {
  call void @bind(ptr @unused, i32 0, ptr @unused.name)
  call void @bind(ptr @used, i32 1, ptr @used.name)
  ret void
}

define hidden i32 @append(ptr %this) {
  %this.addr = alloca ptr
  store ptr %this, ptr %this.addr
  %buffer = load ptr, ptr %this.addr
  %h = load target("dx.RawBuffer", float, 1, 0), ptr %buffer
  %index = call i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0) %h, i8 1)
  ret i32 %index
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %index = call i32 @append(ptr @used)
  ret void
}

declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_f32_1_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_f32_1_0t(target("dx.RawBuffer", float, 1, 0), i8)

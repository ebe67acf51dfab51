; Handles that the input makes with ops, also of kinds that clang cannot make.
target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %texture.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 0 }, i32 0, i1 false)
  %texture = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %texture.bound, %dx.types.ResourceProperties { i32 2, i32 1033 })
  %sampler.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 1, i32 1, i32 0, i8 3 }, i32 1, i1 false)
  %sampler = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %sampler.bound, %dx.types.ResourceProperties { i32 14, i32 0 })
  %image.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 -1, i32 0, i8 1 }, i32 0, i1 false)
  %image = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %image.bound, %dx.types.ResourceProperties { i32 4098, i32 265 })
  %texel = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)
  %red = extractvalue %dx.types.ResRet.f32 %texel, 0
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %image, i32 %id, i32 0, i32 undef, float %red, float %red, float %red, float %red, i8 15)
  %heap = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 %id, i1 false, i1 true)
  %totals = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %heap, %dx.types.ResourceProperties { i32 4106, i32 263 })
  %old = call i64 @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %totals, i32 0, i32 %id, i32 undef, i32 undef, i64 1)
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare i64 @dx.op.atomicBinOp.i64(i32, %dx.types.Handle, i32, i32, i32, i32, i64)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)

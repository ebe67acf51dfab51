; What LLVM leaves undefined gets a value that the validator accepts.
target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %sum = add i32 %id, poison
  %odd = trunc i32 %id to i1
  %chosen = select i1 %odd, i32 undef, i32 %sum
  %quotient = udiv i32 %chosen, 0
  %outside = load i32, ptr addrspace(3) getelementptr ([8 x i32], ptr addrspace(3) @shared, i32 0, i32 9)
  store i32 1, ptr addrspace(3) getelementptr ([8 x i32], ptr addrspace(3) @shared, i32 0, i32 8)
  %both = mul i32 %quotient, %chosen
  %all = sub i32 %outside, %both
  store i32 %all, ptr addrspace(3) %out
  %buffer.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %buffer = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %buffer.bound, %dx.types.ResourceProperties { i32 4108, i32 4 })
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %buffer, i32 0, i32 undef, i32 poison, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)

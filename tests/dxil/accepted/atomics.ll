; Atomic operations on groupshared memory, in the forms that Direct3D has.
target triple = "dxil-pc-shadermodel6.6-compute"

@count = hidden addrspace(3) global i32 zeroinitializer
@wide = external addrspace(3) global i64
@real = addrspace(3) global float poison
@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %a = atomicrmw sub ptr addrspace(3) %out, i32 %id monotonic, align 4
  %b = atomicrmw umax ptr addrspace(3) @count, i32 %a monotonic
  %pair = cmpxchg weak ptr addrspace(3) @count, i32 %b, i32 1 monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  %swapped = extractvalue { i32, i1 } %pair, 1
  %flag = zext i1 %swapped to i64
  %c = atomicrmw or ptr addrspace(3) @wide, i64 %flag monotonic
  %real = uitofp i32 %old to float
  %d = atomicrmw xchg ptr addrspace(3) @real, float %real monotonic
  %whole = fptoui float %d to i32
  store i32 %whole, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

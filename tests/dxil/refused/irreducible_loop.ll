; A loop with two ways in.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %odd = trunc i32 %id to i1
  br i1 %odd, label %first, label %second
first:
  store i32 1, ptr addrspace(3) %out
  br label %second
second:
  %seen = load volatile i32, ptr addrspace(3) %out
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %first, label %done
done:
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

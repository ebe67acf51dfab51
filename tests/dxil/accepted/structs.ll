; Struct values fall apart into their fields.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %id, i32 -3)
  %changed = insertvalue { i32, i1 } %sum, i32 9, 0
  %carry = extractvalue { i32, i1 } %sum, 1
  br i1 %carry, label %other, label %join
other:
  br label %join
join:
  %pair = phi { i32, i1 } [ %sum, %entry ], [ %changed, %other ]
  %first = extractvalue { i32, i1 } %pair, 0
  store i32 %first, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

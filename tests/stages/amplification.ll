; The payload stays a struct, although it is reached through bytes.
target triple = "dxil-pc-shadermodel6.5-amplification"

%Payload = type { i32, [4 x float] }

@payload = internal addrspace(3) global %Payload undef

define void @main() "hlsl.shader"="amplification" "hlsl.numthreads"="4,1,1" {
  %thread = call i32 @llvm.dx.flattened.thread.id.in.group()
  %heights = getelementptr i8, ptr addrspace(3) @payload, i32 4
  %height = getelementptr float, ptr addrspace(3) %heights, i32 %thread
  store float 0.5, ptr addrspace(3) %height
  store i32 4, ptr addrspace(3) @payload
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, ptr addrspace(3) @payload)
  ret void
}

declare void @dx.op.dispatchMesh.Payload(i32, i32, i32, i32, ptr addrspace(3))

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", null, null, !{i32 10, !{!{i32 4, i32 1, i32 1}, i32 20}}}

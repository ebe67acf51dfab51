; A fixed offset outside a member gives zero, with a warning.
target triple = "dxil-pc-shadermodel6.0-library"

@cb = global target("dx.CBuffer", <{ <2 x float> }>) poison
@pair = external hidden addrspace(2) global <2 x float>

define float @beyond() {
  %h = call target("dx.CBuffer", <{ <2 x float> }>) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Membersst(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", <{ <2 x float> }>) %h, ptr @cb
  %v = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @pair, i32 64)
  ret float %v
}

!hlsl.cbs = !{!0}
!0 = !{ptr @cb, ptr addrspace(2) @pair}

declare target("dx.CBuffer", <{ <2 x float> }>) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Membersst(i32, i32, i32, i32, ptr)

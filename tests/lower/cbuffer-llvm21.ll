; struct Item { float3 tint; float weight; float2 uv[2]; };
; cbuffer { float scales[3]; Item items[2]; bool2 flips; };
; DXC puts scales at 0, items at 48 with a stride of 48 and uv at 16, and flips at 136.
target triple = "dxil-pc-shadermodel6.0-library"

%Item = type <{ <3 x float>, float, [2 x <2 x float>] }>
%Members = type <{ [3 x float], [2 x target("dx.Layout", %Item, 40, 0, 12, 16)], <2 x i32> }>

@cb = global target("dx.CBuffer", target("dx.Layout", %Members, 144, 0, 48, 136)) poison
@scales = external hidden addrspace(2) global [3 x float]
@items = external hidden addrspace(2) global [2 x target("dx.Layout", %Item, 40, 0, 12, 16)]
@flips = external hidden addrspace(2) global <2 x i32>

define void @bind() {
  %h = call target("dx.CBuffer", target("dx.Layout", %Members, 144, 0, 48, 136)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Membersst(i32 0, i32 3, i32 1, i32 0, i1 false, ptr null)
  store target("dx.CBuffer", target("dx.Layout", %Members, 144, 0, 48, 136)) %h, ptr @cb
  ret void
}

; Row i.
define float @scale(i32 %i) {
  %p = getelementptr [3 x float], ptr addrspace(2) @scales, i32 0, i32 %i
  %v = load float, ptr addrspace(2) %p
  ret float %v
}

; Row 3 + 3 * i + 1 + j, lane 1.
define float @v_of_item(i32 %i, i32 %j) {
  %uv = getelementptr [2 x %Item], ptr addrspace(2) @items, i32 0, i32 %i, i32 2, i32 %j
  %p = getelementptr i8, ptr addrspace(2) %uv, i32 4
  %v = load float, ptr addrspace(2) %p
  ret float %v
}

; Byte 52 of the plain type is the second weight: row 6, lane 3.
define float @second_weight() {
  %v = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @items, i32 52)
  ret float %v
}

; One load that spans two elements, and so rows 0 and 1.
define i64 @two_scales() {
  %v = load i64, ptr addrspace(2) @scales, align 4
  ret i64 %v
}

; Row 8, lane 3.
define i1 @second_flip() {
  %bits = load <64 x i1>, ptr addrspace(2) @flips
  %v = extractelement <64 x i1> %bits, i32 32
  ret i1 %v
}

; Rows 0, 1 and 2.
define float @copied(i32 %i) {
  %local = alloca [3 x float]
  call void @llvm.memcpy.p0.p2.i32(ptr %local, ptr addrspace(2) @scales, i32 12, i1 false)
  %p = getelementptr float, ptr %local, i32 %i
  %v = load float, ptr %p
  ret float %v
}

!hlsl.cbs = !{!0}
!0 = !{ptr @cb, ptr addrspace(2) @scales, ptr addrspace(2) @items, ptr addrspace(2) @flips}

declare target("dx.CBuffer", target("dx.Layout", %Members, 144, 0, 48, 136)) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Membersst(i32, i32, i32, i32, i1, ptr)
declare void @llvm.memcpy.p0.p2.i32(ptr, ptr addrspace(2), i32, i1)

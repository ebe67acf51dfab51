; struct Item { float4 tint; float2 uv[2]; };
; cbuffer { half bias; Item items[2]; double4 drift; };
; DXC puts bias at 0, items at 16 with a stride of 48 and uv at 16, and drift at 112.
target triple = "dxil-pc-shadermodel6.6-library"

%Pair = type <{ <2 x float>, target("dx.Padding", 8) }>
%Item = type <{ <4 x float>, <{ [1 x %Pair], <2 x float> }> }>
%Padded = type <{ %Item, target("dx.Padding", 8) }>
%Items = type <{ [1 x %Padded], %Item }>
%Members = type <{ half, target("dx.Padding", 14), %Items, target("dx.Padding", 8), <4 x double> }>

@cb = global target("dx.CBuffer", %Members) poison
@bias = external hidden addrspace(2) global half
@items = external hidden addrspace(2) global %Items
@drift = external hidden addrspace(2) global <4 x double>

define void @bind() {
  %h = call target("dx.CBuffer", %Members) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Membersst(i32 0, i32 3, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", %Members) %h, ptr @cb
  ret void
}

define half @first() {
  %v = load half, ptr addrspace(2) @bias
  ret half %v
}

; Row 1 + 3 * i + 1 + j, lanes 0 and 1.
define <2 x float> @uv_of_item(i32 %i, i32 %j) {
  %uv = getelementptr %Padded, ptr addrspace(2) @items, i32 %i, i32 0, i32 1
  %p = getelementptr %Pair, ptr addrspace(2) %uv, i32 %j
  %v = load <2 x float>, ptr addrspace(2) %p
  ret <2 x float> %v
}

; Row 7 + i / 2, lane i % 2.
define double @lane_of_drift(i32 %i) {
  %p = getelementptr double, ptr addrspace(2) @drift, i32 %i
  %v = load double, ptr addrspace(2) %p
  ret double %v
}

!hlsl.cbs = !{!0}
!0 = !{ptr @cb, ptr addrspace(2) @bias, ptr addrspace(2) @items, ptr addrspace(2) @drift}

declare target("dx.CBuffer", %Members) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Membersst(i32, i32, i32, i32, ptr)

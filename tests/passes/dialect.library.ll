; What clang makes of dxtab's hlsl.h: a multisampled texture of signed integers with 4 samples, and
; two instances of one rule. A structured buffer of nested arrays means what it says.
target triple = "dxil-pc-shadermodel6.6-library"

%struct.Holder = type { target("dx.Texture", [4 x [1 x [2 x [5 x i32]]]], 0, 0, 0, 2) }

define i32 @size(ptr %holder, target("dx.RawBuffer", [4 x [1 x [2 x [5 x i32]]]], 0, 0) %buffer) {
  %copy = load %struct.Holder, ptr %holder
  %texture = extractvalue %struct.Holder %copy, 0
  %size = call <2 x i32> @_ZN7__dxtab37llvm__dx__resource__getdimensions__xyIDv2_jJEEET_DpT0_(target("dx.Texture", [4 x [1 x [2 x [5 x i32]]]], 0, 0, 0, 2) %texture)
  %any = call i1 @_ZN7__dxtab13llvm__dx__anyIbJDv2_jEEET_DpT0_(<2 x i32> %size)
  %again = call i1 @_ZN7__dxtab13llvm__dx__anyIbJbEEET_DpT0_(i1 %any)
  %result = zext i1 %again to i32
  ret i32 %result
}

declare <2 x i32> @_ZN7__dxtab37llvm__dx__resource__getdimensions__xyIDv2_jJEEET_DpT0_(target("dx.Texture", [4 x [1 x [2 x [5 x i32]]]], 0, 0, 0, 2))
declare i1 @_ZN7__dxtab13llvm__dx__anyIbJDv2_jEEET_DpT0_(<2 x i32>)
declare i1 @_ZN7__dxtab13llvm__dx__anyIbJbEEET_DpT0_(i1)

; No call leads to a patch constant function, but it runs in its hull shader's stage.
target triple = "dxil-pc-shadermodel6.6-library"

define void @main() "hlsl.shader"="hull" {
  ret void
}

define internal void @constants() {
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  ret void
}

declare i32 @dx.op.threadId.i32(i32, i32)

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", null, null, !{i32 3, !1}}
!1 = !{ptr @constants, i32 2, i32 2, i32 1, i32 1, i32 2, float 64.0}

target triple = "dxil-ms-dx"

define void @main() {
  ret void
}

!dx.shaderModel = !{!0}
!dx.entryPoints = !{!1, !1}

!0 = !{!"cs", i32 6, i32 0}
!1 = !{void ()* @main, !"main", null, null, !2}
!2 = !{i32 4, !3}
!3 = !{i32 1, i32 1, i32 1}

; Debug information is dropped.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" !dbg !3 {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
    #dbg_value(i32 %id, !5, !DIExpression(), !6)
  store i32 %id, ptr addrspace(3) %out, !dbg !6
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", file: !1, line: 2, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "id", scope: !3)
!6 = !DILocation(line: 3, column: 5, scope: !3)

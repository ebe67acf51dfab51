; A split vector is described lane by lane. A value that is gone is poison.
target triple = "dxil-pc-shadermodel6.6-library"

define float @f(<2 x float> %v) !dbg !3 {
  %twice = fadd <2 x float> %v, %v, !dbg !4
    #dbg_value(<2 x float> %twice, !5, !DIExpression(), !4)
    #dbg_value(<2 x float> %twice, !5, !DIExpression(DW_OP_deref), !4)
  %y = extractelement <2 x float> %twice, i32 1, !dbg !4
  %root = call float @llvm.sqrt.f32(float %y), !dbg !4
    #dbg_value(float %root, !5, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !4)
  ret float %root, !dbg !4
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "wave.hlsl", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, column: 12, scope: !3)
!5 = !DILocalVariable(name: "twice", scope: !3, type: !6)
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "float2", baseType: !7)
!7 = !DIBasicType(name: "pair", size: 64, encoding: DW_ATE_float)

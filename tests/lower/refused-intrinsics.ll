; One run reports every call, once, with its function and its place in the shader.
target triple = "dxil-pc-shadermodel6.2-library"

define <2 x double> @f(<2 x double> %x, i32 %n) !dbg !3 {
  %sine = call <2 x double> @llvm.sin.v2f64(<2 x double> %x), !dbg !4
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  %dot = call i32 @llvm.dx.dot4add.i8packed(i32 %n, i32 %n, i32 %n)
  ret <2 x double> %sine
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "wave.hlsl", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, column: 12, scope: !3)

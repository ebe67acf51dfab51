; Only the debug record still mentions %Wrapper, whose definition must stay for it.
target triple = "dxil-pc-shadermodel6.6-library"

%Wrapper = type { i32 }

define i32 @f(ptr %p) !dbg !3 {
  %whole = load %Wrapper, ptr %p
    #dbg_value(%Wrapper %whole, !4, !DIExpression(), !5)
  %x = extractvalue %Wrapper %whole, 0
  %y = add i32 %x, 1
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "whole", scope: !3)
!5 = !DILocation(line: 1, scope: !3)

; What LLVM reads but does not write.
@late = external global %later /* a type before its definition */
@hex = global [2 x i16] [i16 u0xFFFE, i16 65535]
  %later = type { i8*, half }

define half @loose(half, i32 noundef) nounwind #7 !dbg !3 {
  fadd half %0, 1.5
  %9 = call half @llvm.sin(half %3)
  call float @llvm.sin(float 0x3FF0000000000000)
  call void @llvm.dbg.value(metadata half %9, metadata !4, metadata !DIExpression()), !dbg !DILocation(line: 1, scope: !3)
  call void @takes_nothing(i32 %1)
  br label %"quoted"
quoted: ret half %9, !note !{!{i32 1}}
}

declare void @takes_nothing()
declare void @llvm.dbg.value(metadata, metadata, metadata)

attributes #7 = { noinline }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "loose", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !{!"nothing uses this"}

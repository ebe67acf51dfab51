; A helper that takes a pointer is inlined, with its debug locations, and its by-value copy is kept
; apart. One that takes numbers stays a function, and one that nothing calls goes.
target triple = "dxil-pc-shadermodel6.0-library"

define internal i32 @bump(ptr byval([2 x i32]) %pair, i1 %c) !dbg !4 {
entry:
  %old = load i32, ptr %pair, !dbg !6
  br i1 %c, label %change, label %keep, !dbg !6
change:
  %new = call i32 @twice(i32 %old), !dbg !6
  store i32 %new, ptr %pair, !dbg !6
  ret i32 %new, !dbg !6
keep:
  ret i32 0, !dbg !6
}

define internal i32 @twice(i32 %x) {
  %v = shl i32 %x, 1
  ret i32 %v
}

define hidden void @forgotten(target("dx.RawBuffer", float, 1, 0) %h) {
  ret void
}

define i32 @caller(i32 %x, i1 %c) !dbg !5 {
  %pair = alloca [2 x i32]
  store i32 %x, ptr %pair
  %bumped = call i32 @bump(ptr byval([2 x i32]) %pair, i1 %c), !dbg !7
  %kept = load i32, ptr %pair
  %v = add i32 %bumped, %kept
  ret i32 %v
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "bump.hlsl", directory: "")
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "bump", file: !2, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!5 = distinct !DISubprogram(name: "caller", file: !2, line: 8, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!6 = !DILocation(line: 2, scope: !4)
!7 = !DILocation(line: 9, scope: !5)


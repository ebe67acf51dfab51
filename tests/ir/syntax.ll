source_filename = "a \22quoted\22 name.c"
target datalayout = "e-p:64:64-p3:32:32-i64:64-n32:64-A5"
target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, float }
%"packed::row" = type <{ i8, [2 x %pair] }>
%hidden = type opaque

$shared = comdat any
module asm "nop"

@bytes = private unnamed_addr constant [5 x i8] c"a\\\22\0A\00", align 1
@row = internal global %"packed::row" <{ i8 -1, [2 x %pair] [%pair { i32 1, float 5.000000e-01 }, %pair zeroinitializer] }>
@floats = constant { half, bfloat, float, float, double, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x3FB99999A0000000, float 0x7FF4000020000000, double -0.000000e+00, fp128 0xL00000000000000003FFF000000000000 }
@lds = hidden addrspace(3) externally_initialized global <4 x i32> splat (i32 7), section "lds", align 16
@wide = weak_odr dso_local global i128 -170141183460469231731687303715884105728, comdat($shared)
@outside = external thread_local(initialexec) global %hidden
@inner = global ptr getelementptr inbounds nuw (i8, ptr @bytes, i64 2), !note !0
@0 = global i64 add (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @lds to ptr) to i64), i64 1)
@"two words" = global { ptr, {} } { ptr null, {} undef }
@other = alias i8, ptr @bytes
@second = internal alias i8, getelementptr (i8, ptr @bytes, i64 1)

define linkonce_odr protected fastcc noundef i32 @shared(ptr byval(%pair) align 4 %in, i32 range(i32 0, 9) %0) local_unnamed_addr #0 section "text" comdat($shared) align 16 {
  %2 = add nuw nsw i32 %0, 1
  %"a b" = udiv exact i32 %2, 2
  %3 = or disjoint i32 %"a b", 4
  %4 = icmp samesign ult i32 %3, 7
  switch i32 %3, label %5 [
    i32 0, label %loop
    i32 -1, label %end
  ]

5:
  br i1 %4, label %loop, label %end, !prof !1

loop:
  %i = phi i32 [ 0, %1 ], [ 1, %5 ], [ %next, %loop ]
  %next = shl i32 %i, 1
  br label %loop, !llvm.loop !2

end:
  ret i32 %3
}

define amdgpu_kernel void @memory(ptr %p, i32 %n, <2 x ptr> %ps) {
entry:
  %slot = alloca %pair, i32 %n, align 8, addrspace(5)
  %field = getelementptr inbounds %pair, ptr addrspace(5) %slot, i32 0, i32 1
  %many = getelementptr nusw i32, <2 x ptr> %ps, i64 1
  store volatile float 1.000000e+00, ptr addrspace(5) %field, align 4
  %a = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store atomic i32 %a, ptr %p release, align 4
  %b = atomicrmw volatile umax ptr %p, i32 %a syncscope("workgroup") monotonic, align 4
  %c = cmpxchg weak ptr %p, i32 %a, i32 %b acq_rel monotonic, align 4
  fence syncscope("agent") seq_cst
  %d = va_arg ptr %p, i32
  unreachable
}

define <2 x float> @values(<2 x float> %v, { i32, [2 x float] } %s, ptr %callee) #1 {
entry:
  %a = fneg nnan <2 x float> %v
  %b = fdiv fast <2 x float> %a, <float 1.000000e+00, float poison>
  %c = fcmp ninf uno <2 x float> %a, %b
  %d = select nsz <2 x i1> %c, <2 x float> %a, <2 x float> %b
  %e = shufflevector <2 x float> %d, <2 x float> undef, <3 x i32> <i32 1, i32 poison, i32 2>
  %f = extractelement <3 x float> %e, i64 0
  %g = insertvalue { i32, [2 x float] } %s, float %f, 1, 0
  %h = extractvalue { i32, [2 x float] } %g, 0
  %i = uitofp nneg i32 %h to float
  %j = freeze float %i
  %k = insertelement <2 x float> %d, float %j, i32 %h
  %t = call token @llvm.experimental.convergence.entry()
  %l = tail call i32 (ptr, ...) @printf(ptr noundef nonnull @bytes, i32 signext %h) #1 [ "convergencectrl"(token %t) ]
  %m = call i32 asm sideeffect "mov $0, $1", "=v,v"(i32 %l)
  notail call void %callee(target("my.Buffer", <4 x float>, 1, 0) poison)
  ret <2 x float> %k
}

define void @debug(i32 %x, ptr %p) !dbg !3 {
entry:
    #dbg_value(i32 %x, !4, !DIExpression(), !5)
    #dbg_value(!DIArgList(i32 %x, i32 2), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !5)
    #dbg_label(!6, !5)
  ret void, !dbg !5
}

declare i32 @printf(ptr readonly captures(none), ...) #1
declare token @llvm.experimental.convergence.entry()

attributes #0 = { alignstack=8 memory(read, argmem: readwrite) nounwind "bare" "key"="value" }
attributes #1 = { convergent }

!llvm.module.flags = !{!7}
!llvm.dbg.cu = !{!8}

!0 = !{!"text", null, ptr @bytes, i1 true}
!1 = !{!"branch_weights", i32 1, i32 9}
!2 = distinct !{!2}
!3 = distinct !DISubprogram(name: "debug", scope: !9, file: !9, line: 1, type: !10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition, unit: !8)
!4 = !DILocalVariable(name: "x, (y)", scope: !3, file: !9, line: 1, type: !11)
!5 = !DILocation(line: 2, column: 3, scope: !3)
!6 = !DILabel(scope: !3, name: "top", file: !9, line: 2)
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = distinct !DICompileUnit(language: DW_LANG_C11, file: !9, emissionKind: FullDebug)
!9 = !DIFile(filename: "a.c", directory: "C:\\src")
!10 = !DISubroutineType(types: !12)
!11 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!12 = !{}

; Long and variable copies become loops, and a stepping pointer becomes an index.
target triple = "dxil-pc-shadermodel6.0-library"

@row = internal addrspace(3) global [100 x float] undef

define void @clear() {
  call void @llvm.memset.p3.i32(ptr addrspace(3) @row, i8 0, i32 400, i1 false)
  ret void
}

; The ends may overlap, so the direction is chosen as it runs.
define void @shift(i32 %by, i32 %count) {
  %to = getelementptr float, ptr addrspace(3) @row, i32 %by
  %from = getelementptr float, ptr addrspace(3) @row, i32 50
  %bytes = shl i32 %count, 2
  call void @llvm.memmove.p3.p3.i32(ptr addrspace(3) %to, ptr addrspace(3) %from, i32 %bytes, i1 false)
  ret void
}

define void @every_other() {
entry:
  %end = getelementptr float, ptr addrspace(3) @row, i32 100
  br label %loop
loop:
  %p = phi ptr addrspace(3) [ @row, %entry ], [ %next, %loop ]
  store float 1.0, ptr addrspace(3) %p
  %next = getelementptr i8, ptr addrspace(3) %p, i32 8
  %done = icmp eq ptr addrspace(3) %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

declare void @llvm.memset.p3.i32(ptr addrspace(3), i8, i32, i1)
declare void @llvm.memmove.p3.p3.i32(ptr addrspace(3), ptr addrspace(3), i32, i1)

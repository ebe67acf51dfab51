; The word at a variable index may be a narrow field, or either half of the 64-bit one.
; f(0, 9) = 1129
; f(1, 9) = 1118
; f(2, 9) = 1039
; f(3, 9) = 930
; f(4, 9) = 1130
target triple = "dxil-pc-shadermodel6.6-compute"

%Bin = type <{ i32, i64, [2 x i32] }>

@bins = internal addrspace(3) global [2 x %Bin] undef

define i32 @f(i32 %index, i32 %value) {
  %bin = getelementptr %Bin, ptr addrspace(3) @bins, i32 1
  %total = getelementptr %Bin, ptr addrspace(3) %bin, i32 0, i32 1
  %count = getelementptr %Bin, ptr addrspace(3) %bin, i32 0, i32 2
  store i32 10, ptr addrspace(3) %bin
  store i64 429496729621, ptr addrspace(3) %total, align 1
  store i32 209, ptr addrspace(3) %count
  %word = getelementptr i32, ptr addrspace(3) %bin, i32 %index
  store i32 %value, ptr addrspace(3) %word
  %old = atomicrmw add ptr addrspace(3) %total, i64 4294967297 monotonic
  %old_count = atomicrmw add ptr addrspace(3) %count, i32 1 monotonic

  %first = load i32, ptr addrspace(3) %bin
  %wide = load i64, ptr addrspace(3) %total, align 1
  %low = trunc i64 %wide to i32
  %high_place = getelementptr i8, ptr addrspace(3) %total, i32 4
  %high = load i32, ptr addrspace(3) %high_place
  %last = load i32, ptr addrspace(3) %count
  %a = add i32 %first, %low
  %b = add i32 %a, %high
  %c = add i32 %b, %last
  %result = add i32 %c, 787
  ret i32 %result
}

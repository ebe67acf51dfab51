; An index may reach the end of its array, or a neighbour of that, and be stepped back from.
; f(4, 4294967295) = 13
; f(1, 4294967295) = 10
; f(5, 0) = 15
; f(4294967295, 2) = 11
target triple = "dxil-pc-shadermodel6.6-compute"

%Record = type { i32, [4 x i8], [4 x i8] }

@record = internal global %Record { i32 7, [4 x i8] c"\0A\0B\0C\0D", [4 x i8] c"\0E\0F\10\11" }

define i32 @f(i32 %index, i32 %step) {
  %place = getelementptr inbounds %Record, ptr @record, i32 0, i32 1, i32 %index
  %stepped = getelementptr inbounds i8, ptr %place, i32 %step
  %byte = load i8, ptr %stepped
  %before = getelementptr inbounds i8, ptr %place, i32 -1
  %other = load i8, ptr %before
  %is_back = icmp eq i32 %step, -1
  %chosen = select i1 %is_back, i8 %other, i8 %byte
  %result = zext i8 %chosen to i32
  ret i32 %result
}

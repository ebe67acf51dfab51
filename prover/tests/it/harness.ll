@stdin = external global ptr
@stdout = external global ptr
declare i64 @fread(ptr, i64, i64, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @fflush(ptr)

define i64 @input() {
  %slot = alloca i64
  %file = load ptr, ptr @stdin
  call i64 @fread(ptr %slot, i64 8, i64 1, ptr %file)
  %word = load i64, ptr %slot
  ret i64 %word
}

define void @output(i64 %word) {
  %slot = alloca i64
  store i64 %word, ptr %slot
  %file = load ptr, ptr @stdout
  call i64 @fwrite(ptr %slot, i64 8, i64 1, ptr %file)
  ret void
}

define void @repeat(ptr %case, i32 %count) {
entry:
  br label %loop
loop:
  %done = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void %case()
  %next = add i32 %done, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %end
end:
  ret void
}

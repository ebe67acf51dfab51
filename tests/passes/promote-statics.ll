; @state starts as { 5, 2.0 }, so the calls get 5 and then 6. @table has a variable index, and
; @exported can be changed from outside, so those two stay in memory.
target triple = "dxil-pc-shadermodel6.6-compute"

@state = internal global { i32, float } { i32 5, float 2.0 }
@table = internal global [2 x i32] [i32 1, i32 2]
@exported = global i32 3

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %old = load i32, ptr @state
  call void @use(i32 %old)
  %next = add i32 %old, 1
  store i32 %next, ptr @state
  %new = load i32, ptr @state
  call void @use(i32 %new)
  %i = load i32, ptr @exported
  %place = getelementptr i32, ptr @table, i32 %i
  %item = load i32, ptr %place
  call void @use(i32 %item)
  ret void
}

declare void @use(i32)

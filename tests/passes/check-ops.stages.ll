; The stages pass changes no code. It shows here: @helper runs in the stage of each entry point
; that reaches it, and a vertex shader has no thread id. Only @compute reaches @other.
target triple = "dxil-pc-shadermodel6.6-library"

define void @compute() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  call void @helper()
  call void @other()
  ret void
}

define void @vertex() "hlsl.shader"="vertex" {
  call void @helper()
  ret void
}

define internal void @helper() {
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  ret void
}

define internal void @other() {
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 1)
  ret void
}

declare i32 @dx.op.threadId.i32(i32, i32)

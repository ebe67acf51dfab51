; A function is only declared.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  call void @log_thread(i32 %id)
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

declare void @log_thread(i32)

; A function calls itself.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  call void @descend(i32 %id)
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

define internal void @descend(i32 %depth) {
  %done = icmp eq i32 %depth, 0
  br i1 %done, label %stop, label %deeper
deeper:
  %less = sub i32 %depth, 1
  call void @descend(i32 %less)
  br label %stop
stop:
  ret void
}

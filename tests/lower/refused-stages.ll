; In a library, only what an entry point reaches is judged, by the stage of that entry.
target triple = "dxil-pc-shadermodel6.6-library"

define void @unreached(i1 %c) {
  call void @llvm.dx.discard(i1 %c)
  ret void
}

define void @shared(i1 %c) {
  call void @llvm.dx.discard(i1 %c)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  ret void
}

define void @pixel() "hlsl.shader"="pixel" {
  call void @shared(i1 true)
  ret void
}

define void @compute() "hlsl.shader"="compute" {
  call void @shared(i1 false)
  ret void
}

; The alloca moves to the entry block and loses its count. The marker goes.
target triple = "dxil-pc-shadermodel6.6-library"

define void @f(i1 %c) {
entry:
  br i1 %c, label %body, label %done
body:
  %pair = alloca i32, i32 2
  call void @llvm.lifetime.start.p0(ptr %pair)
  store i32 1, ptr %pair
  br label %done
done:
  ret void
}

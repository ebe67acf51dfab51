; One function for each step: promotion, a merge of pointers, and a copy.
target triple = "dxil-pc-shadermodel6.6-library"

@a = global { i32, float } zeroinitializer
@b = global { i32, float } zeroinitializer

define void @promote() {
  %slot = alloca ptr
  store ptr @a, ptr %slot
  %pointer = load ptr, ptr %slot
  store i32 1, ptr %pointer
  ret void
}

define void @merge(i1 %c) {
  %pointer = select i1 %c, ptr @a, ptr @b
  store i32 7, ptr %pointer
  ret void
}

define void @copy() {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 @a, ptr align 4 @b, i32 8, i1 false)
  ret void
}

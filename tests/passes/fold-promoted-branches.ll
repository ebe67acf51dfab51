; The condition is constant only once its variable is a value.
target triple = "dxil-pc-shadermodel6.6-library"

define void @f(ptr %p) {
entry:
  %enabled = alloca i32
  store i32 0, ptr %enabled
  %value = load i32, ptr %enabled
  %on = icmp ne i32 %value, 0
  br i1 %on, label %write, label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

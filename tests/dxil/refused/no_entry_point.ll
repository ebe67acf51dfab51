; No function is marked as a shader.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() {
  ret void
}

; The list keeps nothing alive.
target triple = "dxil-pc-shadermodel6.6-library"

@unused = internal global i32 0
@llvm.compiler.used = appending global [1 x ptr] [ptr @unused], section "llvm.metadata"

; Accesses that differ from what an object was declared as.
target triple = "dxil-pc-shadermodel6.2-library"

@words = internal addrspace(3) global [4 x float] undef
@text = internal constant [3 x i8] c"a\FFc"
@flag = internal global i1 true
@mixed = internal constant [2 x { i32, float, double }] [{ i32, float, double } { i32 1, float 1.0, double 1.0 }, { i32, float, double } zeroinitializer]

; Other threads may own the rest of the word, so a byte is stored with atomics.
define void @shared_byte(i32 %i, i32 %v) {
  %byte = trunc i32 %v to i8
  %p = getelementptr i8, ptr addrspace(3) @words, i32 %i
  store i8 %byte, ptr addrspace(3) %p
  ret void
}

define i32 @character(i32 %i) {
  %p = getelementptr i8, ptr @text, i32 %i
  %byte = load i8, ptr %p
  %v = sext i8 %byte to i32
  ret i32 %v
}

define i1 @take_flag() {
  %v = load i1, ptr @flag
  store i1 false, ptr @flag
  ret i1 %v
}

; A struct of several types is an array of words.
define double @fields(i32 %i) {
  %p = getelementptr { i32, float, double }, ptr @mixed, i32 %i, i32 1
  %small = load float, ptr %p
  %q = getelementptr i8, ptr %p, i32 4
  %large = load double, ptr %q
  %wide = fpext float %small to double
  %v = fadd double %wide, %large
  ret double %v
}

; What a parameter points at keeps its layout, padding included.
define void @through_parameter(ptr %vectors, i32 %i, <3 x float> %v) {
  %p = getelementptr <3 x float>, ptr %vectors, i32 %i
  store <3 x float> %v, ptr %p
  ret void
}


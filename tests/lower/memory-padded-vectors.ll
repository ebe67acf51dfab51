; In LLVM 21 a 3-vector takes 16 bytes. Groupshared ones are packed to 12, whatever the GEP.
target triple = "dxil-pc-shadermodel6.0-library"

@tile = addrspace(3) global [4 x <3 x float>] undef, align 16
@axes = constant [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 5, i32 6>]

; Byte 40 is lane 2 of vector 2: element 8.
define float @fixed() {
  %v = load float, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 40)
  ret float %v
}

; Element 3 * i + 1.
define void @lane_of_vector(i32 %i, float %v) {
  %bytes = shl nuw i32 %i, 4
  %vector = getelementptr i8, ptr addrspace(3) @tile, i32 %bytes
  %p = getelementptr i8, ptr addrspace(3) %vector, i32 4
  store float %v, ptr addrspace(3) %p
  ret void
}

; Element 3 * (i / 4) + i % 4, unless that is padding.
define void @any_word(i32 %i, float %v) {
  %p = getelementptr float, ptr addrspace(3) @tile, i32 %i
  store float %v, ptr addrspace(3) %p
  ret void
}


; Each lane gets its own instruction with the same flags, and unused lanes cost nothing.
target triple = "dxil-pc-shadermodel6.6-library"

define <2 x float> @lanes(<3 x float> %a, <3 x i32> %n, i1 %flip) {
  %f = sitofp <3 x i32> %n to <3 x float>
  %sum = fadd nnan <3 x float> %a, %f
  %negated = fneg nsz <3 x float> %sum
  %less = fcmp olt <3 x float> %sum, splat (float 1.0)
  %by_lane = select <3 x i1> %less, <3 x float> %sum, <3 x float> %negated
  %as_one = select i1 %flip, <3 x float> %by_lane, <3 x float> zeroinitializer
  %zx = shufflevector <3 x float> %as_one, <3 x float> poison, <2 x i32> <i32 2, i32 0>
  ret <2 x float> %zx
}

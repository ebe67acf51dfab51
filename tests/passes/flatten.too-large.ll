; Each variable is within the limit, but together they are not.
target triple = "dxil-pc-shadermodel6.6-library"

%Large = type { i32, [4000000 x i32] }

@a = global %Large { i32 1, [4000000 x i32] zeroinitializer }
@b = global %Large { i32 2, [4000000 x i32] zeroinitializer }
@c = global %Large { i32 3, [4000000 x i32] zeroinitializer }
@d = global %Large { i32 4, [4000000 x i32] zeroinitializer }
@e = global %Large { i32 5, [4000000 x i32] zeroinitializer }

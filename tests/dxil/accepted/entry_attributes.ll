; A wave size, a denormal mode, module flags and a root signature.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,64" "hlsl.wavesize"="32,0,0" "denormal-fp-math-f32"="preserve-sign,preserve-sign" noinline optnone {
  ret void
}

!llvm.module.flags = !{!0}
!dx.rootsignatures = !{!1}
!0 = !{i32 1, !"dx.allresourcesbound", i32 1}
!1 = !{ptr @main, !2, i32 2}
!2 = !{}

; Each attribute that cannot be read is an error at its function.
target triple = "dxil-pc-shadermodel6.6-library"

define void @fine() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" {
  ret void
}

define void @no_stage() "hlsl.shader"="fragment" {
  ret void
}

define void @two_counts() "hlsl.shader"="compute" "hlsl.numthreads"="8,8" {
  ret void
}

define void @wave_size() "hlsl.shader"="compute" "hlsl.wavesize"="wide" {
  ret void
}

; Only the first call is of the C library.
target triple = "dxil-pc-shadermodel6.6-library"

define float @twice(float %x) {
  %library = call float @cosf(float %x)
  %own = call float @cosf(float %library) nobuiltin
  ret float %own
}

declare float @cosf(float)

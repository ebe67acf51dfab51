; Nothing reaches @helper or the variable that it reads, so both go. The export stays.
target triple = "dxil-pc-shadermodel6.6-library"

@scale = internal global float 2.0

define internal float @helper() {
  %scale = load float, ptr @scale
  ret float %scale
}

define float @exported(float %x) {
  ret float %x
}

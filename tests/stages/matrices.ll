; A library's functions take and return a struct by value.
target triple = "dxil-pc-shadermodel6.3-library"

%Matrix = type { [2 x <2 x float>] }

define %Matrix @swap_rows(%Matrix %matrix) {
  %top = extractvalue %Matrix %matrix, 0, 0
  %bottom = extractvalue %Matrix %matrix, 0, 1
  %half = insertvalue %Matrix poison, <2 x float> %bottom, 0, 0
  %swapped = insertvalue %Matrix %half, <2 x float> %top, 0, 1
  ret %Matrix %swapped
}

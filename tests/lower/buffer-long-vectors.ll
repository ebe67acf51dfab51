; From 6.9 one op moves a vector of more than four lanes. A byte address has no second coordinate.
target triple = "dxil-pc-shadermodel6.9-library"

define i1 @move(i32 %from, i32 %to) {
  %h = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %pair = call { <8 x float>, i1 } @llvm.dx.resource.load.rawbuffer.v8f32(target("dx.RawBuffer", i8, 1, 0) %h, i32 %from, i32 poison)
  %v = extractvalue { <8 x float>, i1 } %pair, 0
  call void @llvm.dx.resource.store.rawbuffer.v8f32(target("dx.RawBuffer", i8, 1, 0) %h, i32 %to, i32 poison, <8 x float> %v)
  %is_mapped = extractvalue { <8 x float>, i1 } %pair, 1
  ret i1 %is_mapped
}

declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32, i32, i32, i32, ptr)
declare { <8 x float>, i1 } @llvm.dx.resource.load.rawbuffer.v8f32(target("dx.RawBuffer", i8, 1, 0), i32, i32)
declare void @llvm.dx.resource.store.rawbuffer.v8f32(target("dx.RawBuffer", i8, 1, 0), i32, i32, <8 x float>)

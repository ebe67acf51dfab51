// Ops in the shape that `llvm-tblgen -gen-dxil-operation` reads, all of which a table can say.

include "ops-base.td"

def Sine : DXILOp<13, unary, OverloadTy, [OverloadTy]> {
  let Doc = "Takes the sine of an angle in \"radians\".";
  let overloads = [Overloads<V0, [HalfTy, FloatTy]>];
  let attributes = [Attributes<V0, [ReadNone]>];
  let intrinsics = [IntrinSelect<int_sin>];
}

def OldHandle : DXILOp<57, createHandle, HandleTy, [Int8Ty, Int32Ty, Int32Ty, Int1Ty]> {
  let stages = [Stages<V6, [removed]>, Stages<V0, [all_stages]>];
  let attributes = [Attributes<V0, [ReadOnly]>];
}

def Slope : DXILOp<83, unary, OverloadTy, [OverloadTy]> {
  let Doc = [{Has a doc
of two lines.}];
  let overloads = [Overloads<V0, [HalfTy, FloatTy]>];
  let stages = [Stages<V0, [pixel, library]>, Stages<V6, [pixel, library, compute, mesh]>];
  let attributes = [Attributes<V0, [ReadNone]>];
}

def Reduce : DXILOp<119, waveActiveOp, OverloadTy, [OverloadTy, Int8Ty, Int8Ty]> {
  let overloads = [Overloads<V0, [HalfTy, FloatTy, Int32Ty]>];
  let intrinsics = [
    IntrinSelect<int_dx_wave_reduce_sum, [Index<0>, I8<0>, I8<0>]>,
    IntrinSelect<int_dx_wave_reduce_max, [Index<0>, I8<3>, I8<0>]>,
  ];
}

def RawLoad : DXILOp<139, rawBufferLoad, OverloadTy,
                     [HandleTy, Int32Ty, Int32Ty, Int8Ty, Int32Ty]> {
  let overloads = [
    Overloads<V2, [ResRetHalfTy, ResRetFloatTy]>,
    Overloads<V3, [ResRetHalfTy, ResRetFloatTy, ResRetInt64Ty]>,
  ];
  let stages = [Stages<V2, [all_stages]>];
  let attributes = [Attributes<V2, [ReadOnly]>];
}

def Halt : DXILOp<900, halt, VoidTy, []> {
  let stages = [Stages<V6, [anyhit]>];
  let attributes = [Attributes<V6, [NoReturn, NoDuplicate]>];
}

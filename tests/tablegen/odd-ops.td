// What TableGen accepts and an ordinary entry cannot say: newer lists, oddities and mistakes.

include "ops-base.td"

def V11 : Version<11>;
def W0 : Version<0, 2>;
def tile : DXILShaderStage;
def Convergent : DXILAttribute;
def IsBarrier : DXILAttribute;
def Fouri32s : DXILOpParamType;
def TensorTy : DXILOpParamType;
def IntrinArgSelect_I16 : IntrinArgSelectType;

class Op<int number, DXILOpParamType out = VoidTy, list<DXILOpParamType> operands = []>
    : DXILOp<number, !cast<DXILOpClass>("class" # number), out, operands>;
foreach number = 1000...1024 in def "class" # number : DXILOpClass;

defvar T = OverloadTy;
defvar Floats = [Overloads<V0, [HalfTy, FloatTy]>];

def NewTypes : Op<1000, Fouri32s, [TensorTy, ResRetFloatTy]>;
let stages = [Stages<V0, [tile, pixel]>] in def NewStage : Op<1001>;
let stages = [Stages<V0, [tile]>] in def OnlyNewStage : Op<1002>;
let stages = [Stages<V11, [all_stages]>, Stages<W0, [removed]>],
    overloads = [Overloads<V11, [FloatTy]>], attributes = [Attributes<V11, [ReadNone]>] in
  def NewVersion : Op<1003, T, [T]>;
let attributes = [Attributes<V0, [Convergent]>] in def NewAttribute : Op<1004>;
let attributes = [Attributes<V0, [IsBarrier, NoDuplicate]>] in def UnknownAttribute : Op<1005>;
let attributes = [Attributes<V6, [ReadNone]>, Attributes<V0, [ReadOnly]>] in
  def ChangingAttributes : Op<1006, Int32Ty>;
let attributes = [Attributes<V0, [ReadNone, ReadNone]>], stages = [Stages<V6, [all_stages]>] in
  def EarlyAttributes : Op<1007, Int32Ty>;
let attributes = [Attributes<V0, []>] in def EmptyAttributes : Op<1008>;
let attributes = [Attributes<V0, [ReadNone, ReadOnly]>] in def TwoEffects : Op<1009, Int32Ty>;
def NoOverloads : Op<1010, Int1Ty, [T]>;
let overloads = Floats in def UnusedOverloads : Op<1011>;
let overloads = [Overloads<V3, [FloatTy]>] in def LateOverloads : Op<1012, T, [Int32Ty, T]>;
let overloads = Floats, stages = [Stages<V6, [all_stages]>] in def EarlyOverloads : Op<1013, T>;
let overloads = [Overloads<V0, [HalfTy, FloatTy]>, Overloads<V6, [FloatTy, DoubleTy]>],
    stages = [Stages<V0, [pixel, vertex]>, Stages<V2, [pixel, hull]>] in
  def ComesAndGoes : Op<1014, T, [T]>;
let stages = [Stages<V0, [pixel]>, Stages<V2, [removed]>, Stages<V6, [pixel]>] in
  def ComesBack : Op<1015>;
let stages = [Stages<V0, [pixel, removed]>] in def HalfRemoved : Op<1016>;
let stages = [Stages<V0, [removed]>] in def Never : Op<1017>;
def VoidOperand : Op<1018, VoidTy, [VoidTy, Int32Ty]>;
let overloads = Floats, intrinsics = [
  IntrinSelect<int_dx_swap, [Index<1>, Index<0>]>, IntrinSelect<int_pow>
] in def Swapped : Op<1019, T, [T, T]>;
let intrinsics = [IntrinSelect<int_dx_spin, [I8<-1>, Selector<IntrinArgSelect_I16, 7>]>] in
  def NewSelector : Op<1020, VoidTy, [Int8Ty, Int16Ty]>;
let intrinsics = [IntrinSelect<int_dx_wave_reduce_sum, [I8<300>]>] in
  def WrongConstant : Op<1021, VoidTy, [Int32Ty]>;
let overloads = [Overloads<V0, [Int32Ty]>], intrinsics = [IntrinSelect<int_sin>] in
  def WrongIntrinsic : Op<1022, T, [T, T, T]>;
let overloads = [Overloads<V0, [FloatTy]>, Overloads<V0, [HalfTy]>] in
  def TwoRows : Op<1023, T, [T]>;

let overloads = Floats in {
  def OneOperand : DXILOp<2000, unary, T, [T]>;
  def TwoOperands : DXILOp<2001, unary, T, [T, T]>;
}

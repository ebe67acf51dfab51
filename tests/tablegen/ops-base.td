// The classes and lists that `llvm-tblgen -gen-dxil-operation` looks for.

class Version<int minor, int major = 1> { int Major = major; int Minor = minor; }
foreach minor = [0, 2, 3, 6, 10] in def V#minor : Version<minor>;

class DXILOpParamType { int isOverload = 0; }
foreach name = ["Void", "Int1", "Int8", "Int16", "Int32", "Int64", "Half", "Float", "Double",
                "Handle", "ResRetHalf", "ResRetFloat", "ResRetInt64"] in
  def name#Ty : DXILOpParamType;
let isOverload = 1 in def OverloadTy : DXILOpParamType;

class DXILOpClass;
foreach name = ["unary", "createHandle", "waveActiveOp", "rawBufferLoad", "halt", "dot10", "dot2"]
  in def ""#name : DXILOpClass;

class DXILShaderStage;
foreach name = ["all_stages", "removed", "pixel", "vertex", "geometry", "hull", "domain", "compute",
                "library", "raygeneration", "intersection", "anyhit", "closesthit", "miss",
                "callable", "mesh", "amplification", "node"] in
  def ""#name : DXILShaderStage;

class DXILAttribute;
foreach name = ["ReadNone", "ReadOnly", "NoDuplicate", "NoReturn"] in def ""#name : DXILAttribute;

class Overloads<Version since, list<DXILOpParamType> all> {
  Version dxil_version = since;
  list<DXILOpParamType> overload_types = all;
}
class Stages<Version since, list<DXILShaderStage> all> {
  Version dxil_version = since;
  list<DXILShaderStage> shader_stages = all;
}
class Attributes<Version since, list<DXILAttribute> all> {
  Version dxil_version = since;
  list<DXILAttribute> fn_attrs = all;
}

class Intrinsic;
foreach name = ["sin", "pow", "dx_wave_reduce_sum", "dx_wave_reduce_max", "dx_swap", "dx_spin"] in
  def int_#name : Intrinsic;

class IntrinArgSelectType;
foreach name = ["Index", "I8", "I32"] in def IntrinArgSelect_#name : IntrinArgSelectType;
class Selector<IntrinArgSelectType kind, int n> { IntrinArgSelectType type = kind; int value = n; }
class Index<int n> : Selector<IntrinArgSelect_Index, n>;
class I8<int n> : Selector<IntrinArgSelect_I8, n>;
class I32<int n> : Selector<IntrinArgSelect_I32, n>;
class IntrinSelect<Intrinsic source, list<Selector> operands = []> {
  Intrinsic intrinsic = source;
  list<Selector> arg_selects = operands;
}

class DXILOp<int number, DXILOpClass group, DXILOpParamType out, list<DXILOpParamType> operands> {
  string Doc = "";
  int OpCode = number;
  DXILOpClass OpClass = group;
  DXILOpParamType result = out;
  list<DXILOpParamType> arguments = operands;
  list<Overloads> overloads = [];
  list<Stages> stages = [Stages<V0, [all_stages]>];
  list<Attributes> attributes = [];
  list<IntrinSelect> intrinsics = [];
}

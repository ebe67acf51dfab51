// Records with the classes and fields that `dxtab import` reads in clang's HLSLIntrinsics.td.

class HLSLArgType;
class HLSLType<string name> : HLSLArgType { string Name = name; }
class VaryingShape<HLSLType element> : HLSLArgType { HLSLType ElementType = element; }
class VectorType<HLSLType element, int size> : HLSLArgType {
  HLSLType ElementType = element;
  int Size = size;
}
def Varying : HLSLArgType;
def VaryingElemType : HLSLArgType;
def Bool : HLSLType<"bool">;
def Float : HLSLType<"float">;
def Uint : HLSLType<"uint">;

class Size<int rows, int columns> { int Rows = rows; int Cols = columns; }
class Model<int major, int minor> { int Major = major; int Minor = minor; }
class HLSLBuiltin<string name> { string Name = name; }

def blend : HLSLBuiltin<"blend"> {
  string Doc = "Blends.";
  string Builtin = "__builtin_blend";
  list<HLSLArgType> Args = [Varying, VaryingElemType, VectorType<Uint, 4>];
  list<string> ParamNames = ["left"];
  HLSLArgType ReturnType = VaryingShape<Bool>;
  list<HLSLType> VaryingTypes = [Float];
  bit VaryingScalar = 1;
  list<int> VaryingVecSizes = [3];
  list<Size> VaryingMatDims = [Size<2, 3>];
  Model Availability = Model<6, 4>;
  bit IsConvergent = 1;
}

def blend_nothing : HLSLBuiltin<"blend"> {
  string DetailFunc = "rest";
  Model Availability = Model<0, 0>;
  bit IsConstexpr = 1;
}

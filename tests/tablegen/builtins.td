// Every kind of builtin that `clang-tblgen -gen-clang-builtins` reads.

class Attribute<string letters> { string Mangling = letters; }
class IndexedAttribute<string letters, int n> : Attribute<letters> { int Index = n; }
class MultiIndexAttribute<string letters, list<int> all> : Attribute<letters> {
  list<int> Indices = all;
}
def NoThrow : Attribute<"n">;
def Const : Attribute<"c">;
def Pure : Attribute<"U">;
def Speedy : Attribute<"q">;
class PrintfFormat<int n> : IndexedAttribute<"p", n>;
class Latency<int n> : IndexedAttribute<"l", n>;
class Callback<list<int> all> : MultiIndexAttribute<"C", all>;
class NonNull<int mode, list<int> all> : MultiIndexAttribute<"N:" # mode # ":", all>;

class NamePrefix<string text> { string Spelling = text; }
def Toy : NamePrefix<"__builtin_toy_">;

class Builtin<list<string> names, string type, list<Attribute> all = []> {
  list<string> Spellings = names;
  string Prototype = type;
  list<Attribute> Attributes = all;
  string Namespace;
  bit RequiresUndef = 0;
  bit EnableOpenCLLong = 0;
  NamePrefix RequiredNamePrefix;
}
class AtomicBuiltin;
class LangBuiltin<string mask> { string Languages = mask; }
class TargetBuiltin<string needs> { string Features = needs; }
class TargetLibBuiltin<string file, string needs> : TargetBuiltin<needs> {
  string Header = file;
  string Languages = "ALL_MS_LANGUAGES";
}
class LibBuiltin<string file, string mask = "ALL_LANGUAGES"> {
  string Header = file;
  string Languages = mask;
  bit AddBuiltinPrefixedAlias = 0;
  bit OnlyBuiltinPrefixedAliasIsConstexpr = 0;
}
class Template<list<string> types, list<string> marks, bit before = 0> {
  list<string> Substitutions = types;
  list<string> Affixes = marks;
  bit AsPrefix = before;
}

def Mix10 : Builtin<["mix10"], "_ExtVector<4, float>(_Vector<16, unsigned char>, _Constant int)">;
def Mix2 : Builtin<["mix2", "blend2"], "__bf16(_Float16, __fp16, ...)", [NoThrow, Const]>;
def Pointers : Builtin<["pointers"],
    "void const address_space<3>*(_Vector<4, int const*>, char* restrict*, int address_space<1>&)">;
def Names : Builtin<["names"],
    "FILE*(jmp_buf, __builtin_va_list_ref, msuint32_t, __int128_t, _Complex long double, id)">;
def Hinted : Builtin<["hinted"], "void(void)", [Speedy, Latency<12>]>, LangBuiltin<"HLSL_LANG">;
def Wide : Builtin<["wide"], "long long int()">, TargetBuiltin<"(sm_80|sm_90),ptx70">;
def Scan : Builtin<["_Scan"], "int(int)">, TargetLibBuiltin<"intrin.h", "bmi">;

let RequiresUndef = 1 in def Swap : Builtin<["__atomic_swap"], "void(...)">, AtomicBuiltin;

let AddBuiltinPrefixedAlias = 1 in {
  def Print : Builtin<["print"], "int(char const*, ...)",
                      [PrintfFormat<0>, NonNull<0, [0]>, NonNull<1, [0, 1]>]>,
              LibBuiltin<"stdio.h">;
  let OnlyBuiltinPrefixedAliasIsConstexpr = 1 in
    def Root : Builtin<["root", "radix"], "T(T, T const*)", [NoThrow]>, LibBuiltin<"math.h">,
               Template<["float", "double", "long double"], ["f", "", "l"]>;
  let Namespace = "std" in
    def Move : Builtin<["move"], "void&(void&)">, LibBuiltin<"utility", "CXX_LANG">;
}
def Count : Builtin<["count"], "unsigned T(T)">, Template<["int", "long int"], ["", "l"]>;
def CountShort : Builtin<["count"], "int(T)">, Template<["short"], ["s"]>;
def Send : Builtin<["send"], "id(id, SEL, ...)">, LibBuiltin<"objc/objc-auto.h", "OBJC_LANG">;

let RequiredNamePrefix = Toy in {
  let EnableOpenCLLong = 1 in
    def Add : Builtin<["add"], "_Vector<2, long long int>(unsigned long long int, long int)">,
              TargetBuiltin<"toy">;
  def Abs : Builtin<["abs"], "T(T)">, Template<["int", "long int"], ["", "l"], 1>;
}

// Oddities that the generator lets through.
def Spawn : Builtin<["spawn"], "", [Callback<[2, 3]>]>, LibBuiltin<"pthread.h">;
def Twice : Builtin<["twice"], "int()", [NoThrow, NoThrow, Const, Pure]>;
def NoComma : Builtin<["no_comma"], "void(_ExtVector<2, float> float,)">;
def Nameless : Builtin<[], "void()">;

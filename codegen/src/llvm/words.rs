//! The words that `DXIL.td` and the back end's C++ have for what a table also says.

use dxtab_table::model::{Memory, OpFlag, Scalar};

pub const VOID: &str = "VoidTy";
/// Stands for the type that an op is overloaded on.
pub const OVERLOAD: &str = "OverloadTy";
pub const ALL_STAGES: &str = "all_stages";
pub const REMOVED: &str = "removed";
/// The selector that passes on an operand of the intrinsic.
pub const INDEX: &str = "Index";
/// In TableGen's order.
pub const SELECTORS: [&str; 3] = ["I8", "I32", INDEX];
/// In TableGen's order.
pub const ATTRIBUTES: [&str; 4] = ["NoDuplicate", "NoReturn", "ReadNone", "ReadOnly"];

/// Each scalar, with its name in `OpParamType` and in `OverloadKind`.
pub const SCALARS: [(Scalar, &str, &str); 8] = [
    (Scalar::F16, "HalfTy", "HALF"),
    (Scalar::F32, "FloatTy", "FLOAT"),
    (Scalar::F64, "DoubleTy", "DOUBLE"),
    (Scalar::I1, "Int1Ty", "I1"),
    (Scalar::I8, "Int8Ty", "I8"),
    (Scalar::I16, "Int16Ty", "I16"),
    (Scalar::I32, "Int32Ty", "I32"),
    (Scalar::I64, "Int64Ty", "I64"),
];

pub fn type_name(scalar: Scalar) -> Option<&'static str> {
    let &(_, name, _) = SCALARS.iter().find(|&&(known, ..)| known == scalar)?;
    Some(name)
}

pub fn scalar_named(name: &str) -> Option<Scalar> {
    let &(scalar, ..) = SCALARS.iter().find(|&&(_, known, _)| known == name)?;
    Some(scalar)
}

/// The parameter type of a struct, unless `llvm.structs` names another.
pub fn struct_type_name(name: &str) -> String {
    format!("{name}Ty")
}

/// The stages of a back end that lists none of its own, in the order of their bits. They are
/// LLVM 21's for good, since one more would renumber the rest.
pub const STAGES: [&str; 18] = [
    ALL_STAGES,
    "amplification",
    "anyhit",
    "callable",
    "closesthit",
    "compute",
    "domain",
    "geometry",
    "hull",
    "intersection",
    "library",
    "mesh",
    "miss",
    "node",
    "pixel",
    "raygeneration",
    REMOVED,
    "vertex",
];

pub fn is_cpp_keyword(name: &str) -> bool {
    const KEYWORDS: &str = " alignas alignof and and_eq asm auto bitand bitor bool break case catch \
        char char16_t char32_t char8_t class co_await co_return co_yield compl concept const \
        const_cast consteval constexpr constinit continue decltype default delete do double \
        dynamic_cast else enum explicit export extern false float for friend goto if inline int \
        long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected \
        public register reinterpret_cast requires return short signed sizeof static static_assert \
        static_cast struct switch template this thread_local throw true try typedef typeid typename \
        union unsigned using virtual void volatile wchar_t while xor xor_eq ";
    KEYWORDS.contains(&[" ", name, " "].concat())
}

/// What one of LLVM's attributes says in a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Memory(Memory),
    Flag(OpFlag),
}

impl Meaning {
    pub fn of(attribute: &str) -> Option<Self> {
        match attribute {
            "ReadNone" => Some(Self::Memory(Memory::None)),
            "ReadOnly" => Some(Self::Memory(Memory::Read)),
            "ArgMemOnly" => Some(Self::Memory(Memory::Arguments)),
            _ => OpFlag::from_name(&attribute.to_ascii_lowercase()).map(Self::Flag),
        }
    }
}

/// The enumerator in `llvm::Intrinsic` of an intrinsic such as `dx.wave.any`.
pub fn intrinsic_enumerator(name: &str) -> String {
    name.replace('.', "_")
}

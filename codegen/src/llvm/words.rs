//! The words that `DXIL.td` and the back end's C++ have for what a table also says.

use dxtab_table::Stage;
use dxtab_table::model::{Memory, OpFlag, Scalar};

pub(crate) const VOID: &str = "VoidTy";
/// Stands for the type that an op is overloaded on.
pub(crate) const OVERLOAD: &str = "OverloadTy";
pub(crate) const ALL_STAGES: &str = "all_stages";
pub(crate) const REMOVED: &str = "removed";
/// The selector that passes on an operand of the intrinsic.
pub(crate) const INDEX: &str = "Index";
/// In TableGen's order.
pub(crate) const SELECTORS: [&str; 3] = ["I8", "I32", INDEX];
/// In TableGen's order.
pub(crate) const ATTRIBUTES: [&str; 4] = ["NoDuplicate", "NoReturn", "ReadNone", "ReadOnly"];

/// Each scalar, with its name in `OpParamType` and in `OverloadKind`.
pub(crate) const SCALARS: [(Scalar, &str, &str); 8] = [
    (Scalar::F16, "HalfTy", "HALF"),
    (Scalar::F32, "FloatTy", "FLOAT"),
    (Scalar::F64, "DoubleTy", "DOUBLE"),
    (Scalar::I1, "Int1Ty", "I1"),
    (Scalar::I8, "Int8Ty", "I8"),
    (Scalar::I16, "Int16Ty", "I16"),
    (Scalar::I32, "Int32Ty", "I32"),
    (Scalar::I64, "Int64Ty", "I64"),
];

pub(crate) fn type_name(scalar: Scalar) -> Option<&'static str> {
    SCALARS.iter().find(|known| known.0 == scalar).map(|known| known.1)
}

pub(crate) fn scalar_named(name: &str) -> Option<Scalar> {
    SCALARS.iter().find(|known| known.1 == name).map(|known| known.0)
}

/// The parameter type of a struct, unless `llvm.structs` names another.
pub(crate) fn struct_type_name(name: &str) -> String {
    format!("{name}Ty")
}

/// The stages of a back end that lists none of its own, in the order of their bits.
pub(crate) fn usual_stages() -> Vec<&'static str> {
    let mut names: Vec<_> = Stage::ALL.iter().map(|stage| stage.name()).collect();
    names.extend([ALL_STAGES, REMOVED]);
    names.sort_unstable();
    names
}

/// What one of LLVM's attributes says in a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Memory(Memory),
    Flag(OpFlag),
}

impl Meaning {
    pub(crate) fn of(attribute: &str) -> Option<Self> {
        match attribute {
            "ReadNone" => Some(Self::Memory(Memory::None)),
            "ReadOnly" => Some(Self::Memory(Memory::Read)),
            "ArgMemOnly" => Some(Self::Memory(Memory::Arguments)),
            _ => OpFlag::from_name(&attribute.to_ascii_lowercase()).map(Self::Flag),
        }
    }
}

/// The enumerator in `llvm::Intrinsic` of an intrinsic such as `dx.wave.any`.
pub(crate) fn intrinsic_enumerator(name: &str) -> String {
    name.replace('.', "_")
}

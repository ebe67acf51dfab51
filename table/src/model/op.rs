//! Ops, and the enums and structs that their signatures use.

use super::{
    ConditionalFlag, List, Param, RequirementId, Text, Timeline, Type, TypeSet, TypeVar, Versions,
    keywords,
};
use crate::{StageSet, Version};

/// An operation of DXIL. IR calls it as `dx.op.<class>.<overload>(i32 opcode, operands...)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Op {
    pub name: Text,
    pub aliases: List<Text>,
    pub opcode: u32,
    /// Ops of one class share their `dx.op.<class>` functions.
    pub class: Text,
    /// Why the op's signature may differ from the rest of its class.
    pub class_exception: Option<Text>,
    pub subject: Text,
    pub doc: Text,
    /// The signature as the table spells it, without roles.
    pub sig: Text,
    /// In the order of their suffixes in the function's name.
    pub vars: List<TypeVar>,
    /// Without the opcode, which every call passes first.
    pub params: List<Param>,
    pub result: Type,
    pub result_unsigned: bool,
    /// The greatest value that each lane of the result can have.
    pub max_result: Option<u32>,
    pub memory: Memory,
    pub flags: List<OpFlag>,
    /// The bits of a module's shader flags that using the op sets.
    pub shader_flags: u64,
    pub conditional_flags: List<ConditionalFlag>,
    /// The flags of earlier calls in the function that the validator forgets at this op.
    pub clears_shader_flags: u64,
    /// In the order in which they are checked.
    pub requires: List<RequirementId>,
    pub versions: Versions,
    pub stages: Timeline<StageSet>,
}

impl Op {
    /// The enum whose values are the bits of `shader_flags`.
    pub const SHADER_FLAGS: &'static str = "ShaderFlag";

    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        core::iter::once(&*self.name).chain(self.aliases.iter().map(|alias| &**alias))
    }

    /// The types of the operands, and then that of the result.
    pub fn types(&self) -> impl Iterator<Item = Type> + Clone {
        self.params.iter().map(|param| param.ty).chain([self.result])
    }

    pub fn has(&self, flag: OpFlag) -> bool {
        self.flags.contains(&flag)
    }

    /// Whether the result depends on which other threads make the call.
    pub fn is_convergent(&self) -> bool {
        use OpFlag::{Barrier, Convergent, Gradient, Wave};
        [Convergent, Wave, Barrier, Gradient].into_iter().any(|flag| self.has(flag))
    }

    /// Whether a call must stay even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        !matches!(self.memory, Memory::None | Memory::Read) || self.has(OpFlag::NoReturn)
    }

    /// Experimental opcodes have the top bit set, and may move.
    pub fn is_experimental(&self) -> bool {
        self.opcode.cast_signed() < 0
    }
}

keywords! {
    /// What an op may do to memory.
    Memory {
        None "none",
        Read "read",
        /// It reads and writes only through its pointer operands.
        Arguments "arguments",
        Any "any",
    }
}

keywords! {
    /// A property of an op that compilers ask about.
    OpFlag {
        /// The `noduplicate` attribute.
        NoDuplicate "noduplicate",
        /// The `noreturn` attribute.
        NoReturn "noreturn",
        /// It must not be moved across control flow.
        Convergent "convergent",
        /// It talks to the other lanes of the wave.
        Wave "wave",
        /// It orders memory or waits for other threads.
        Barrier "barrier",
        /// It needs the neighbouring lanes of a quad to compute gradients.
        Gradient "gradient",
        /// It is a derivative.
        Derivative "derivative",
        /// It writes sampler feedback.
        Feedback "feedback",
        /// Its result differs from thread to thread, whatever its operands are.
        Varying "varying",
        /// It reads and changes a resource in one step.
        Atomic "atomic",
        /// A linker can rewrite it for a shader model that does not have it.
        Translated "translated",
        /// In a hull shader, only the function for each control point may call it.
        PerControlPoint "per_control_point",
        /// Only a hull shader's patch constant function may call it.
        PerPatch "per_patch",
        /// A function may have only one call of it.
        Once "once",
        /// A shader of its stage must call it on every path.
        Mandatory "mandatory",
        /// It makes room for a mesh shader's outputs.
        Allocates "allocates",
        /// It writes to that room, so the op that allocates must come before it on every path.
        Emits "emits",
    }
}

/// An opcode that no op may take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reserved {
    pub name: Text,
    pub opcode: u32,
}

/// The named values of an operand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enum {
    pub name: Text,
    pub doc: Text,
    /// The width of an operand of this enum.
    pub bits: u8,
    /// Its values are bits, which combine.
    pub flags: bool,
    /// In the table's order.
    pub values: List<EnumValue>,
    pub needs: List<Need>,
    /// A combination of flags that may be used anywhere, whatever its bits need one by one.
    pub unrestricted: Option<u64>,
}

impl Enum {
    pub fn value(&self, name: &str) -> Option<u64> {
        self.values.iter().find(|known| known.name == name).map(|known| known.value)
    }

    /// Whether an operand may have this value.
    pub fn allows(&self, value: u64) -> bool {
        if self.flags {
            value & !self.all_bits() == 0
        } else {
            self.values.iter().any(|known| known.value == value)
        }
    }

    /// Every bit that some value has.
    pub fn all_bits(&self) -> u64 {
        self.values.iter().fold(0, |bits, known| bits | known.value)
    }

    /// The restrictions that an operand with this value brings.
    pub fn needs_of(&self, value: u64) -> impl Iterator<Item = &Need> {
        let needs = if self.unrestricted == Some(value) { &[] } else { &*self.needs };
        needs.iter().filter(move |need| {
            if self.flags { value & need.value == need.value } else { value == need.value }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnumValue {
    pub name: Text,
    pub value: u64,
}

impl EnumValue {
    pub const fn new(name: &'static str, value: u64) -> Self {
        Self { name: Text::Borrowed(name), value }
    }
}

/// Where one value of an enum may be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub name: Text,
    pub value: u64,
    pub since: Version,
    pub stages: StageSet,
}

/// A named struct that ops take or yield, such as `Handle` or `ResRet<T>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Struct {
    pub name: Text,
    pub doc: Text,
    /// One, or for a struct with a type argument one for each group of arguments.
    pub forms: List<StructForm>,
}

impl Struct {
    pub fn is_generic(&self) -> bool {
        self.forms.iter().any(|form| !form.types.is_empty())
    }
}

/// The fields that a struct has for some of its type arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructForm {
    /// The name in IR, without `%`. `{T}` stands for the suffix of the type argument.
    pub ir_name: Text,
    /// The type arguments that have this form; empty if the struct takes none.
    pub types: TypeSet,
    /// The form is only for this treatment of 16-bit types.
    pub precision: Option<Precision>,
    /// `Type::Var(0)` is the type argument.
    pub fields: List<Param>,
}

keywords! {
    /// What `half` and `i16` mean in a module.
    Precision {
        /// Exactly 16 bits.
        Native "native",
        /// At least 16 bits, stored in 32.
        Minimum "minimum",
    }
}

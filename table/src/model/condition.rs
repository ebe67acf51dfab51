//! Conditions on one call of an op: what the validator requires of it, and the shader flags that
//! it sets. [`crate::condition`] evaluates them.

use super::{List, Role, Text, keywords};
use crate::{StageSet, Version};

/// An index into `Condition::terms`.
pub type TermId = u16;

/// An expression as a flat list. A term's parts come before it, and the last is the root.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub text: Text,
    pub terms: List<Term>,
}

/// One operation of a condition.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Bool(bool),
    /// A number, the value of an enum, or the minor number of a version.
    Int(i64),
    Float(f64),
    /// The target's DXIL version.
    Version,
    /// The version of the validator that the module is for.
    Validator,
    /// The size of the thread group along one axis.
    Threads(u8),
    Native16Bit,
    /// A bit for each field of the result that the shader reads.
    UsedFields,
    /// The width of the scalar that a type variable stands for.
    OverloadBits(u8),
    InStage(StageSet),
    /// The value of the first of these operands.
    Value(Operands),
    /// A fact of the resource behind the first of these operands.
    Fact(Operands, Fact),
    /// Whether that resource is of one of these kinds.
    IsKind(Operands, List<u8>),
    /// Whether every one of the operands passes the test.
    Test(OperandTest, Operands),
    /// A bit for each of the operands that is not `undef`.
    Defined(Operands),
    /// Whether none of the operands is a constant outside an inclusive range.
    Within(Operands, TermId, TermId),
    /// A mask of this many bits.
    First(TermId),
    Not(TermId),
    Binary(TermOperator, TermId, TermId),
}

/// Some operands of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    All,
    At(u8),
    WithRole(Role),
    /// One of the operands with a role, counted from 0.
    NthWithRole(Role, u8),
}

keywords! {
    /// What a condition can ask about an operand.
    OperandTest {
        /// `undef` counts as a constant.
        Constant "is_constant",
        Defined "is_defined",
        Undef "is_undef",
        /// It is a constant infinity.
        Infinite "is_infinite",
        /// It is the constant zero, of either sign.
        Zero "is_zero",
        /// It is the status that a load or a sample yielded.
        Status "is_status",
    }
}

keywords! {
    TermOperator {
        Or "||", And "&&",
        Equal "==", NotEqual "!=", Less "<", LessOrEqual "<=", Greater ">", GreaterOrEqual ">=",
        BitOr "|", BitAnd "&", Add "+", Subtract "-", Multiply "*", Remainder "%",
    }
}

keywords! {
    /// What a condition can ask about a resource.
    Fact {
        Kind "kind",
        Coordinates "coordinates",
        Offsets "offsets",
        Gradients "gradients",
        Dimensions "dimensions",
        /// The components in an element; 0 unless the contents are typed.
        Components "components",
        ComponentBits "component_bits",
        /// The `ComponentType` that it is declared with.
        Format "format",
        Samples "samples",
        Feedback "feedback",
        Size "size",
        Writable "writable",
        Typed "typed",
        /// The components are floats.
        Float "float",
        Texture "texture",
        Array "array",
        Multisampled "multisampled",
        Comparison "comparison",
        RasterizerOrdered "rasterizer_ordered",
        GloballyCoherent "globally_coherent",
        HasCounter "has_counter",
        FromHeap "from_heap",
    }
}

/// Something that must hold for a call or a resource, or else DXIL's validator refuses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    /// The name of its group. Empty if it is written in an op's entry.
    pub group: Text,
    pub scope: RequirementScope,
    pub condition: Condition,
    pub message: Message,
    pub help: Option<Text>,
}

/// What a requirement applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequirementScope {
    /// The ops that name it.
    Named,
    /// Every op that has an operand with this role.
    Role(Role),
    /// Every resource of a shader, rather than a call.
    Resources,
}

/// The text of the error for a requirement that is broken.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// As the table spells it, with `{...}` where something is filled in.
    pub text: Text,
    /// What is filled in, in order.
    pub blanks: List<Blank>,
}

/// A `{...}` in a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Blank {
    /// The name of the op or the resource.
    Name,
    Stage,
    Number(Condition),
    /// The name of a kind of resource.
    Kind(Condition),
    /// A version, as a shader model.
    Model(Condition),
}

/// A shader flag that a call sets if a condition holds.
#[derive(Clone, Debug, PartialEq)]
pub struct ConditionalFlag {
    pub flag: u64,
    pub condition: Condition,
}

/// How one shader flag is declared in a container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderFlagFacts {
    pub flag: u64,
    /// Its bit among the optional features of the SFI0 part.
    pub feature: Option<u8>,
    /// The feature is needed only if these flags are set too.
    pub with: u64,
    /// The feature is not needed if one of these flags is set.
    pub unless: u64,
    /// The first validator that counts the flag. Earlier ones refuse a module that has it.
    pub validator: Version,
}

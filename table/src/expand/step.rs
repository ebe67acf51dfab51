//! What goes into the interpreter and what comes out: a call, and typed, straight-line steps.

use alloc::vec::Vec;

use crate::Version;
use crate::model::{
    AtomicOp, BinaryOp, CastOp, FloatPredicate, IntPredicate, OpId, Primitive, Scalar, Table, Ty,
};

/// One operand of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arg {
    pub ty: Ty,
    /// Its value if it is a constant integer, zero-extended. Only that of an `Imm` operand matters.
    pub constant: Option<u64>,
}

impl Arg {
    /// The types of `args`, as [`Binding::of`](super::Binding::of) takes them.
    pub fn types(args: &[Self]) -> Vec<Option<Ty>> {
        args.iter().map(|arg| Some(arg.ty.clone())).collect()
    }
}

/// The types of a call, and the version to lower it for.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub args: &'a [Arg],
    pub result: &'a Ty,
    pub version: Version,
}

/// The code that replaces a call. Every step is needed, and uses only earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    pub steps: Vec<Step>,
    /// It has the call's result type. `None` for void.
    pub result: Option<Operand>,
    /// The first later version in which the expansion might differ.
    pub next_change: Option<Version>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An operand of the call, whole.
    Arg(u16),
    /// The result of an earlier step.
    Step(u32),
    /// The bits of a scalar, zero-extended.
    Const(Scalar, u64),
    Undef(Scalar),
}

impl Operand {
    /// The bits of a constant.
    pub fn constant(self) -> Option<u64> {
        match self {
            Self::Const(_, bits) => Some(bits),
            _ => None,
        }
    }
}

/// One instruction of an expansion.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub action: Action,
    pub operands: Vec<Operand>,
    /// Arithmetic and ops have vector types only from shader model 6.9.
    pub ty: Ty,
    /// It takes the fast-math flags of the call.
    pub fast: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Binary(BinaryOp),
    IntCompare(IntPredicate),
    FloatCompare(FloatPredicate),
    Cast(CastOp),
    Select,
    /// Whether the operand is a constant, which only each call can tell.
    IsConstant,
    /// Never in code for a GPU.
    Primitive(Primitive),
    /// A call of an op with this overload. The operands leave out the opcode. Where the op takes
    /// a `Handle`, the operand may have the type of a resource.
    Op(OpId, Vec<Ty>),
    /// A field of a struct.
    Field(u16),
    /// A lane of a vector.
    Lane(u16),
    /// A vector or a struct, from all its lanes or fields.
    Pack,
    /// LLVM's `atomicrmw` of a pointer and a value. It orders no other access.
    Atomic(AtomicOp),
    /// LLVM's `cmpxchg` of a pointer, the expected value and the new one. It orders no other
    /// access.
    CompareExchange,
}

impl Action {
    /// Whether the step must stay even if nothing uses its result.
    pub fn has_effect(&self, table: &Table) -> bool {
        match *self {
            Self::Op(op, _) => table[op].has_effect(),
            Self::Atomic(_) | Self::CompareExchange => true,
            _ => false,
        }
    }
}

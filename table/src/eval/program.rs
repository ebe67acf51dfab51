//! Straight-line code on scalars, in which no op is left.

use alloc::vec;
use alloc::vec::Vec;

use crate::model::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Primitive, Scalar, Ty};

/// The bits of a scalar, zero-extended. `None` is poison.
pub type Value = Option<u64>;

/// The result of an instruction: an index into [`Program::instructions`].
pub type Register = usize;

/// What arithmetic on 32-bit floats does with denormals. DXIL allows both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denormals {
    Preserve,
    /// Denormal operands and results become the zero of their sign.
    Flush,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    /// An index into [`Program::inputs`].
    Input(usize),
    Constant(u64),
    Poison,
    Binary(BinaryOp),
    IntCompare(IntPredicate),
    FloatCompare(FloatPredicate),
    Cast(CastOp),
    Select,
    Primitive(Primitive),
    /// Turns a denormal into the zero of its sign.
    Flush,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instruction {
    pub operator: Operator,
    /// At most three, all of earlier instructions.
    pub operands: Vec<Register>,
    pub ty: Scalar,
}

/// No two instructions are the same, so an op that leaves its result open gives one result for
/// the same operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    /// The scalars of the operands that are not constants.
    pub inputs: Vec<Scalar>,
    pub instructions: Vec<Instruction>,
    /// The scalars of the result.
    pub results: Vec<Register>,
    /// If one of these is poison, so is every result.
    pub divisions: Vec<Register>,
    /// Whether some instruction is an `either`.
    pub has_choices: bool,
    /// The scalars that each step of the expansion yields.
    pub steps: Vec<Vec<Register>>,
}

impl Program {
    pub fn type_of(&self, register: Register) -> Scalar {
        self.instructions[register].ty
    }

    pub fn result_types(&self) -> Vec<Scalar> {
        self.results.iter().map(|&result| self.type_of(result)).collect()
    }

    /// The `either` instructions.
    pub fn choices(&self) -> impl Iterator<Item = Register> {
        let is_choice = |&register: &Register| {
            self.instructions[register].operator == Operator::Primitive(Primitive::Either)
        };
        (0..self.instructions.len()).filter(is_choice)
    }
}

/// The scalars that a value is made of, in order. `None` if it has parts that are not numbers.
pub fn scalars_of(ty: &Ty) -> Option<Vec<Scalar>> {
    match ty {
        Ty::Void => Some(Vec::new()),
        Ty::Scalar(scalar) => Some(vec![*scalar]),
        Ty::Vector(scalar, lanes) => Some(vec![*scalar; usize::from(*lanes)]),
        Ty::Tuple(fields) => {
            let fields: Option<Vec<_>> = fields.iter().map(scalars_of).collect();
            Some(fields?.concat())
        }
        _ => None,
    }
}

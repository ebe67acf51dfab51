//! The programs, as trees. Each lane writes only memory of its own, so none has a race.

use super::types::{Scalar, Ty};

/// The threads of the one group, which are one wave.
pub const LANES: usize = 8;
/// The elements of `Out`, and the words of `Bytes`, that each lane owns.
pub const OWNED: usize = 2;
/// The `uint` variables of each function, which are also its parameters.
pub const VARIABLES: [&str; 3] = ["a", "b", "c"];

pub struct Program {
    /// The type of `Root`s.
    pub ty: Ty,
    /// The leaves of `In`.
    pub input: Vec<u64>,
    /// Each may call those before it. The entry point calls the last.
    pub functions: Vec<Vec<Statement>>,
}

pub enum Statement {
    Assign(usize, Expression),
    Store(Place, Scalar, Expression),
    /// To, from, and the number of leaves.
    Copy(Place, Place, usize),
    StoreBytes(Expression, Expression),
    /// Adds the result of a wave op to a variable.
    Wave(usize, WaveOp, Expression),
    /// Assigns a function's result to a variable.
    Call(usize, usize, [Expression; 3]),
    If(Condition, Vec<Statement>, Vec<Statement>),
    /// On the low two bits. A case that does not leave falls through.
    Switch(Expression, Vec<Case>),
    /// Its counter runs below the low two bits of the bound.
    For(Expression, Vec<Statement>),
    /// `for (;;)`, which runs the first list and leaves once its counter reaches those bits.
    Until(Expression, Vec<Statement>, Vec<Statement>),
    Break,
    Continue,
    Return(Expression),
}

pub struct Case {
    /// `None` is the default.
    pub label: Option<u32>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy)]
pub enum WaveOp {
    Sum,
    Max,
}

pub enum Expression {
    Constant(u32),
    Lane,
    Variable(usize),
    /// The counter of the loop at this depth.
    Counter(usize),
    Load(Box<Place>, Scalar),
    LoadBytes(Box<Expression>),
    Binary(char, Box<[Expression; 2]>),
    ShiftRight(Box<Expression>, u32),
    Select(Box<Condition>, Box<[Expression; 2]>),
}

pub enum Condition {
    HasBits(Expression, u32),
    Less(Expression, Expression),
}

pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
}

pub enum Root {
    In(Expression),
    Out(Expression),
    Shared,
    Static,
    Local,
}

pub enum Step {
    /// The field's number, and its first leaf.
    Field(usize, usize),
    /// The index is taken modulo `length`. Each element has `stride` leaves.
    Index { index: Expression, length: usize, stride: usize },
}

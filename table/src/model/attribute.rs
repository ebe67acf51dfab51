//! The attributes of an op's functions.

use alloc::vec::Vec;

use super::{Memory, Op, OpFlag};

/// An attribute of a function in LLVM's IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute {
    /// A call must not be copied.
    NoDuplicate,
    /// A call does not return.
    NoReturn,
    /// A call throws nothing.
    NoUnwind,
    /// A call touches no memory.
    ReadNone,
    /// A call writes no memory.
    ReadOnly,
    /// A call touches only what its operands point to.
    ArgMemOnly,
}

impl Attribute {
    /// Every attribute, in the order in which LLVM prints them.
    pub const ALL: &[Self] = &[
        Self::NoDuplicate,
        Self::NoReturn,
        Self::NoUnwind,
        Self::ReadNone,
        Self::ReadOnly,
        Self::ArgMemOnly,
    ];

    /// How today's LLVM spells it, such as `memory(none)`.
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::NoDuplicate => "noduplicate",
            Self::NoReturn => "noreturn",
            Self::NoUnwind => "nounwind",
            Self::ReadNone => "memory(none)",
            Self::ReadOnly => "memory(read)",
            Self::ArgMemOnly => "memory(argmem: readwrite)",
        }
    }
}

impl Op {
    /// The ops of a class share their functions, so these are the attributes that suit all of them.
    /// `ops` are the table's.
    pub fn attributes(&self, ops: &[Self]) -> Vec<Attribute> {
        let class: Vec<&Self> = ops.iter().filter(|other| other.class == self.class).collect();
        let mut attributes = Vec::new();
        if class.iter().any(|op| op.has(OpFlag::NoDuplicate)) {
            attributes.push(Attribute::NoDuplicate);
        }
        if class.iter().all(|op| op.has(OpFlag::NoReturn)) {
            attributes.push(Attribute::NoReturn);
        }
        attributes.push(Attribute::NoUnwind);
        let only_arguments = class.iter().all(|op| op.memory == Memory::Arguments);
        match class.iter().map(|op| op.memory).max() {
            Some(Memory::None) => attributes.push(Attribute::ReadNone),
            Some(Memory::Read) => attributes.push(Attribute::ReadOnly),
            _ if only_arguments => attributes.push(Attribute::ArgMemOnly),
            _ => {}
        }
        attributes
    }
}

//! Handles, and the one-word [`Value`] that an operand is.

use std::fmt;

use cranelift_entity::entity_impl;

use super::Md;

/// An instruction of a [`Body`](super::Body).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Inst(u32);
entity_impl!(Inst, "inst");

/// A basic block of a [`Body`](super::Body).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Block(u32);
entity_impl!(Block, "block");

/// An interned constant of a [`Module`](super::Module). The address of a global is one too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Const(u32);
entity_impl!(Const, "const");

/// An operand: a [`ValueKind`] packed into a word. Equal constants are equal values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Inst(Inst),
    Const(Const),
    /// The function's parameter with this index.
    Param(u32),
    /// A target of a branch, or a predecessor in a phi.
    Block(Block),
    Metadata(Md),
}

const TAG_BITS: u32 = 3;
const TAG_MASK: u32 = (1 << TAG_BITS) - 1;
const INST: u32 = 0;
const CONST: u32 = 1;
const PARAM: u32 = 2;
const BLOCK: u32 = 3;
const METADATA: u32 = 4;

impl Value {
    const fn tagged(tag: u32, index: u32) -> Self {
        Self(index << TAG_BITS | tag)
    }

    fn index_if(self, tag: u32) -> Option<u32> {
        (self.0 & TAG_MASK == tag).then_some(self.0 >> TAG_BITS)
    }

    pub fn param(index: usize) -> Self {
        Self::tagged(PARAM, index as u32)
    }

    pub fn kind(self) -> ValueKind {
        let index = self.0 >> TAG_BITS;
        match self.0 & TAG_MASK {
            INST => ValueKind::Inst(Inst(index)),
            CONST => ValueKind::Const(Const(index)),
            PARAM => ValueKind::Param(index),
            BLOCK => ValueKind::Block(Block(index)),
            _ => ValueKind::Metadata(Md::from_u32(index)),
        }
    }

    pub fn as_inst(self) -> Option<Inst> {
        self.index_if(INST).map(Inst)
    }

    pub fn as_const(self) -> Option<Const> {
        self.index_if(CONST).map(Const)
    }

    pub fn as_block(self) -> Option<Block> {
        self.index_if(BLOCK).map(Block)
    }

    pub fn as_metadata(self) -> Option<Md> {
        self.index_if(METADATA).map(Md::from_u32)
    }

    pub fn is_const(self) -> bool {
        self.as_const().is_some()
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Self {
        Self::tagged(INST, inst.0)
    }
}

impl From<Const> for Value {
    fn from(constant: Const) -> Self {
        Self::tagged(CONST, constant.0)
    }
}

impl From<Block> for Value {
    fn from(block: Block) -> Self {
        Self::tagged(BLOCK, block.0)
    }
}

impl From<Md> for Value {
    fn from(node: Md) -> Self {
        Self::tagged(METADATA, node.as_u32())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

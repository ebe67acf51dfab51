//! The passes that bring values into the types and instructions that DXIL has.

pub(crate) mod common;
pub(crate) mod declarations;
pub(crate) mod fold;
pub(crate) mod freeze;
pub(crate) mod leftovers;
pub(crate) mod legalize;
mod parts;
pub(crate) mod scalarize;
pub(crate) mod simplify;

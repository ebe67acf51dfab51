//! The passes that bring values into the types and instructions that DXIL has.
//!
//! DXIL is the IR of LLVM 3.7, with fewer types:
//!
//! | DXIL lacks | Pass |
//! |---|---|
//! | vectors before shader model 6.9, arrays and structs as values, intrinsics | [`scalarize`] |
//! | `freeze` | [`freeze`] |
//! | `fneg` | [`simplify`] |
//! | integers other than `i1`, `i16`, `i32` and `i64` | [`legalize`] |
//! | indirect calls, `fp128` and the like | [`leftovers`], which refuses them |
//!
//! [`fold`], [`common`] and [`declarations`] clean up after those.

pub(crate) mod common;
pub(crate) mod declarations;
pub(crate) mod fold;
pub(crate) mod freeze;
pub(crate) mod leftovers;
pub(crate) mod legalize;
mod parts;
pub(crate) mod scalarize;
pub(crate) mod simplify;

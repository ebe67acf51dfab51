//! DXIL op tables, builtin checking, and lowering from LLVM IR to DXIL.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "std")]
pub mod builder;
#[cfg(feature = "std")]
mod dxil;
#[cfg(feature = "std")]
mod ir;
#[cfg(feature = "std")]
mod limits;
#[cfg(feature = "std")]
pub mod lower;
#[cfg(feature = "std")]
mod resource;
pub mod sema;

/// Written by `cargo xtask gen`.
#[rustfmt::skip]
mod generated {
    #[cfg(feature = "std")]
    mod builder;
    pub mod enums;
    pub mod table;
}

pub use dxtab_table::{
    Diagnostic, Label, LibraryCall, Severity, Stage, StageSet, Table, Target, TripleError, Version,
};
pub use generated::enums::*;
pub use generated::table::TABLE;

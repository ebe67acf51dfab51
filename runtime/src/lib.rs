//! DXIL op tables, builtin checking, and lowering from LLVM IR to DXIL.
//!
//! | To | Use |
//! |---|---|
//! | name ops and the values of their operands | [`OpCode`], [`OpClass`], [`enums`] |
//! | check a call of a builtin | [`sema`] |
//! | lower LLVM IR, down to a container | [`lower`] |
//! | make a module from Rust | [`builder`] |
//! | read a container's bindings, signatures and code | [`inspect`] |
//!
//! The last three need the feature `std`, which is on by default.
//!
//! ```
//! use dxtab_runtime::OpCode;
//!
//! let op = OpCode::from_name("CountBits").unwrap();
//! assert_eq!((op.name(), op.number(), op.class().name()), ("Countbits", 31, "unaryBits"));
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "std")]
pub mod builder;
#[cfg(feature = "std")]
mod calls;
#[cfg(feature = "std")]
mod container;
#[cfg(feature = "std")]
mod dialect;
#[cfg(feature = "std")]
mod disassemble;
#[cfg(feature = "std")]
mod dxil;
#[cfg(feature = "std")]
mod entry;
#[cfg(feature = "std")]
mod flow;
#[cfg(feature = "std")]
mod handles;
#[cfg(feature = "std")]
mod input;
#[cfg(feature = "std")]
pub mod inspect;
#[cfg(feature = "std")]
mod ir;
#[cfg(feature = "std")]
mod limits;
#[cfg(feature = "std")]
mod llvm37;
#[cfg(feature = "std")]
pub mod lower;
#[cfg(feature = "std")]
mod memory;
#[cfg(feature = "std")]
mod pass;
#[cfg(feature = "std")]
mod reflection;
#[cfg(feature = "std")]
mod resource;
#[cfg(feature = "std")]
mod resources;
#[cfg(feature = "std")]
mod root_signature;
pub mod sema;
#[cfg(feature = "std")]
mod signature;
#[cfg(feature = "std")]
mod values;

/// Written by `cargo xtask gen`.
#[rustfmt::skip]
mod generated {
    #[cfg(feature = "std")]
    mod builder;
    /// The tables' enums: ops, classes, builtins, and the values of operands.
    pub mod enums;
    pub mod table;
}

pub use dxtab_table::{
    Diagnostic, Label, LibraryCall, Severity, Stage, StageSet, Table, Target, TripleError, Version,
};
pub use generated::enums::{self, Builtin, OpClass, OpCode};
pub use generated::table::TABLE;

/// HLSL's standard library for clang 23, as the built-in tables give it.
#[doc(hidden)]
pub const HLSL_LIBRARY: &str = include_str!("../include/hlsl.h");

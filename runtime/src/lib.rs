//! DXIL op tables, builtin checking, and lowering from LLVM IR to DXIL.
//!
//! | To | Use |
//! |---|---|
//! | name ops and the values of their operands | [`OpCode`], [`OpClass`], [`enums`] |
//! | ask for an op's types, overloads, stages, attributes and meaning | [`OpCode::info`], [`info`] |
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

pub use dxtab_table::info;
pub use dxtab_table::{
    Diagnostic, Label, LibraryCall, Severity, Stage, StageSet, Table, Target, TripleError, Version,
};
pub use generated::enums::{self, Builtin, OpClass, OpCode};
pub use generated::table::TABLE;

/// HLSL's standard library for clang 23, as the built-in tables give it.
#[doc(hidden)]
pub const HLSL_LIBRARY: &str = include_str!("../include/hlsl.h");

/// The name and text of each file that [`TABLE`] was generated from. To extend the built-in tables,
/// give these to `dxtab_codegen::Loader::tables`, and then add your own.
pub const TABLE_FILES: [(&str, &str); 2] = [
    ("<built-in ops.toml>", include_str!("../tables/ops.toml")),
    ("<built-in builtins.toml>", include_str!("../tables/builtins.toml")),
];

impl OpCode {
    /// All that the built-in table says about the op.
    ///
    /// ```
    /// use dxtab_runtime::info::IrType;
    /// use dxtab_runtime::{OpCode, Version};
    ///
    /// let sin = OpCode::Sin.info();
    /// let function = sin.function(&[IrType::F32], Version::NEWEST_RELEASED, true).unwrap();
    /// assert_eq!(function.name, "dx.op.unary.f32");
    /// assert_eq!(function.params, [IrType::I32, IrType::F32]);
    /// assert!(sin.function(&[IrType::I32], Version::NEWEST_RELEASED, true).is_err());
    /// ```
    pub fn info(self) -> info::OpInfo<'static> {
        TABLE.op_numbered(self.number()).expect("the enum is generated from the table")
    }
}

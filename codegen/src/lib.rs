//! Checks dxtab's TOML tables, and renders Rust, C, HLSL, JSON, HTML and LLVM's `.inc` files.
//!
//! Data flows one way: text, then syntax with spans, then checks, then one resolved [`Table`],
//! then one module for each [`Output`]. Start at [`Loader`].

#[doc(hidden)]
pub mod catalog;
#[doc(hidden)]
pub mod clang;
mod diagnostic;
mod emit;
mod error;
#[doc(hidden)]
pub mod files;
mod json;
#[doc(hidden)]
pub mod library;
#[doc(hidden)]
pub mod llvm;
mod loader;
#[doc(hidden)]
pub mod origins;
#[doc(hidden)]
pub mod report;
mod resolve;
mod syntax;
mod user;

pub use dxtab_table::{Diagnostic, Label, LibraryCall, Severity, Table, info};
pub use emit::{GeneratedFile, Output, Rendering, SCHEMA_FILE};
pub use error::Error;
pub use loader::{Loader, Tables};
#[doc(hidden)]
pub use {
    diagnostic::nearest,
    resolve::all_overloads,
    resolve::dxc_differences::EXISTS,
    resolve::names::{is_type_name, lower_first, upper_first},
    syntax::FORMAT,
};

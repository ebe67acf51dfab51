//! dxtab's resolved table as plain data, and the vocabulary that its other crates share.
//!
//! Depend on `dxtab-runtime` or `dxtab-codegen`, which re-export the items documented here.
//! The hidden modules are how those two crates and generated code talk to each other, and
//! may change in any release.

#![no_std]

extern crate alloc;

#[doc(hidden)]
pub mod condition;
mod diagnostic;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod expand;
pub mod info;
mod library;
#[doc(hidden)]
pub mod library_name;
#[doc(hidden)]
pub mod matcher;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod source_type;
mod target;

pub use diagnostic::{Diagnostic, Label, Severity};
pub use library::LibraryCall;
pub use model::Table;
pub use source_type::{Element, Type, TypeError};
pub use target::{Stage, StageSet, Target, TripleError, Version};

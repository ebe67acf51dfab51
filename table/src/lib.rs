//! dxtab's resolved table as plain data, and what the generator and the runtime both do with it.
//!
//! Depend on `dxtab-runtime` or `dxtab-codegen`, which re-export the items documented here.
//! The hidden modules are how those two crates and generated code talk to each other, and
//! may change in any release:
//!
//! | Module | Job |
//! |---|---|
//! | `model` | The data: ops, rules, builtins and their types. Start here. |
//! | `matcher` | Whether an op has an overload, and the name and type of its function. |
//! | `condition` | Whether a call meets the op's requirements, and which shader flags it sets. |
//! | `expand` | Runs a rule on the types of a call, which gives the code to replace it with. |
//! | `eval` | Runs such code on numbers. |
//! | `source_type`, `library_name` | The types of HLSL, and the names by which it calls rules. |
//! | `source`, `error` | Input text and positions in it, and errors that have no position yet. |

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
mod keywords;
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
mod text;

pub use diagnostic::{Diagnostic, Label, Severity};
pub use library::LibraryCall;
pub use model::Table;
pub use source_type::{Element, Type, TypeError};
pub use target::{Stage, StageSet, Target, TripleError, Version};

//! Imports the ops of `DXIL.td`, in three steps.
//!
//! 1. `read` makes of the records what LLVM's generator would print.
//! 2. `plan` decides how much of each op an ordinary `[op.NAME]` entry can say.
//! 3. `write` writes those entries, and an `[llvm]` section for the rest.

mod plan;
mod read;
mod write;

pub(super) use self::read::{CLASS, Ops, read};
pub(super) use self::write::Writer;

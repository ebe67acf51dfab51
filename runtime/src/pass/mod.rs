//! What all passes share.
//!
//! A pass is a function that takes the module and a [`Context`], which holds the table, the target
//! and the diagnostics. It changes one function at a time through a [`Builder`]:
//!
//! ```text
//! pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
//!     each_body(module, cx, |b| {
//!         for inst in b.instructions() {
//!             if is_mine(b, inst) {
//!                 b.go_before(inst);
//!                 let outcome = lower(b, inst);
//!                 b.replace_or_report(inst, outcome);
//!             }
//!         }
//!     });
//! }
//! ```
//!
//! What a pass cannot lower it reports, and it goes on, so that one run finds every error. A
//! refused instruction is usually replaced by poison, and later passes stay silent about the uses
//! of that. Unless an error has been reported, every pass leaves valid IR.
//!
//! To add a pass, list it in `lower/passes.rs`, and give it a case in `tests/passes` and a line in
//! the manual.

mod arguments;
pub(crate) mod atomics;
mod builder;
mod callee;
mod context;
pub(crate) mod dead_code;
pub(crate) mod expansions;
pub(crate) mod ops;
mod report;
pub(crate) mod shape;
pub(crate) mod table_types;
mod users;

pub(crate) use arguments::Arguments;
pub(crate) use builder::{Builder, Result, each_body, edit};
pub(crate) use callee::{Callee, INTRINSIC_PREFIX};
pub(crate) use context::{Context, Settings, Stop};
pub(crate) use dxtab_table::error::Error;
pub(crate) use report::Report;
pub(crate) use users::Users;

/// The constant that holds 0, and on which DXC branches to keep a wave op before a `break` in its
/// loop. No pass may fold a load of it.
pub(crate) const BREAK_CONDITION: &str = "dx.break.cond";

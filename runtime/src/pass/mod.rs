//! What all passes share.
//!
//! A pass takes the module and a [`Context`], which holds the table, the target and the
//! diagnostics. It changes one function at a time through a [`Builder`]. What it cannot lower it
//! reports, and it goes on, so that one run finds every error. Every pass leaves valid IR.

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

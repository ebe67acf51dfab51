//! The passes over allocas, variables and pointers, and the tools that the resource passes
//! share with them.
//!
//! All of them see a pointer as a root and a byte [`Offset`], and an access as reads and writes of
//! scalars on some [`access::Storage`]. So a form of pointer or access that works for one kind of
//! memory works for all.

pub(super) mod access;
pub(super) mod address;
mod builder;
pub(super) mod cells;
pub(super) mod choices;
mod copies;
pub(super) mod flatten;
mod layout;
mod merges;
mod offset;
mod pieces;
mod promote;
pub(super) mod shape;
mod ssa;
pub(super) mod tidy;

pub(super) use address::{Address, Addresses, Root};
pub(super) use builder::{Builder, each_body, edit};
pub(super) use dxtab_table::matcher::Refusal;
pub(super) use dxtab_table::model::Native;
pub(super) use offset::{Offset, alignment_of};

use super::Context;
use crate::ir::{Module, Op};
use crate::resource::GROUPSHARED;

pub(super) type Result<T> = std::result::Result<T, Refusal>;

/// How many pointers to pointers are followed. Unoptimised HLSL needs three rounds.
const MOST_ROUNDS: usize = 16;

/// Traces pointers to their objects. Afterwards no `memcpy`, `memmove` or `memset` is left, no
/// access goes through a phi or select, and no alloca remains that could be a set of values.
pub(super) fn trace_pointers<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    each_body(module, cx, trace_pointers_in);
}

/// Each of the three steps can open the way for the others, so they take turns.
pub(super) fn trace_pointers_in(b: &mut Builder<'_, '_>) {
    let has_work = b.body.insts().any(|inst| {
        matches!(b.body[inst].op, Op::Alloca { .. })
            || merges::is_pointer_merge(b, inst)
            || merges::is_pointer_comparison(b, inst)
            || copies::pointer_count(b, inst) > 0
            || copies::copied_load(b, inst).is_some()
    });
    if !has_work {
        return;
    }
    for _ in 0..MOST_ROUNDS {
        if !(promote::run(b) | merges::run(b) | copies::run(b, false)) {
            break;
        }
    }
    if copies::run(b, true) {
        merges::run(b);
        promote::run(b);
    }
}

//! Traces pointers to their objects.

use super::{copies, merges, promote};
use crate::ir::{Module, Op};
use crate::pass::{Builder, Context, each_body};

/// How many pointers to pointers are followed. Unoptimised HLSL needs three rounds.
const MOST_ROUNDS: usize = 16;

/// Traces pointers to their objects. Afterwards no `memcpy`, `memmove` or `memset` is left, no
/// access goes through a phi or select, and no alloca remains that could be a set of values.
pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    each_body(module, cx, run_on_body);
}

/// Each of the three steps can open the way for the others, so they take turns.
pub(crate) fn run_on_body(b: &mut Builder<'_, '_>) {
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

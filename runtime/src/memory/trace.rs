//! Traces pointers to the objects that they point into.
//!
//! Afterwards no alloca remains that could be a set of values, no access goes through a phi or
//! select of known objects, and no `memcpy`, `memmove` or `memset` is left. The three steps are
//! [`promote`], [`merges`] and [`copies`].
//!
//! ```text
//! %slot = alloca ptr
//! store ptr @count, ptr %slot
//! %pointer = load ptr, ptr %slot      =>
//! store i32 1, ptr %pointer                 store i32 1, ptr @count
//! ```

use super::copies::{self, Expand};
use super::{merges, promote};
use crate::ir::{Inst, Module, Op};
use crate::pass::{Builder, Context, each_body};

/// How many levels of pointers to pointers are followed. Unoptimised HLSL has three.
const MAX_ROUNDS: usize = 16;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    each_body(module, cx, run_on_body);
}

pub(crate) fn run_on_body(b: &mut Builder<'_, '_>) {
    if !b.body.unordered().any(|(inst, _)| needs_work(b, inst)) {
        return;
    }

    // Each step can open the way for the others, so they take turns until nothing changes.
    for _ in 0..MAX_ROUNDS {
        let mut changed = promote::run(b);
        changed |= merges::run(b);
        changed |= copies::run(b, Expand::Traced);
        if !changed {
            break;
        }
    }

    // The copies that are left have a pointer that cannot be traced. Expanding one may free the
    // alloca at its other end.
    if copies::run(b, Expand::All) {
        merges::run(b);
        promote::run(b);
    }
}

fn needs_work(b: &Builder<'_, '_>, inst: Inst) -> bool {
    matches!(b.body[inst].op, Op::Alloca { .. })
        || merges::is_pointer_merge(b, inst)
        || merges::is_pointer_comparison(b, inst)
        || copies::pointer_count(b, inst) > 0
        || copies::copied_load(b, inst).is_some()
}

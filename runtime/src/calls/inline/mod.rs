//! Inlines the calls that handles and pointers go through, or with `inline_all` every call.
//!
//! Afterwards no function that uses a handle is called from within the module, and one that takes
//! or returns a pointer is called only if it is recursive. A function that nothing calls any more
//! is gone. Outside a library, the entry points run the module's constructors.
//!
//! ```text
//! define internal void @clear(ptr %p) {
//!   store i32 0, ptr %p
//! }
//! define void @main() {                       define void @main() {
//!   call void @clear(ptr @count)        =>      store i32 0, ptr @count
//! }                                           }
//! ```

mod constructors;
mod locations;
mod plan;
mod splice;

use cranelift_entity::EntitySet;

use self::plan::Plan;
use super::graph::CallGraph;
use super::prune;
use crate::ir::{Global, Inst, Module};
use crate::pass::{Builder, Context, Error, edit};
use crate::{Stage, limits};

/// Inlining may use half of the allowed growth, since the passes that follow need room too.
const MAX_GROWTH: u64 = limits::GROWTH as u64 / 2;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    if cx.target.stage != Stage::Library {
        constructors::call_from_entry_points(module, cx);
    }
    let graph = CallGraph::new(module);
    if !graph.has_calls() {
        return;
    }

    // A function whose calls are all inlined goes away, so only the others are worked on.
    let mut worklist = prune::roots(module, cx);
    worklist.extend(prune::address_taken(module));
    let mut inliner = Inliner { plan: Plan::new(module, cx, &graph), worklist, growth: 0 };
    let mut done = EntitySet::new();
    while let Some(function) = inliner.worklist.pop() {
        if done.insert(function) {
            edit(module, cx, function, |b| inliner.inline_calls(b));
        }
    }
    prune::run(module, cx);
}

struct Inliner {
    plan: Plan,
    /// Functions that stay in the module, and whose calls are still to be inlined.
    worklist: Vec<Global>,
    /// The instructions that inlining has added so far.
    growth: u64,
}

impl Inliner {
    fn inline_calls(&mut self, b: &mut Builder<'_, '_>) {
        let mut calls: Vec<(Inst, Global)> = b.body.calls().collect();
        for &(call, callee) in &calls {
            let size = self.plan.inlined_size(callee).unwrap_or(0);
            self.growth = self.growth.saturating_add(size);
            if self.growth > MAX_GROWTH {
                let message = format!("inlining would add over {MAX_GROWTH} instructions");
                let help = "call the largest helpers from fewer places, or in a loop";
                b.report_error(call, Error::new(message).help(help));
                self.worklist.clear();
                return;
            }
        }

        // Going from last to first means that splitting blocks moves each instruction only once.
        while let Some((call, callee)) = calls.pop() {
            if self.plan.inlined_size(callee).is_some() {
                splice::inline(b, call, callee, &mut calls);
            } else if !b.module[callee].is_declaration() {
                self.worklist.push(callee);
            }
        }
    }
}

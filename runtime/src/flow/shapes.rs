//! Gives control flow the shapes that DXC gives it.
//!
//! The validator accepts any reducible graph. But a driver, or a translator to SPIR-V, has to find
//! the `if`s, loops and switches in it again, and fails on some graphs that LLVM's optimizer makes.
//! Afterwards no branch has a constant condition or leads only to `unreachable`, each loop has one
//! back edge, and each `switch` is as [`switches`] describes. Some loops also get
//! [one exit](single_exits).
//!
//! ```llvm
//!   switch i32 %n, label %impossible [ i32 0, label %latch
//!                                      i32 1, label %one ]
//! impossible:
//!   unreachable
//! ```
//!
//! becomes
//!
//! ```llvm
//!   %0 = icmp eq i32 %n, 0
//!   br i1 %0, label %latch, label %one
//! ```

use super::{constants, dead_ends, single_exits, switches};
use crate::ir::{Body, Cfg, Dominators, Module};
use crate::pass::Context;

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body, cx: &Context<'_>) {
    if body.next_block(body.entry()).is_none() {
        return;
    }
    constants::run_on_body(module, body);
    dead_ends::remove(body);
    merge_back_edges(body);
    switches::simplify(module, body);
    single_exits::run(module, body, cx);
}

/// With two back edges, lanes that take different ones need not meet before the next iteration.
fn merge_back_edges(body: &mut Body) {
    let cfg = Cfg::new(body);
    body.remove_unreachable_blocks(&cfg);
    let dominators = Dominators::new(&cfg);
    for &header in cfg.reverse_postorder() {
        let latches = single_exits::latches(&cfg, &dominators, header);
        if latches.len() > 1 {
            body.merge_latches(&latches, header);
        }
    }
}

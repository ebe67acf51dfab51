//! Folds the branches whose conditions are constant, and removes the code that then cannot run.
//!
//! Unoptimized input has them wherever a helper is inlined with a constant argument. What they
//! guard must not take a register, set a flag or be refused, since it does not with DXC.
//!
//! ```llvm
//!   %exists = icmp ult i32 2, 2
//!   br i1 %exists, label %write, label %done
//! write:
//!   store i32 1, ptr %p
//!   br label %done
//! done:
//!   %wrote = phi i1 [ true, %write ], [ false, %entry ]
//!   ret i1 %wrote
//! ```
//!
//! becomes
//!
//! ```llvm
//!   br label %done
//! done:
//!   ret i1 false
//! ```

use super::edges::{make_jump, remove_lost_edges};
use super::propagation::{chosen_target, condition, constant_conditions};
use crate::ir::{Body, Cursor, Inst, Module, Position};
use crate::pass::Context;

pub(crate) fn run<'a>(module: &mut Module<'a>, _: &mut Context<'a>) {
    module.edit_bodies(run_on_body);
}

pub(super) fn run_on_body(module: &mut Module<'_>, body: &mut Body) {
    let terminators = body.blocks().filter_map(|block| body.terminator(block));
    let branches: Vec<Inst> = terminators.filter(|&inst| condition(body, inst).is_some()).collect();
    if branches.is_empty() {
        return;
    }
    let position = Position::End(body.entry());
    let mut cursor = Cursor::new(module, body, position);
    for (inst, value) in constant_conditions(&mut cursor) {
        cursor.body.replace(inst, value);
    }
    let mut has_folded = false;
    for branch in branches {
        if let Some(target) = chosen_target(&cursor, branch, cursor.body.operand(branch, 0)) {
            make_jump(cursor.body, branch, target);
            has_folded = true;
        }
    }
    if has_folded {
        remove_lost_edges(body);
    }
}

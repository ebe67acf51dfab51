//! Removes the edges that can only lead to `unreachable`.
//!
//! DXIL has no `unreachable`. A `ret` in its place would be one more way out of each loop around
//! it, so lanes could no longer be shown to meet again.
//!
//! ```text
//! br i1 %c, label %never, label %next    =>    br label %next
//! never: unreachable
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};

use super::edges::{make_jump, remove_lost_edges};
use crate::ir::{Block, Body, Cfg, Inst, Op, Value};

pub(super) fn remove(body: &mut Body) {
    let dead_ends = find(body);
    if dead_ends.is_empty() {
        return;
    }
    // Each terminator that has both kinds of successor, with one that is no dead end.
    let mut edits = Vec::new();
    for block in body.blocks() {
        if body.successors(block).any(|next| dead_ends.contains(next))
            && let Some(live) = body.successors(block).find(|&next| !dead_ends.contains(next))
            && let Some(terminator) = body.terminator(block)
        {
            edits.push((terminator, live));
        }
    }
    for (terminator, live) in edits {
        match body[terminator].op {
            Op::Switch => remove_cases(body, terminator, &dead_ends),
            _ => make_jump(body, terminator, live),
        }
    }
    remove_lost_edges(body);
}

/// The blocks from which every path comes to `unreachable`. A call on the way may not return, so
/// a block with one is not among them.
fn find(body: &Body) -> EntitySet<Block> {
    let mut dead_ends = EntitySet::new();
    let is_unreachable =
        |block| body.terminator(block).is_some_and(|last| body[last].op == Op::Unreachable);
    let mut pending: Vec<Block> = body.blocks().filter(|&block| is_unreachable(block)).collect();
    if pending.is_empty() {
        return dead_ends;
    }
    let cfg = Cfg::new(body);
    let mut live_successors = SecondaryMap::<Block, usize>::new();
    for block in body.blocks() {
        live_successors[block] = body.successors(block).count();
    }
    let is_call = |inst: Inst| matches!(body[inst].op, Op::Call { .. } | Op::CallIndirect { .. });
    while let Some(block) = pending.pop() {
        if body.block_insts(block).any(is_call) {
            continue;
        }
        dead_ends.insert(block);
        for &from in cfg.predecessors(block) {
            live_successors[from] -= 1;
            if live_successors[from] == 0 {
                pending.push(from);
            }
        }
    }
    dead_ends
}

/// If the default is a dead end, the last case takes its place.
fn remove_cases(body: &mut Body, switch: Inst, dead_ends: &EntitySet<Block>) {
    let is_dead_end =
        |target: Value| target.as_block().is_some_and(|block| dead_ends.contains(block));
    let operands = body.operand_list(switch);
    let mut cases: Vec<&[Value]> =
        operands[2..].chunks(2).filter(|case| !is_dead_end(case[1])).collect();
    let mut default = operands[1];
    if is_dead_end(default) {
        default = cases.pop().expect("some edge is no dead end")[1];
    }
    if cases.is_empty() {
        make_jump(body, switch, default.as_block().expect("a switch names blocks"));
        return;
    }
    let mut kept = vec![operands[0], default];
    kept.extend(cases.concat());
    body.set_operands(switch, &kept);
}

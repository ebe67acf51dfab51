//! Gives control flow the shapes that DXC gives it.
//!
//! The validator accepts any reducible graph. But a driver, or a translator to SPIR-V, has to find
//! the `if`s, loops and switches in it again, and fails on some graphs that LLVM's optimizer makes.
//! Afterwards no branch has a constant condition or leads only to `unreachable`, each loop has one
//! back edge, and each edge that leaves a `switch` has a block of its own.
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
//!   switch i32 %n, label %one [ i32 0, label %0 ]
//! 0:
//!   br label %latch
//! ```

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{constants, dead_ends};
use crate::ir::{Block, Body, Cfg, Dominators, Inst, Module, Op};

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body) {
    if body.next_block(body.entry()).is_none() {
        return;
    }
    constants::run_on_body(module, body);
    dead_ends::remove(body);
    merge_back_edges(body);
    split_switch_exits(body);
}

/// With two back edges, lanes that take different ones need not meet before the next iteration.
fn merge_back_edges(body: &mut Body) {
    let cfg = Cfg::new(body);
    body.remove_unreachable_blocks(&cfg);
    let dominators = Dominators::new(&cfg);
    for &header in cfg.reverse_postorder() {
        let mut latches = cfg.predecessors(header).to_vec();
        latches.retain(|&from| cfg.is_reachable(from) && dominators.dominates(header, from));
        if latches.len() > 1 {
            body.merge_latches(&latches, header);
        }
    }
}

fn split_switch_exits(body: &mut Body) {
    let terminators = body.blocks().filter_map(|block| Some((block, body.terminator(block)?)));
    let switches: Vec<(Block, Inst)> =
        terminators.filter(|&(_, inst)| body[inst].op == Op::Switch).collect();
    if switches.is_empty() {
        return;
    }
    let dominators = Dominators::new(&Cfg::new(body));
    // All phis are changed at the end, so that each is rewritten once.
    let mut edge_blocks = FxHashMap::<(Block, Block), Block>::default();
    let mut targets = IndexSet::<Block, FxBuildHasher>::default();
    for (block, switch) in switches {
        let mut previous = block;
        for (index, operand) in body.operand_list(switch).into_iter().enumerate() {
            let Some(target) = operand.as_block() else { continue };
            if dominators.parent(target) == Some(block) {
                continue;
            }
            let edge_block = *edge_blocks.entry((block, target)).or_insert_with(|| {
                previous = body.add_block_after(previous);
                body.append_jump(previous, target, body[switch].origin);
                previous
            });
            body.set_operand(switch, index, edge_block.into());
            targets.insert(target);
        }
    }
    for target in targets {
        for phi in body.phis(target).collect::<Vec<_>>() {
            let mut seen = FxHashSet::default();
            let mut incoming = Vec::new();
            for (value, from) in body.incoming(phi) {
                match edge_blocks.get(&(from, target)) {
                    Some(&edge_block) if seen.insert(from) => incoming.push((value, edge_block)),
                    Some(_) => {}
                    None => incoming.push((value, from)),
                }
            }
            body.set_incoming(phi, incoming);
        }
    }
}

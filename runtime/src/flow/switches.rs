//! Makes each `switch` one that a translator to SPIR-V can structure.
//!
//! In SPIR-V a switch is left at one place. One whose cases fall through, `continue` or `return` is
//! more than Proton's translator can always rebuild, though it copes with the same edges out of
//! `if`s. So a small switch of that kind becomes a chain of comparisons. In any other, each edge to
//! a block that is also reached from outside gets a block of its own.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::ir::{
    BinaryOp, Block, Body, Cfg, Cursor, Dominators, Inst, IntPredicate, Module, Op, Position, Value,
};

/// With more cases, a chain would be slower than the jump table that a driver may make.
const LONGEST_CHAIN: usize = 16;
/// A switch around more blocks is not searched, so that nested ones do not take quadratic time.
const LARGEST_SEARCHED: usize = 1000;

/// For an edge from a switch to a target, the block that the target is now entered from.
type NewSources = IndexMap<(Block, Block), Block, FxBuildHasher>;

pub(super) fn simplify(module: &mut Module<'_>, body: &mut Body) {
    let terminators = body.blocks().filter_map(|block| Some((block, body.terminator(block)?)));
    let switches: Vec<(Block, Inst)> =
        terminators.filter(|&(_, inst)| body[inst].op == Op::Switch).collect();
    if switches.is_empty() {
        return;
    }
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let (chains, kept): (Vec<_>, Vec<_>) = switches.into_iter().partition(|&(block, _)| {
        body.successors(block).count() <= LONGEST_CHAIN + 1
            && !has_one_exit(body, &cfg, &dominators, block)
    });
    let mut sources = NewSources::default();
    for (block, switch) in chains {
        make_chain(&mut Cursor::before(module, body, switch), block, switch, &mut sources);
    }
    for (block, switch) in kept {
        split_exits(body, &dominators, block, switch, &mut sources);
    }
    update_phis(body, &sources);
}

/// Whether all cases come together at one block, and at no other.
fn has_one_exit(body: &Body, cfg: &Cfg, dominators: &Dominators, switch: Block) -> bool {
    let mut exits = FxHashSet::default();
    let mut seen = FxHashSet::default();
    let mut returns = false;
    for case in body.successors(switch) {
        let is_inside = |&from: &Block| from == switch || dominators.dominates(case, from);
        if dominators.parent(case) != Some(switch) || !cfg.predecessors(case).iter().all(is_inside)
        {
            exits.insert(case);
            continue;
        }
        let mut pending = vec![case];
        while let Some(block) = pending.pop() {
            if !dominators.dominates(case, block) {
                exits.insert(block);
            } else if seen.len() > LARGEST_SEARCHED {
                return false;
            } else if seen.insert(block) {
                returns |= body.successors(block).next().is_none();
                pending.extend(body.successors(block));
            }
        }
    }
    exits.len() + usize::from(returns) <= 1
}

/// Replaces a switch by one conditional branch for each of its targets.
fn make_chain(cursor: &mut Cursor<'_, '_>, block: Block, switch: Inst, sources: &mut NewSources) {
    let operands = cursor.body.operand_list(switch);
    let target_of = |operand: Value| operand.as_block().expect("a switch names blocks");
    let default = target_of(operands[1]);
    let mut labels = IndexMap::<Block, Vec<Value>, FxBuildHasher>::default();
    for case in operands[2..].chunks(2).filter(|case| case[1] != operands[1]) {
        labels.entry(target_of(case[1])).or_default().push(case[0]);
    }
    let mut hints = cursor.body.attachments(switch).to_vec();
    hints.retain(|(kind, _)| kind.contains("controlflow.hint"));
    cursor.body.remove(switch);

    let mut test = block;
    for (index, (&target, values)) in labels.iter().enumerate() {
        cursor.position = Position::End(test);
        let mut matches = cursor.module.bool(false);
        for &value in values {
            let is_equal = cursor.icmp(IntPredicate::Eq, operands[0], value);
            matches = cursor.binary(BinaryOp::Or, matches, is_equal);
        }
        let is_last = index + 1 == labels.len();
        let next = if is_last { default } else { cursor.body.add_block_after(test) };
        let branch = cursor.branch(matches, target, next);
        cursor.body.set_attachments(branch, hints.clone());
        sources.insert((block, target), test);
        if !is_last {
            test = next;
        }
    }
    if labels.is_empty() {
        cursor.body.append_jump(block, default, cursor.origin);
    }
    sources.insert((block, default), test);
}

/// Puts an empty block on each edge to a target that is also reached from outside the switch.
fn split_exits(
    body: &mut Body,
    dominators: &Dominators,
    block: Block,
    switch: Inst,
    sources: &mut NewSources,
) {
    let mut previous = block;
    for (index, operand) in body.operand_list(switch).into_iter().enumerate() {
        let Some(target) = operand.as_block() else { continue };
        if dominators.parent(target) == Some(block) {
            continue;
        }
        let edge_block = *sources.entry((block, target)).or_insert_with(|| {
            previous = body.add_block_after(previous);
            body.append_jump(previous, target, body[switch].origin);
            previous
        });
        body.set_operand(switch, index, edge_block.into());
    }
}

/// This comes last, so that each phi is rewritten once however many switches lead to it.
fn update_phis(body: &mut Body, sources: &NewSources) {
    let targets: IndexSet<Block, FxBuildHasher> = sources.keys().map(|&(_, to)| to).collect();
    for target in targets {
        for phi in body.phis(target).collect::<Vec<_>>() {
            let mut seen = FxHashSet::default();
            let mut incoming = Vec::new();
            for (value, from) in body.incoming(phi) {
                match sources.get(&(from, target)) {
                    Some(&source) if seen.insert(from) => incoming.push((value, source)),
                    Some(_) => {}
                    None => incoming.push((value, from)),
                }
            }
            body.set_incoming(phi, incoming);
        }
    }
}

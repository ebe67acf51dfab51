//! Brings control flow into DXIL's shape, or refuses it.
//!
//! Afterwards every block is reachable and can reach a `ret`, and every loop has one way in.

use cranelift_entity::EntitySet;

use super::context::FunctionContext;
use crate::Diagnostic;
use crate::ir::{Block, Body, Cfg, Dominators, Op, Type};

/// What later steps need to know about a function's blocks. None of them changes the graph.
pub(super) struct ControlFlow {
    /// Each block comes after those that dominate it.
    pub(super) order: Vec<Block>,
    /// The blocks that every thread runs.
    pub(super) unconditional: EntitySet<Block>,
    pub(super) dominators: Dominators,
}

pub(super) fn legalize(fx: &mut FunctionContext<'_, '_>) -> ControlFlow {
    let cfg = Cfg::new(&fx.body);
    let dominators = Dominators::new(&cfg);
    fx.body.remove_unreachable_blocks(&cfg);

    let mut exits = Vec::new();
    for &block in cfg.reverse_postorder() {
        if let Some(last) = fx.body.terminator(block)
            && matches!(fx.body[last].op, Op::Ret | Op::Unreachable)
        {
            // DXIL has no `unreachable`. No thread gets there, so a return is as good as anything.
            fx.body[last].op = Op::Ret;
            let (result, _) = fx.module.types.signature(fx.module[fx.body.function].ty);
            if result != Type::VOID && fx.body.operands(last).len() == 0 {
                let zero = fx.module.zero(result);
                fx.body.set_operands(last, &[zero]);
            }
            exits.push(block);
        }
    }
    check_loops(fx, &cfg, &dominators, &exits);

    let unconditional = dominators_of_all(&exits, &dominators);
    ControlFlow { order: order(&fx.body, &cfg, &dominators), unconditional, dominators }
}

/// The blocks that dominate every one of `blocks`.
fn dominators_of_all(blocks: &[Block], dominators: &Dominators) -> EntitySet<Block> {
    let mut common = EntitySet::new();
    // A subtree is a range in preorder. So a block that dominates the first and the last of these
    // also dominates all that lie between.
    let preorder = |block: &&Block| dominators.preorder_range(**block).start;
    let Some(&last) = blocks.iter().max_by_key(preorder) else { return common };
    let mut next = blocks.iter().min_by_key(preorder).copied();
    while let Some(block) = next {
        if dominators.dominates(block, last) {
            common.insert(block);
        }
        next = dominators.parent(block);
    }
    common
}

fn check_loops(
    fx: &mut FunctionContext<'_, '_>,
    cfg: &Cfg,
    dominators: &Dominators,
    exits: &[Block],
) {
    let mut can_return = EntitySet::new();
    can_return.extend(exits.iter().copied());
    let mut worklist = exits.to_vec();
    while let Some(block) = worklist.pop() {
        for &predecessor in cfg.predecessors(block) {
            if can_return.insert(predecessor) {
                worklist.push(predecessor);
            }
        }
    }

    let mut seen = EntitySet::new();
    for &block in cfg.reverse_postorder() {
        seen.insert(block);
        // In reverse postorder, an edge to a block that has been seen closes a loop.
        let headers: Vec<_> = fx.body.successors(block).filter(|&to| seen.contains(to)).collect();
        let error = if headers.iter().any(|&header| !dominators.dominates(header, block)) {
            Diagnostic::error("this loop can be entered in more than one place")
                .note("DXIL needs reducible control flow")
                .help("remove the `goto` or the `case` label that jumps into the loop")
        } else if !headers.is_empty() && !can_return.contains(block) {
            Diagnostic::error("this loop never ends").help("DXIL needs a way out of every loop")
        } else {
            continue;
        };
        if let Some(branch) = fx.body.terminator(block) {
            fx.report(branch, error);
        }
    }
}

/// The input's own order reads best, so it is kept unless it could put a use before its definition.
fn order(body: &Body, cfg: &Cfg, dominators: &Dominators) -> Vec<Block> {
    let mut placed = EntitySet::new();
    for block in body.blocks() {
        if dominators.parent(block).is_some_and(|parent| !placed.contains(parent)) {
            return cfg.reverse_postorder().to_vec();
        }
        placed.insert(block);
    }
    body.blocks().collect()
}

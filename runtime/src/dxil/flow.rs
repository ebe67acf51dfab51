//! Brings control flow into DXIL's shape, or refuses it.
//!
//! Afterwards every block is reachable and can reach a `ret`, and every loop has one way in.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::context::FunctionContext;
use crate::Diagnostic;
use crate::ir::{Block, Body, Cfg, Dominators, Op, Type};

/// The blocks of a body whose shape is settled.
pub(super) struct Flow {
    /// Each block comes after those that dominate it.
    pub(super) order: Vec<Block>,
    /// The blocks that every thread runs.
    pub(super) unconditional: EntitySet<Block>,
    pub(super) dominators: Dominators,
}

pub(super) fn settle(fx: &mut FunctionContext<'_, '_>) -> Flow {
    let cfg = Cfg::new(&fx.body);
    let dominators = Dominators::new(&cfg);
    fx.body.remove_unreachable_blocks(&cfg);

    let mut exits = Vec::new();
    for &block in cfg.reverse_postorder() {
        if let Some(last) = fx.body.terminator(block)
            && matches!(fx.body[last].op, Op::Ret | Op::Unreachable)
        {
            // DXIL has no `unreachable`, and anything may stand for it.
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

    // What dominates the first and the last in preorder dominates those between.
    let place = |exit: &&Block| dominators.preorder_range(**exit).start;
    let ends = [exits.iter().min_by_key(place), exits.iter().max_by_key(place)];
    let dominates_exits =
        |block: &Block| ends.iter().flatten().all(|&&exit| dominators.dominates(*block, exit));
    let above_an_exit = std::iter::successors(exits.first().copied(), |&it| dominators.parent(it));
    let mut unconditional = EntitySet::new();
    unconditional.extend(above_an_exit.skip_while(|block| !dominates_exits(block)));
    Flow { order: order(&fx.body, &cfg, &dominators), unconditional, dominators }
}

fn check_loops(
    fx: &mut FunctionContext<'_, '_>,
    cfg: &Cfg,
    dominators: &Dominators,
    exits: &[Block],
) {
    let mut can_return = EntitySet::new();
    can_return.extend(exits.iter().copied());
    let mut waiting = exits.to_vec();
    while let Some(block) = waiting.pop() {
        waiting.extend(cfg.predecessors(block).iter().filter(|&&from| can_return.insert(from)));
    }

    let mut seen = EntitySet::new();
    for &block in cfg.reverse_postorder() {
        seen.insert(block);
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

/// The input's own order reads best, but it may put a use before its definition.
fn order(body: &Body, cfg: &Cfg, dominators: &Dominators) -> Vec<Block> {
    let mut placed = SecondaryMap::new();
    let is_fit = body.blocks().all(|block| {
        placed[block] = true;
        dominators.parent(block).is_none_or(|parent| placed[parent])
    });
    if is_fit { body.blocks().collect() } else { cfg.reverse_postorder().to_vec() }
}

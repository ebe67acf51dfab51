//! Turns the loads and stores of variables into SSA values. A phi is made only when a load
//! needs it, so the work follows the size of the result and not variables times blocks.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use dxtab_table::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Body, Cfg, Cursor, Dominators, Inst, Op, Type, Value};
use crate::limits;
use crate::pass::{Builder, Users};

/// A variable: the loads and stores of it, those of one block together and in order.
pub(super) struct Variable {
    pub ty: Type,
    pub accesses: Vec<Inst>,
}

/// Removes the accesses of each variable. Every block must be reachable.
pub(super) fn rewrite(b: &mut Builder<'_, '_>, variables: impl Iterator<Item = Variable>) {
    let flow = Flow::new(b.body);
    if flow.is_none() {
        let error = Diagnostic::error("the loops of this function nest too deeply")
            .note("the limit is reached by some thousands inside each other");
        b.cx.report.at_global(b.cursor.module, b.cursor.body.function, error);
    }
    let mut phis = Vec::new();
    for variable in variables {
        let (stored, exposed) = forward_within_blocks(b.body, &variable.accesses);
        let Some(flow) = flow.as_ref().filter(|_| !exposed.is_empty() && !b.is_full()) else {
            exposed.into_iter().for_each(|(load, _)| b.replace_or_report(load, Ok(None)));
            continue;
        };
        let scope = flow.scope(&stored, &exposed);
        let mut lookup = Lookup::new(flow, variable.ty, stored, scope);
        for (load, block) in exposed {
            let value = lookup.at_start(b, block);
            b.body.replace(load, value);
        }
        lookup.complete_phis(b, &mut phis);
    }
    if !b.is_full() {
        drop_trivial_merges(b, &phis);
    }
}

/// Gives what each block leaves in the variable, and the loads that come before any store.
fn forward_within_blocks(
    body: &mut Body,
    accesses: &[Inst],
) -> (FxHashMap<Block, Value>, Vec<(Inst, Block)>) {
    let (mut stored, mut exposed) = (FxHashMap::default(), Vec::new());
    for &inst in accesses {
        let block = body.block_of(inst).expect("an access is in a block");
        if let Op::Store(_) = body[inst].op {
            stored.insert(block, body.operand(inst, 0));
            body.remove(inst);
        } else if let Some(&value) = stored.get(&block) {
            body.replace(inst, value);
        } else {
            exposed.push((inst, block));
        }
    }
    (stored, exposed)
}

struct Flow {
    cfg: Cfg,
    dominators: Dominators,
    frontiers: SecondaryMap<Block, Vec<Block>>,
}

impl Flow {
    /// `None` if the frontiers pass their limit.
    fn new(body: &Body) -> Option<Self> {
        let mut room = limits::FRONTIER_ENTRIES;
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let mut frontiers = SecondaryMap::<Block, Vec<Block>>::new();
        for join in body.blocks() {
            for &from in cfg.predecessors(join) {
                let mut runner = Some(from);
                while let Some(block) = runner
                    && runner != dominators.parent(join)
                    && frontiers[block].last() != Some(&join)
                {
                    room = room.checked_sub(1)?;
                    frontiers[block].push(join);
                    runner = dominators.parent(block);
                }
            }
        }
        Some(Self { cfg, dominators, frontiers })
    }

    /// The places in preorder where a variable can need a phi. If a store comes before all its
    /// loads, as an initializer does, those are the blocks that the store dominates.
    fn scope(&self, stored: &FxHashMap<Block, Value>, exposed: &[(Inst, Block)]) -> Range<u32> {
        let range = |block| self.dominators.preorder_range(block);
        let first = stored.keys().map(|&block| range(block)).min_by_key(|range| range.start);
        let below = first.map(|first| first.start + 1..first.end);
        let holds_loads = |below: &Range<u32>| {
            exposed.iter().all(|&(_, block)| below.contains(&range(block).start))
        };
        below.filter(holds_loads).unwrap_or(0..u32::MAX)
    }
}

/// Finds one variable's value at the edges of blocks.
struct Lookup<'f> {
    flow: &'f Flow,
    ty: Type,
    stored: FxHashMap<Block, Value>,
    /// The blocks where different values may meet, each with its phi once that is needed.
    joins: FxHashMap<Block, Option<Inst>>,
    /// From each place in the dominator tree's preorder on: the nearest storing block or join above.
    nearest: Vec<(u32, Option<Block>)>,
    incomplete: Vec<(Inst, Block)>,
}

impl<'f> Lookup<'f> {
    fn new(flow: &'f Flow, ty: Type, stored: FxHashMap<Block, Value>, scope: Range<u32>) -> Self {
        let range = |block| flow.dominators.preorder_range(block);
        let mut marked: Vec<Block> = stored.keys().copied().collect();
        let (mut joins, mut next) = (FxHashMap::default(), 0);
        while let Some(&block) = marked.get(next) {
            next += 1;
            for &join in
                flow.frontiers[block].iter().filter(|&&it| scope.contains(&range(it).start))
            {
                if joins.insert(join, None).is_none() && !stored.contains_key(&join) {
                    marked.push(join);
                }
            }
        }

        marked.sort_unstable_by_key(|&block| range(block).start);
        let (mut nearest, mut open) = (vec![(0, None)], Vec::new());
        for block in marked.into_iter().map(Some).chain([None]) {
            let start = block.map_or(u32::MAX, |block| range(block).start);
            while let Some(ended) = open.pop_if(|&mut outer| range(outer).end <= start) {
                nearest.push((range(ended).end, open.last().copied()));
            }
            nearest.push((start, block));
            open.extend(block);
        }
        Self { flow, ty, stored, joins, nearest, incomplete: Vec::new() }
    }

    fn at_start(&mut self, cursor: &mut Cursor<'_, '_>, block: Block) -> Value {
        if let Some(phi) = self.joins.get_mut(&block) {
            return Value::from(*phi.get_or_insert_with(|| {
                let phi = cursor.phi(block, self.ty, &[]);
                self.incomplete.push((phi, block));
                phi
            }));
        }
        match self.flow.dominators.parent(block) {
            Some(parent) => self.at_end(cursor, parent),
            None => cursor.module.undef(self.ty),
        }
    }

    fn at_end(&mut self, cursor: &mut Cursor<'_, '_>, block: Block) -> Value {
        let place = self.flow.dominators.preorder_range(block).start;
        let entry = self.nearest.partition_point(|&(start, _)| start <= place) - 1;
        let Some(source) = self.nearest[entry].1 else { return cursor.module.undef(self.ty) };
        self.stored.get(&source).copied().unwrap_or_else(|| self.at_start(cursor, source))
    }

    fn complete_phis(&mut self, cursor: &mut Cursor<'_, '_>, phis: &mut Vec<Inst>) {
        while let Some((phi, block)) = self.incomplete.pop() {
            let edges = self.flow.cfg.predecessors(block).iter();
            let operands: Vec<Value> =
                edges.flat_map(|&from| [self.at_end(cursor, from), from.into()]).collect();
            cursor.body.set_operands(phi, &operands);
            phis.push(phi);
        }
    }
}

/// The values that a phi or select chooses among.
pub(super) fn choices(body: &Body, merge: Inst) -> impl Iterator<Item = Value> {
    let is_phi = body[merge].op == Op::Phi;
    body.operands(merge).skip(usize::from(!is_phi)).step_by(1 + usize::from(is_phi))
}

/// Replaces those of these phis and selects that can only have one value.
pub(super) fn drop_trivial_merges(cursor: &mut Cursor<'_, '_>, merges: &[Inst]) {
    let users = Users::among(cursor.body, merges.iter().copied());
    let mut pending: std::collections::VecDeque<Inst> = merges.iter().rev().copied().collect();
    let mut is_pending: FxHashSet<Inst> = merges.iter().copied().collect();
    while let Some(merge) = pending.pop_front() {
        is_pending.remove(&merge);
        if cursor.body.block_of(merge).is_some()
            && let Some(value) = only_value(cursor, merge)
        {
            cursor.body.replace(merge, value);
            for &user in users.of(merge) {
                if is_pending.insert(user) {
                    pending.push_back(user);
                }
            }
        }
    }
}

fn only_value(cursor: &mut Cursor<'_, '_>, merge: Inst) -> Option<Value> {
    let (mut only, mut has_undefined) = (None, false);
    for value in choices(cursor.body, merge).filter(|&value| value != merge.into()) {
        if cursor.module.is_undefined(value) {
            has_undefined = true;
        } else if *only.get_or_insert(value) != value {
            return None;
        }
    }
    // An undefined choice may be taken for the other, if that is at hand on every path.
    let is_everywhere = |value: Value| {
        value.as_inst().is_none_or(|inst| cursor.body.block_of(inst) == Some(cursor.body.entry()))
    };
    match only {
        Some(value) => (!has_undefined || is_everywhere(value)).then_some(value),
        None => Some(cursor.module.undef(cursor.body[merge].ty)),
    }
}

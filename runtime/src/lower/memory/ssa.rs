//! Turns the loads and stores of variables into SSA values. A phi is made only when a load
//! needs it, so the work follows the size of the result and not variables times blocks.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Body, Cfg, Cursor, Dominators, Inst, Op, Type, Value};

/// A variable: the loads and stores of it, those of one block together and in order.
pub(super) struct Variable {
    pub ty: Type,
    pub accesses: Vec<Inst>,
}

/// Removes the accesses of each variable. Every block must be reachable.
pub(super) fn rewrite(cursor: &mut Cursor<'_, '_>, variables: impl Iterator<Item = Variable>) {
    let flow = Flow::new(cursor.body);
    let mut phis = Vec::new();
    for variable in variables {
        let (stored, exposed) = forward_within_blocks(cursor.body, &variable.accesses);
        if !exposed.is_empty() {
            let mut lookup = Lookup::new(&flow, variable.ty, stored);
            for (load, block) in exposed {
                let value = lookup.at_start(cursor, block);
                cursor.body.replace(load, value);
            }
            lookup.complete_phis(cursor, &mut phis);
        }
    }
    drop_trivial_merges(cursor, &phis);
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
    fn new(body: &Body) -> Self {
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
                    frontiers[block].push(join);
                    runner = dominators.parent(block);
                }
            }
        }
        Self { cfg, dominators, frontiers }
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
    fn new(flow: &'f Flow, ty: Type, stored: FxHashMap<Block, Value>) -> Self {
        let mut marked: Vec<Block> = stored.keys().copied().collect();
        let (mut joins, mut next) = (FxHashMap::default(), 0);
        while let Some(&block) = marked.get(next) {
            next += 1;
            for &join in &flow.frontiers[block] {
                if joins.insert(join, None).is_none() && !stored.contains_key(&join) {
                    marked.push(join);
                }
            }
        }

        let range = |block| flow.dominators.preorder_range(block);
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
    let mut users = FxHashMap::<Inst, Vec<Inst>>::default();
    for &merge in merges {
        for used in choices(cursor.body, merge).filter_map(Value::as_inst) {
            users.entry(used).or_default().push(merge);
        }
    }
    let mut pending: std::collections::VecDeque<Inst> = merges.iter().rev().copied().collect();
    let mut is_pending: FxHashSet<Inst> = merges.iter().copied().collect();
    while let Some(merge) = pending.pop_front() {
        is_pending.remove(&merge);
        if cursor.body.block_of(merge).is_some()
            && let Some(value) = only_value(cursor, merge)
        {
            cursor.body.replace(merge, value);
            let affected = users.remove(&merge).unwrap_or_default();
            pending.extend(affected.into_iter().filter(|&user| is_pending.insert(user)));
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

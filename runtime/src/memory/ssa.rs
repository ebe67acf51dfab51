//! SSA construction: turns the loads and stores of variables into values and phis.
//!
//! As in Cytron et al.'s method, a phi can be needed only in the iterated dominance frontier of
//! a variable's stores. But one is made only when a load reaches it, so the work follows the size
//! of the result, and not the number of variables times the number of blocks.

use std::collections::VecDeque;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use dxtab_table::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Body, Cfg, Cursor, Dominators, Inst, Op, Type, Value};
use crate::limits;
use crate::pass::{Builder, Users};

pub(super) struct Variable {
    pub ty: Type,
    /// Its loads and stores. Those of one block are in order.
    pub accesses: Vec<Inst>,
}

/// Removes the accesses of each variable. Every block must be reachable.
pub(super) fn construct(b: &mut Builder<'_, '_>, variables: Vec<Variable>) {
    let dominance = Dominance::new(b.body);
    if dominance.is_none() {
        let error = Diagnostic::error("the loops of this function nest too deeply")
            .note("the limit is reached by some thousands inside each other");
        b.cx.report.at_global(b.cursor.module, b.cursor.body.function, error);
    }

    let mut phis = Vec::new();
    for variable in variables {
        let local = forward_within_blocks(b.body, &variable.accesses);
        if local.exposed_loads.is_empty() {
            continue;
        }
        match &dominance {
            Some(dominance) if !b.is_full() => {
                let mut definitions = ReachingDefinitions::new(dominance, variable.ty, &local);
                for &(load, block) in &local.exposed_loads {
                    let value = definitions.at_start(b, block);
                    b.body.replace(load, value);
                }
                definitions.complete_phis(b, &mut phis);
            }
            // A limit has been reported, so the values no longer matter.
            _ => {
                for (load, _) in local.exposed_loads {
                    b.replace_or_report(load, Ok(None));
                }
            }
        }
    }
    if !b.is_full() {
        remove_trivial_merges(b, &phis);
    }
}

/// What is left of a variable's accesses once each block has been dealt with on its own.
#[derive(Default)]
struct LocalSummary {
    /// The last value that each block stores.
    last_stored: FxHashMap<Block, Value>,
    /// The loads that come before any store in their block.
    exposed_loads: Vec<(Inst, Block)>,
}

/// Removes the stores, and the loads that follow a store in the same block.
fn forward_within_blocks(body: &mut Body, accesses: &[Inst]) -> LocalSummary {
    let mut summary = LocalSummary::default();
    for &inst in accesses {
        let block = body.block_of(inst).expect("an access is in a block");
        if let Op::Store(_) = body[inst].op {
            summary.last_stored.insert(block, body.operand(inst, 0));
            body.remove(inst);
        } else if let Some(&value) = summary.last_stored.get(&block) {
            body.replace(inst, value);
        } else {
            summary.exposed_loads.push((inst, block));
        }
    }
    summary
}

struct Dominance {
    cfg: Cfg,
    tree: Dominators,
    frontiers: SecondaryMap<Block, Vec<Block>>,
}

impl Dominance {
    /// `None` if the frontiers pass their limit.
    fn new(body: &Body) -> Option<Self> {
        let cfg = Cfg::new(body);
        let tree = Dominators::new(&cfg);
        let mut frontiers = SecondaryMap::<Block, Vec<Block>>::new();
        let mut entries = 0;
        for join in body.blocks() {
            for &predecessor in cfg.predecessors(join) {
                let mut runner = Some(predecessor);
                while let Some(block) = runner
                    && runner != tree.parent(join)
                    && frontiers[block].last() != Some(&join)
                {
                    entries += 1;
                    if entries > limits::FRONTIER_ENTRIES {
                        return None;
                    }
                    frontiers[block].push(join);
                    runner = tree.parent(block);
                }
            }
        }
        Some(Self { cfg, tree, frontiers })
    }

    /// A block's position in a preorder of the dominator tree.
    fn position(&self, block: Block) -> u32 {
        self.tree.preorder_range(block).start
    }

    /// The positions at which a variable can need a phi. If one store dominates all its loads, as
    /// an initializer does, those are the blocks that this store dominates.
    fn phi_region(&self, local: &LocalSummary) -> Range<u32> {
        let everywhere = 0..u32::MAX;
        let first_store = local.last_stored.keys().min_by_key(|&&block| self.position(block));
        let Some(&first_store) = first_store else { return everywhere };
        let subtree = self.tree.preorder_range(first_store);
        let below = subtree.start + 1..subtree.end;
        let mut loads = local.exposed_loads.iter();
        if loads.all(|&(_, block)| below.contains(&self.position(block))) {
            below
        } else {
            everywhere
        }
    }
}

/// Finds one variable's value at the start and the end of blocks.
struct ReachingDefinitions<'d> {
    dominance: &'d Dominance,
    ty: Type,
    last_stored: &'d FxHashMap<Block, Value>,
    /// The blocks where different values may meet, each with its phi once a load has needed it.
    joins: FxHashMap<Block, Option<Inst>>,
    /// The nearest dominator that stores to the variable or is a join, for each run of blocks in
    /// the tree's preorder. See [`nearest_dominators`].
    nearest_definitions: Vec<(u32, Option<Block>)>,
    /// The phis that have no operands yet.
    incomplete_phis: Vec<(Inst, Block)>,
}

impl<'d> ReachingDefinitions<'d> {
    fn new(dominance: &'d Dominance, ty: Type, local: &'d LocalSummary) -> Self {
        let last_stored = &local.last_stored;
        let region = dominance.phi_region(local);

        // The joins are the iterated dominance frontier of the stores.
        let mut joins = FxHashMap::default();
        let mut defining: Vec<Block> = last_stored.keys().copied().collect();
        let mut next = 0;
        while let Some(&block) = defining.get(next) {
            next += 1;
            for &join in &dominance.frontiers[block] {
                if region.contains(&dominance.position(join))
                    && joins.insert(join, None).is_none()
                    && !last_stored.contains_key(&join)
                {
                    defining.push(join);
                }
            }
        }

        Self {
            dominance,
            ty,
            last_stored,
            joins,
            nearest_definitions: nearest_dominators(&dominance.tree, defining),
            incomplete_phis: Vec::new(),
        }
    }

    fn at_start(&mut self, cursor: &mut Cursor<'_, '_>, block: Block) -> Value {
        match self.joins.get(&block) {
            Some(&Some(phi)) => phi.into(),
            Some(None) => {
                let phi = cursor.phi(block, self.ty, &[]);
                self.joins.insert(block, Some(phi));
                self.incomplete_phis.push((phi, block));
                phi.into()
            }
            None => match self.dominance.tree.parent(block) {
                Some(parent) => self.at_end(cursor, parent),
                None => cursor.module.undef(self.ty),
            },
        }
    }

    fn at_end(&mut self, cursor: &mut Cursor<'_, '_>, block: Block) -> Value {
        let position = self.dominance.position(block);
        let entry = self.nearest_definitions.partition_point(|&(start, _)| start <= position) - 1;
        let (_, Some(defining)) = self.nearest_definitions[entry] else {
            return cursor.module.undef(self.ty);
        };
        match self.last_stored.get(&defining) {
            Some(&value) => value,
            None => self.at_start(cursor, defining),
        }
    }

    /// Gives each phi its operands, which may call for further phis, and adds it to `phis`.
    fn complete_phis(&mut self, cursor: &mut Cursor<'_, '_>, phis: &mut Vec<Inst>) {
        while let Some((phi, block)) = self.incomplete_phis.pop() {
            let mut operands = Vec::new();
            for &predecessor in self.dominance.cfg.predecessors(block) {
                operands.push(self.at_end(cursor, predecessor));
                operands.push(predecessor.into());
            }
            cursor.body.set_operands(phi, &operands);
            phis.push(phi);
        }
    }
}

/// Divides the preorder of the tree into runs, within each of which one of `blocks` is the nearest
/// dominator among them. Gives where each run starts, with that block.
fn nearest_dominators(tree: &Dominators, mut blocks: Vec<Block>) -> Vec<(u32, Option<Block>)> {
    blocks.sort_unstable_by_key(|&block| tree.preorder_range(block).start);
    let mut runs = vec![(0, None)];
    let mut ancestors: Vec<Block> = Vec::new();
    // The `None` at the end closes the subtrees that are still open.
    for block in blocks.into_iter().map(Some).chain([None]) {
        let start = block.map_or(u32::MAX, |block| tree.preorder_range(block).start);
        while let Some(&ancestor) = ancestors.last()
            && tree.preorder_range(ancestor).end <= start
        {
            ancestors.pop();
            runs.push((tree.preorder_range(ancestor).end, ancestors.last().copied()));
        }
        runs.push((start, block));
        if let Some(block) = block {
            ancestors.push(block);
        }
    }
    runs
}

/// Which operands of a phi or select are the values that it chooses among.
pub(super) fn input_indices(body: &Body, merge: Inst) -> impl Iterator<Item = usize> + use<> {
    let count = body.operands(merge).len();
    match body[merge].op {
        Op::Phi => (0..count).step_by(2),
        _ => (1..count).step_by(1),
    }
}

/// The values that a phi or select chooses among.
pub(super) fn inputs(body: &Body, merge: Inst) -> impl Iterator<Item = Value> {
    input_indices(body, merge).map(move |index| body.operand(merge, index))
}

/// Replaces those of these phis and selects that can only have one value.
pub(super) fn remove_trivial_merges(cursor: &mut Cursor<'_, '_>, merges: &[Inst]) {
    let users = Users::among(cursor.body, merges.iter().copied());
    let mut worklist: VecDeque<Inst> = merges.iter().rev().copied().collect();
    let mut in_worklist: FxHashSet<Inst> = merges.iter().copied().collect();
    while let Some(merge) = worklist.pop_front() {
        in_worklist.remove(&merge);
        if cursor.body.block_of(merge).is_some()
            && let Some(value) = only_value(cursor, merge)
        {
            cursor.body.replace(merge, value);
            for &user in users.of(merge) {
                if in_worklist.insert(user) {
                    worklist.push_back(user);
                }
            }
        }
    }
}

/// The value that can stand for a merge, if its inputs are all alike.
fn only_value(cursor: &mut Cursor<'_, '_>, merge: Inst) -> Option<Value> {
    let mut only = None;
    let mut has_undefined_input = false;
    for value in inputs(cursor.body, merge) {
        if cursor.module.is_undefined(value) {
            has_undefined_input = true;
        } else if value != merge.into() {
            if only.is_some_and(|other| other != value) {
                return None;
            }
            only = Some(value);
        }
    }
    let Some(value) = only else { return Some(cursor.module.undef(cursor.body[merge].ty)) };

    // An undefined input may be taken for the other one, but only if that dominates the merge.
    if has_undefined_input
        && let Some(definition) = value.as_inst()
        && cursor.body.block_of(definition) != Some(cursor.body.entry())
    {
        return None;
    }
    Some(value)
}

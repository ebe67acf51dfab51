//! Makes code on the way out of a loop part of the loop. As DXC does, it follows that code with a
//! branch back to the header which is never taken, on a condition that a driver does not fold.
//!
//! ```llvm
//! leave:
//!   %sum = call i32 @llvm.dx.wave.reduce.usum(i32 1) [ "convergencectrl"(token %iteration) ]
//!   br label %after
//! ```
//!
//! becomes
//!
//! ```llvm
//!   %zero = load i32, ptr @dx.break.cond        ; in the entry block
//!   %always = icmp eq i32 %zero, 0
//! leave:
//!   %sum = call i32 @llvm.dx.wave.reduce.usum(i32 1)
//!   br i1 %always, label %after, label %latch
//! ```

use cranelift_entity::SecondaryMap;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{
    Access, Block, Body, Cfg, Dominators, GlobalData, GlobalKind, Inst, IntPredicate, Linkage, Op,
    Type, Value,
};
use crate::pass::{BREAK_CONDITION, Builder};

pub(super) type Blocks = IndexSet<Block, FxBuildHasher>;

/// The edges of one body, which are kept up to date so that each loop costs only its own size.
pub(super) struct LoopExits {
    predecessors: SecondaryMap<Block, Vec<Block>>,
    dominators: Dominators,
    /// For each new block, an old one that the same loop headers dominate.
    stand_ins: FxHashMap<Block, Block>,
    /// The condition that is always true, once it has been loaded.
    always: Option<Value>,
}

impl LoopExits {
    /// Every block must be reachable.
    pub fn new(body: &Body) -> Self {
        let cfg = Cfg::new(body);
        let mut predecessors = SecondaryMap::new();
        for block in body.blocks() {
            predecessors[block] = cfg.predecessors(block).to_vec();
        }
        let dominators = Dominators::new(&cfg);
        Self { predecessors, dominators, stand_ins: FxHashMap::default(), always: None }
    }

    /// Extends the loop whose header makes `token` over `calls`, which come in the order in which
    /// they run. Returns the blocks that this adds, or `None` if there is no such loop.
    pub fn extend_loop(
        &mut self,
        b: &mut Builder<'_, '_>,
        token: Inst,
        calls: &[Inst],
    ) -> Option<Blocks> {
        let block_of = |inst| b.body.block_of(inst).expect("the call is in a block");
        let header = block_of(token);
        let mut latches = self.predecessors[header].clone();
        latches.retain(|&from| self.dominators.dominates(header, self.stand_in(from)));
        if latches.is_empty() || self.stand_ins.contains_key(&header) {
            return None;
        }

        let mut members = Blocks::from_iter([header]);
        self.add_with_predecessors(&mut members, latches.iter().copied());
        let natural_size = members.len();
        let last_calls: IndexMap<Block, Inst, FxBuildHasher> =
            calls.iter().map(|&call| (block_of(call), call)).collect();
        self.add_with_predecessors(&mut members, last_calls.keys().copied());
        if members.len() == natural_size {
            return Some(Blocks::default());
        }

        // What follows the last call in its block may belong after the loop.
        for (block, call) in last_calls {
            if !b.body.successors(block).any(|next| members.contains(&next)) {
                self.split_after(b.body, block, call);
            }
        }
        let mut exits = IndexMap::<Block, Vec<Block>, FxBuildHasher>::default();
        for &block in &members[natural_size..] {
            for next in b.body.successors(block).filter(|next| !members.contains(next)) {
                exits.entry(next).or_default().push(block);
            }
        }
        let mut guards = Vec::new();
        for (target, sources) in exits {
            let guard = b.body.split_predecessors(&sources, target);
            self.note_new_block(&sources, guard, target, header);
            self.add_edge_to_header(b, guard, target, header);
            guards.push(guard);
        }
        add_unchanged_values(b.body, header, &guards);
        latches.extend(guards);
        let latch = b.body.merge_latches(&latches, header);
        self.note_new_block(&latches, latch, header, header);
        Some(members.split_off(natural_size))
    }

    fn stand_in(&self, block: Block) -> Block {
        self.stand_ins.get(&block).copied().unwrap_or(block)
    }

    /// Adds `blocks`, and the blocks on each path to them from one that is a member already.
    fn add_with_predecessors(&self, members: &mut Blocks, blocks: impl Iterator<Item = Block>) {
        let mut pending: Vec<Block> = blocks.collect();
        while let Some(block) = pending.pop() {
            if members.insert(block) {
                pending.extend(&self.predecessors[block]);
            }
        }
    }

    fn split_after(&mut self, body: &mut Body, block: Block, call: Inst) {
        let rest = body.next_inst(call).expect("a call does not end its block");
        let tail = body.split_block(rest);
        body.append_jump(block, tail, body[call].origin);
        for next in body.successors(tail).collect::<Blocks>() {
            for from in &mut self.predecessors[next] {
                if *from == block {
                    *from = tail;
                }
            }
        }
        self.predecessors[tail] = vec![block];
        self.stand_ins.insert(tail, self.stand_in(block));
    }

    /// Records that the edges from `sources` to `target` now pass `block`, in `header`'s loop.
    fn note_new_block(&mut self, sources: &[Block], block: Block, target: Block, header: Block) {
        let moved: Blocks = sources.iter().copied().collect();
        self.predecessors[target].retain(|from| !moved.contains(from));
        self.predecessors[target].push(block);
        self.predecessors[block] = sources.to_vec();
        self.stand_ins.insert(block, header);
    }

    fn add_edge_to_header(
        &mut self,
        b: &mut Builder<'_, '_>,
        guard: Block,
        target: Block,
        header: Block,
    ) {
        let jump = b.body.terminator(guard).expect("a guard ends in a jump");
        let always = *self.always.get_or_insert_with(|| load_break_condition(b));
        b.body.set_operands(jump, &[always, target.into(), header.into()]);
        self.predecessors[header].push(guard);
    }
}

/// Gives the header's phis their own values for edges that are never taken.
fn add_unchanged_values(body: &mut Body, header: Block, guards: &[Block]) {
    for phi in body.phis(header).collect::<Vec<_>>() {
        let mut operands = body.operand_list(phi);
        for &guard in guards {
            operands.extend([Value::from(phi), guard.into()]);
        }
        body.set_operands(phi, &operands);
    }
}

fn load_break_condition(b: &mut Builder<'_, '_>) -> Value {
    let ty = b.module.types.array(Type::I32, 1);
    let init = Some(b.module.zero(ty));
    let declared = b.module.find_global(BREAK_CONDITION).filter(|&variable| {
        let data = &b.module[variable];
        data.is_variable() && data.initializer() == init && data.address_space == 0
    });
    let variable = declared.unwrap_or_else(|| {
        let kind = GlobalKind::Variable { init, constant: true };
        let mut data = GlobalData::new(BREAK_CONDITION, ty, kind);
        data.linkage = Linkage::Internal;
        b.module.add_global(data)
    });

    let is_code = |&inst: &Inst| !matches!(b.body[inst].op, Op::Alloca { .. });
    let first = b.body.insts().find(is_code).expect("the entry block has a terminator");
    b.go_before(first);
    let pointer = b.module.address_of(variable);
    let zero = b.load(Type::I32, pointer, Access::default());
    b.icmp_imm(IntPredicate::Eq, zero, 0)
}

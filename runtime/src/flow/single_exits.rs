//! Gives each loop one exit, in a function that has wave ops.
//!
//! Lanes that leave a loop meet again after it. But if the loop is left for two places, such as by
//! `break` and by `return`, the edges do not say where that is. A driver may then take one of the
//! places for part of the loop, and run its wave ops with too few lanes. With one exit there is no
//! doubt. Phis there say which way each lane goes on, and carry its values.
//!
//! ```llvm
//! header:
//!   br i1 %done, label %after, label %body
//! body:
//!   br i1 %found, label %return, label %header
//! ```
//!
//! becomes, with an empty block on each edge to `%exit`,
//!
//! ```llvm
//! exit:
//!   %0 = phi i1 [ true, %from_header ], [ false, %from_body ]
//!   br i1 %0, label %after, label %return
//! ```

use cranelift_entity::SecondaryMap;
use dxtab_table::model::OpFlag;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::ir::{
    Block, Body, Cfg, Cursor, Dominators, Flags, Inst, InstData, Module, Op, Position, Type, Value,
};
use crate::pass::Context;

/// Each level of nesting takes a walk over the body, so deeper loops are left as they are.
const DEEPEST: usize = 32;
/// The phis grow with the square of the number of places, so a loop with more is left too.
const MOST_TARGETS: usize = 32;

/// A loop that is left for more than one place.
struct Loop {
    /// Each place, with the loop's blocks that lead to it.
    targets: IndexMap<Block, Vec<Block>, FxBuildHasher>,
    /// The values that are used after the loop, but are not defined on every way out of it. Each
    /// has its uses, as an instruction and the index of an operand.
    escaping: IndexMap<Inst, Vec<(Inst, usize)>, FxBuildHasher>,
}

/// Every block must be reachable.
pub(super) fn run(module: &mut Module<'_>, body: &mut Body, cx: &Context<'_>) {
    let is_wave_op = |inst| cx.called_op(module, body, inst).is_some_and(|op| op.has(OpFlag::Wave));
    // Without tokens, a wave op before a `break` is outside its loop, and might be meant inside.
    if !cx.had_convergence_tokens || !body.insts().any(is_wave_op) {
        return;
    }
    // The exit of an inner loop may become a way out of the loop around it.
    for headers in headers_by_depth(body).iter().rev() {
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let mut loops = find_loops(body, &cfg, &dominators, headers);
        loops.retain(|found| can_use_phis(module, body, found));

        // The uses come first, since changing an edge moves the operands of phis.
        let phis: Vec<_> = loops.iter().map(|found| redirect_uses(body, found)).collect();
        for (found, phis) in loops.iter().zip(phis) {
            add_exit(module, body, &dominators, found, &phis);
        }
    }
}

/// The headers of the outermost loops, then of the loops directly in those, and so on.
fn headers_by_depth(body: &Body) -> Vec<Vec<Block>> {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let mut depths = SecondaryMap::<Block, usize>::new();
    let mut headers: Vec<Vec<Block>> = Vec::new();
    for &block in cfg.reverse_postorder() {
        let depth = depths[block];
        if depth == DEEPEST || latches(&cfg, &dominators, block).is_empty() {
            continue;
        }
        if depth == headers.len() {
            headers.push(Vec::new());
        }
        headers[depth].push(block);
        for member in loop_blocks(&cfg, &dominators, block) {
            depths[member] += 1;
        }
    }
    headers
}

/// The blocks that go back to `header`.
pub(super) fn latches(cfg: &Cfg, dominators: &Dominators, header: Block) -> Vec<Block> {
    let mut latches = cfg.predecessors(header).to_vec();
    latches.retain(|&from| cfg.is_reachable(from) && dominators.dominates(header, from));
    latches
}

fn loop_blocks(
    cfg: &Cfg,
    dominators: &Dominators,
    header: Block,
) -> IndexSet<Block, FxBuildHasher> {
    let mut blocks = IndexSet::from_iter([header]);
    let mut pending = latches(cfg, dominators, header);
    while let Some(block) = pending.pop() {
        if blocks.insert(block) {
            pending.extend(cfg.predecessors(block));
        }
    }
    blocks
}

/// Those of the loops at `headers` that need an exit. None of them may be in another.
fn find_loops(body: &Body, cfg: &Cfg, dominators: &Dominators, headers: &[Block]) -> Vec<Loop> {
    let mut loops = Vec::new();
    let mut loop_of = SecondaryMap::<Block, Option<usize>>::new();
    for &header in headers {
        let blocks = loop_blocks(cfg, dominators, header);
        let mut targets = IndexMap::<Block, Vec<Block>, _>::default();
        for &block in &blocks {
            for next in body.successors(block).filter(|next| !blocks.contains(next)) {
                targets.entry(next).or_default().push(block);
            }
        }
        if (2..=MOST_TARGETS).contains(&targets.len()) {
            for block in blocks {
                loop_of[block] = Some(loops.len());
            }
            loops.push(Loop { targets, escaping: IndexMap::default() });
        }
    }

    for user in body.insts().filter(|&inst| !body[inst].op.is_debug()) {
        for (index, operand) in body.operands(user).enumerate() {
            let Some(definition) = operand.as_inst() else { continue };
            let Some(owner) = loop_of[block_of(body, definition)] else { continue };
            if loop_of[block_of_use(body, user, index)] != Some(owner) {
                loops[owner].escaping.entry(definition).or_default().push((user, index));
            }
        }
    }
    for Loop { targets, escaping } in &mut loops {
        escaping.retain(|&definition, _| {
            !targets.values().all(|sources| reaches(body, dominators, definition, sources))
        });
    }
    loops
}

fn block_of(body: &Body, inst: Inst) -> Block {
    body.block_of(inst).expect("the instruction is in a block")
}

/// A phi uses a value at the end of the predecessor that it names after it.
fn block_of_use(body: &Body, user: Inst, index: usize) -> Block {
    if body[user].op == Op::Phi {
        return body.operand(user, index + 1).as_block().expect("a phi names predecessors");
    }
    block_of(body, user)
}

/// Whether a value is defined at the end of each of `blocks`.
fn reaches(body: &Body, dominators: &Dominators, definition: Inst, blocks: &[Block]) -> bool {
    blocks.iter().all(|&block| dominators.dominates(block_of(body, definition), block))
}

/// DXIL has no phis of handles, pointers or structs.
fn can_use_phis(module: &Module<'_>, body: &Body, found: &Loop) -> bool {
    let phis_after = found.targets.keys().flat_map(|&target| body.phis(target));
    let mut carried = found.escaping.keys().copied().chain(phis_after);
    carried.all(|inst| module.types.bit_width(body[inst].ty).is_some())
}

/// Makes the uses after the loop name phis instead, which are empty and in no block yet.
fn redirect_uses(body: &mut Body, found: &Loop) -> Vec<Inst> {
    let mut phis = Vec::new();
    for (&definition, uses) in &found.escaping {
        let data = InstData { op: Op::Phi, flags: Flags::NONE, ..body[definition] };
        let phi = body.create(data, &[]);
        for &(user, index) in uses {
            body.set_operand(user, index, phi.into());
        }
        phis.push(phi);
    }
    phis
}

/// `phis` has one for each escaping value.
fn add_exit(
    module: &mut Module<'_>,
    body: &mut Body,
    dominators: &Dominators,
    found: &Loop,
    phis: &[Inst],
) {
    // The lanes for each target first gather in a block of their own, which then leads to the exit.
    let mut gathering = Vec::new();
    for (&target, sources) in &found.targets {
        gathering.push(body.split_predecessors(sources, target));
    }
    let exit = body.add_block_after(gathering[gathering.len() - 1]);
    let mut cursor = Cursor::new(module, body, Position::End(exit));
    for &block in &gathering {
        let jump = cursor.body.terminator(block).expect("the new block ends in a jump");
        cursor.body.set_operand(jump, 0, exit.into());
        cursor.origin = cursor.body[jump].origin;
    }

    for (&definition, &phi) in found.escaping.keys().zip(phis) {
        let unused = cursor.module.zero(cursor.body[phi].ty);
        let mut incoming = Vec::new();
        for (sources, &block) in found.targets.values().zip(&gathering) {
            let is_defined = reaches(cursor.body, dominators, definition, sources);
            incoming.push((if is_defined { definition.into() } else { unused }, block));
        }
        cursor.body.set_incoming(phi, incoming);
        cursor.body.move_to(phi, Position::End(exit));
    }

    // A chain of branches sends the lanes on. The last target takes those that are left.
    let exit = Exit { block: exit, gathering: &gathering };
    let targets: Vec<Block> = found.targets.keys().copied().collect();
    let last = targets.len() - 1;
    let mut test = exit.block;
    for index in 0..last {
        let is_taken = cursor.module.bool(true);
        let is_taken = exit.carry(&mut cursor, is_taken, Type::I1, index);
        let is_last_test = index + 1 == last;
        let next = if is_last_test { targets[last] } else { cursor.body.add_block_after(test) };
        cursor.position = Position::End(test);
        cursor.branch(is_taken, targets[index], next);
        exit.update_phis(&mut cursor, targets[index], index, test);
        if is_last_test {
            exit.update_phis(&mut cursor, next, last, test);
        }
        test = next;
    }
}

/// The one exit of a loop, and its predecessors.
struct Exit<'g> {
    block: Block,
    gathering: &'g [Block],
}

impl Exit<'_> {
    /// A phi that is `value` for the lanes from one predecessor, and zero for the others.
    fn carry(&self, cursor: &mut Cursor<'_, '_>, value: Value, ty: Type, from: usize) -> Value {
        let zero = cursor.module.zero(ty);
        let mut incoming: Vec<_> = self.gathering.iter().map(|&block| (zero, block)).collect();
        incoming[from].0 = value;
        cursor.phi(self.block, ty, &incoming).into()
    }

    /// Makes `target`'s phis name `source` where they named one of the predecessors.
    fn update_phis(&self, cursor: &mut Cursor<'_, '_>, target: Block, from: usize, source: Block) {
        for phi in cursor.body.phis(target).collect::<Vec<_>>() {
            let mut incoming: Vec<_> = cursor.body.incoming(phi).collect();
            for (value, block) in &mut incoming {
                if *block == self.gathering[from] {
                    *value = self.carry(cursor, *value, cursor.body[phi].ty, from);
                    *block = source;
                }
            }
            cursor.body.set_incoming(phi, incoming);
        }
    }
}

//! Eliminates common subexpressions.
//!
//! Afterwards no instruction repeats the work of one that dominates it. That covers arithmetic, the
//! ops that touch no memory, and reads of resources that nothing can write. An op that depends on
//! which other threads are running, as a wave op or a derivative does, always stays where it is.
//!
//! ```text
//! %a = mul i32 %x, %y           %a = mul i32 %x, %y
//! %b = mul i32 %y, %x     =>
//! %c = add i32 %a, %b           %c = add i32 %a, %a
//! ```

use cranelift_entity::SecondaryMap;
use dxtab_table::model::{Memory, OpFlag};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::enums::ResourceClass;
use crate::handles::creation::{self, Creation};
use crate::ir::{
    Body, CallSite, Cfg, Cursor, Dominators, Flags, Inst, Module, Op, Operands, Type, Value,
};
use crate::pass::{Context, dead_code};

/// The ops whose results depend on the threads that run them together.
const CROSS_THREAD: [OpFlag; 4] =
    [OpFlag::Convergent, OpFlag::Wave, OpFlag::Gradient, OpFlag::Derivative];

/// What an instruction computes.
#[derive(PartialEq, Eq, Hash)]
struct Expression {
    op: Op,
    ty: Type,
    /// A precise result must not be replaced by a fast one.
    fast_math: Flags,
    operands: Operands,
}

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body, cx: &Context<'_>) {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let mut blocks = cfg.reverse_postorder().to_vec();
    blocks.sort_unstable_by_key(|&block| dominators.preorder_range(block).start);

    let mut seen = Seen::new(body);
    let mut has_folded = false;
    for block in blocks {
        let mut next = body.first_inst(block);
        while let Some(inst) = next {
            next = body.next_inst(inst);
            if fold_select(module, body, inst) {
                has_folded = true;
                continue;
            }
            if !depends_only_on_operands(module, body, cx, inst) {
                continue;
            }
            let latest = seen.latest_like(body, inst);
            let earlier = *latest;
            let home = body.block_of(earlier).expect("the latest one is never replaced");
            if earlier != inst && dominators.dominates(home, block) {
                // The one that stays may keep only the flags, such as `nsw`, that both have.
                let flags = body[inst].flags;
                body[earlier].flags &= flags;
                body.replace(inst, earlier.into());
            } else {
                // In preorder, what does not dominate this block dominates no later one either.
                *latest = inst;
            }
        }
    }
    if has_folded {
        dead_code::run(module, body, cx);
    }
}

/// The latest instruction that computes each expression so far.
///
/// Most values have one user. So the first expression that uses a value is kept with that value,
/// and only further ones are hashed.
struct Seen {
    by_newest_operand: SecondaryMap<Inst, Option<Inst>>,
    others: FxHashMap<Expression, Inst>,
}

impl Seen {
    fn new(body: &Body) -> Self {
        Self {
            by_newest_operand: SecondaryMap::with_capacity(body.inst_capacity()),
            others: FxHashMap::with_capacity_and_hasher(body.inst_count() / 4, FxBuildHasher),
        }
    }

    /// The entry for what `inst` computes. A new entry holds `inst` itself.
    fn latest_like(&mut self, body: &Body, inst: Inst) -> &mut Inst {
        if let Some(newest) = body.operands(inst).filter_map(Value::as_inst).max() {
            let first = self.by_newest_operand[newest].get_or_insert(inst);
            if *first == inst || Expression::of(body, *first) == Expression::of(body, inst) {
                return first;
            }
        }
        self.others.entry(Expression::of(body, inst)).or_insert(inst)
    }
}

/// Removes a select whose two values have turned out to be one. Gives whether it did.
fn fold_select(module: &mut Module<'_>, body: &mut Body, inst: Inst) -> bool {
    if body[inst].op != Op::Select {
        return false;
    }
    let ty = body[inst].ty;
    let operands = body.operand_list(inst);
    let Some(value) = Cursor::before(module, body, inst).fold(Op::Select, ty, &operands) else {
        return false;
    };
    body.replace(inst, value);
    true
}

impl Expression {
    fn of(body: &Body, inst: Inst) -> Self {
        let data = body[inst];
        let op = match data.op {
            Op::Call { callee, .. } => Op::Call { callee, site: CallSite::PLAIN },
            other => other,
        };
        let mut operands = body.operand_list(inst);
        if matches!(op, Op::Binary(binary) if binary.is_commutative()) {
            operands.sort_unstable();
        }
        Self { op, ty: data.ty, fast_math: data.flags & Flags::FAST, operands }
    }
}

fn depends_only_on_operands(
    module: &Module<'_>,
    body: &Body,
    cx: &Context<'_>,
    inst: Inst,
) -> bool {
    // Metadata may say something that holds for only one of two instructions.
    if !body.attachments(inst).is_empty() {
        return false;
    }
    match body[inst].op {
        Op::Binary(_)
        | Op::ICmp(_)
        | Op::FCmp(_)
        | Op::Cast(_)
        | Op::Select
        | Op::Gep(_)
        | Op::ExtractElement
        | Op::InsertElement
        | Op::ShuffleVector
        | Op::ExtractValue
        | Op::InsertValue => true,
        Op::Call { .. } => is_repeatable_call(module, body, cx, inst),
        _ => false,
    }
}

fn is_repeatable_call(module: &Module<'_>, body: &Body, cx: &Context<'_>, call: Inst) -> bool {
    let Some(op) = cx.called_op(module, body, call) else { return false };
    if op.has_effect() || CROSS_THREAD.into_iter().any(|flag| op.has(flag)) {
        return false;
    }
    if op.memory == Memory::None || class_of(module, body, cx, call.into()).is_some() {
        return true;
    }

    // An op that reads memory other than through a handle reads some state that can change.
    let mut reads_resource = false;
    for index in op.handle_operands() {
        // The opcode comes before the op's own operands.
        match class_of(module, body, cx, body.operand(call, index + 1)) {
            Some(ResourceClass::UAV) | None => return false,
            Some(_) => reads_resource = true,
        }
    }
    reads_resource
}

/// The class of the resource that a value is the handle of.
fn class_of(
    module: &Module<'_>,
    body: &Body,
    cx: &Context<'_>,
    handle: Value,
) -> Option<ResourceClass> {
    let creation = creation::read(module, body, cx, handle.as_inst()?)?;
    match creation.ok()? {
        Creation::ById { class, .. } => Some(class),
        Creation::ByRange { properties, .. } | Creation::FromHeap { properties } => {
            Some(properties.class)
        }
    }
}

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

use std::collections::hash_map::Entry;

use dxtab_table::model::{Memory, OpFlag};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::enums::ResourceClass;
use crate::handles::creation::{self, Creation};
use crate::ir::{
    BinaryOp, Block, Body, CallSite, Cfg, Cursor, Dominators, Flags, Inst, Module, Op, Type, Value,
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
    operands: SmallVec<[Value; 4]>,
}

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body, cx: &Context<'_>) {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let mut blocks = cfg.reverse_postorder().to_vec();
    blocks.sort_unstable_by_key(|&block| dominators.preorder_range(block).start);

    // In preorder, an instruction that does not dominate this block dominates no later one. So the
    // latest of each expression is the only one worth keeping.
    let mut available = FxHashMap::<Expression, (Inst, Block)>::default();
    available.reserve(body.unordered().count());
    let mut has_folded = false;
    for block in blocks {
        let mut next = body.first_inst(block);
        while let Some(inst) = next {
            next = body.next_inst(inst);
            if fold_select(module, body, inst) {
                has_folded = true;
                continue;
            }
            let Some(expression) = Expression::of(module, body, cx, inst) else { continue };
            match available.entry(expression) {
                Entry::Occupied(entry) if dominators.dominates(entry.get().1, block) => {
                    let (earlier, _) = *entry.get();
                    // It may promise only what both did.
                    // The one that stays may keep only the flags, such as `nsw`, that both have.
                    let flags = body[inst].flags;
                    body[earlier].flags &= flags;
                    body.replace(inst, earlier.into());
                }
                entry => {
                    entry.insert_entry((inst, block));
                }
            }
        }
    }
    body.resolve_operands();
    if has_folded {
        dead_code::run(module, body, cx);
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
    /// `None` unless an instruction's result depends on its operands alone.
    fn of(module: &Module<'_>, body: &Body, cx: &Context<'_>, inst: Inst) -> Option<Self> {
        let data = body[inst];
        let op = match data.op {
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
            | Op::InsertValue => data.op,
            Op::Call { callee, .. } if is_repeatable_call(module, body, cx, inst) => {
                Op::Call { callee, site: CallSite::PLAIN }
            }
            _ => return None,
        };
        // Metadata may say something that holds for only one of the two.
        if !body.attachments(inst).is_empty() {
            return None;
        }

        let mut operands: SmallVec<[Value; 4]> = body.operands(inst).collect();
        if is_commutative(op) {
            operands.sort_unstable();
        }
        Some(Self { op, ty: data.ty, fast_math: data.flags & Flags::FAST, operands })
    }
}

fn is_commutative(op: Op) -> bool {
    use BinaryOp::{Add, And, FAdd, FMul, Mul, Or, Xor};
    matches!(op, Op::Binary(Add | Mul | And | Or | Xor | FAdd | FMul))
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

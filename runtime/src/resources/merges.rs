//! Takes accesses off phis and selects of handles, which DXIL does not allow.
//!
//! Afterwards each access uses a binding call of its own. Where that could be one of several, the
//! access is repeated under a branch. Choosing an index instead would be shorter, but could make a
//! uniform index divergent, so that is done only for one marked non-uniform, or for many.

use super::bindings::{Bindings, Handle, INDEX};
use crate::ir::{Inst, Op, Type, Value};
use crate::memory::access::MemoryOp;
use crate::memory::choices::{Choices, Facts, Input, dispatch};
use crate::memory::{Address, Addresses, Offset, Root};
use crate::pass::{Builder, shape};
use dxtab_table::model::Native;

/// The most elements of one array of resources that each get a branch.
const MOST_BRANCHES: usize = 4;

/// A handle and its index.
type Source = (Handle, Value);

pub(super) fn is_handle_merge(b: &Builder<'_, '_>, inst: Inst) -> bool {
    matches!(b.body[inst].op, Op::Phi | Op::Select)
        && shape::is_handle(&b.module.types, b.body[inst].ty)
}

fn classify(b: &Builder<'_, '_>, bindings: &Bindings, value: Value) -> Input<Source> {
    match (value.as_inst(), bindings.handle(b, value)) {
        (Some(call), Some(handle)) => {
            Input::Source((handle, b.body.operand(call, INDEX)), Offset::default())
        }
        (Some(inst), None) => Input::Merge(inst, Offset::default()),
        _ if value.is_const() => Input::Undefined,
        _ => Input::Unknown,
    }
}

pub(super) fn run(b: &mut Builder<'_, '_>, bindings: &mut Bindings) {
    let merges: Vec<Inst> = b.body.insts().filter(|&inst| is_handle_merge(b, inst)).collect();
    if merges.is_empty() {
        return;
    }
    let choices = Choices::new(b, &merges, |b, value| classify(b, bindings, value));
    let is_unbound = |facts: &Facts| facts.tags.is_empty() && !facts.is_unknown;
    for (&merge, _) in choices.merges.iter().filter(|(_, facts)| is_unbound(facts)) {
        b.replace_or_report(merge, Ok(None));
    }
    let tags = choices.tags(b, |b, value| classify(b, bindings, value));
    let indices = choices.mirror(
        b,
        Type::I32,
        |_| true,
        |b, _, value, indices| match classify(b, bindings, value) {
            Input::Source((_, index), _) => Some(index),
            _ => indices.get(&value.as_inst()?).copied(),
        },
    );

    let mut addresses = Addresses::default();
    for inst in b.instructions().into_iter().rev() {
        // An access either takes the handle itself, or goes through a pointer that was made from it.
        let (operand, taker, offset) = match (MemoryOp::of(b, inst), b.native(inst)) {
            (Some(op), _) => {
                let address = addresses.of(b, op.pointer(b));
                let Root::Element(call) = Root::of(b, address.root) else { continue };
                (op.operand, call, Some(address.offset))
            }
            (_, Some(native)) if native != Native::GetPointer => (0, inst, None),
            _ => continue,
        };
        let handle = b.body.operands(taker).next();
        let Some((merge, facts)) = handle.and_then(|handle| choices.known(handle)) else {
            continue;
        };
        let source = |tag: u32| choices.sources[tag as usize];
        let mut sorted = facts.tags.clone();
        sorted.sort_by_key(|&tag| source(tag).0.binding);
        let by_resource =
            sorted.chunk_by(|&first, &second| source(first).0.binding == source(second).0.binding);
        let arms = by_resource.flat_map(|tags| {
            let is_one =
                tags.len() > MOST_BRANCHES || tags.iter().any(|&tag| source(tag).0.is_non_uniform);
            tags.chunks(if is_one { tags.len() } else { 1 })
        });

        let ty = b.type_of(b.body.operand(inst, operand));
        dispatch(
            b,
            (inst, operand),
            tags.get(&merge).copied(),
            &arms.collect::<Vec<_>>(),
            |b, arm| {
                let (mut handle, mut index) = source(arm[0]);
                handle.is_non_uniform |= arm.len() > 1;
                if arm.len() > 1 || !index.is_const() {
                    index = indices[&merge];
                }
                let handle = bindings.bind(b, handle, index);
                let Some(offset) = offset.clone() else { return handle };
                let (data, element) = (b.body[taker], b.body.operand(taker, 1));
                let root = b.insert(data.op, data.ty, data.flags, &[handle, element]).into();
                Address { root, offset }.emit(b, ty)
            },
        );
    }
}

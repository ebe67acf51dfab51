//! Takes accesses off phis and selects of handles, which DXIL does not allow.
//!
//! Afterwards each access uses a binding call of its own. Where that could be one of several, the
//! access is repeated under a branch for each. Within one array of resources, choosing the index
//! would be shorter, but could make a uniform index divergent. So that is done only if the index
//! is marked non-uniform already, or if there are many candidates.
//!
//! An op that needs its neighbours, as `Sample` does for its derivatives, must not move under a
//! branch. It is done on each candidate, and its result is chosen.
//!
//! ```text
//! %h = select i1 %c, %first, %second    =>    if %c { %x = load from %first }
//! %x = load from %h                           else  { %x = load from %second }
//! ```

use dxtab_table::model::Native;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::binding::Binding;
use super::op_handle;
use crate::ir::{BinaryOp, Inst, Op, Type, Value};
use crate::memory::access::MemoryOp;
use crate::memory::choices::{Choices, Input, MergeFacts, ParallelValues, dispatch};
use crate::memory::{Address, Addresses, Offset, Root};
use crate::pass::{Builder, Error};

/// The most elements of one array of resources that each get a branch.
const MAX_BRANCHES: usize = 4;

/// A binding and its index.
type Source = (Binding, Value);

pub(super) fn is_handle_merge(b: &Builder<'_, '_>, inst: Inst) -> bool {
    matches!(b.body[inst].op, Op::Phi | Op::Select) && b.is_handle(inst.into())
}

fn classify(b: &Builder<'_, '_>, value: Value) -> Input<Source> {
    if let Some(source) = Binding::of(b, value) {
        Input::Source(source, Offset::default())
    } else if let Some(inst) = value.as_inst() {
        Input::Merge(inst, Offset::default())
    } else if value.is_const() {
        Input::Undefined
    } else {
        Input::Unknown
    }
}

pub(super) fn run(b: &mut Builder<'_, '_>) {
    let merges: Vec<Inst> = b.body.insts().filter(|&inst| is_handle_merge(b, inst)).collect();
    if merges.is_empty() {
        return;
    }
    let choices = Choices::new(b, &merges, |b, value| classify(b, value));
    for (&merge, facts) in &choices.merges {
        let is_unbound = facts.tags.is_empty() && !facts.is_unknown;
        if is_unbound {
            b.replace_or_report(merge, Ok(None));
        }
    }
    let tags = choices.tags(b, |b, value| classify(b, value));
    let indices = choices.merge_in_parallel(b, Type::I32, |_| true, index_of);

    let mut rewriter = Rewriter { choices, tags, indices, addresses: Addresses::default() };
    // Last to first, so that splitting a block moves few instructions.
    let mut pending = b.instructions();
    while let Some(user) = pending.pop() {
        // The copies of an op with two handles may each have a second merge to get rid of.
        pending.extend(rewriter.rewrite_one_operand(b, user));
    }
}

/// The index of the handle that is one input of a merge.
fn index_of(
    b: &mut Builder<'_, '_>,
    _: &MergeFacts,
    handle: Value,
    indices: &ParallelValues,
) -> Option<Value> {
    match Binding::of(b, handle) {
        Some((_, index)) => Some(index),
        None => indices.get(&handle.as_inst()?).copied(),
    }
}

/// How an operand is made from a handle.
enum Derivation {
    /// The operand is the handle.
    None,
    /// It is a `casthandle` of it.
    Cast(Inst),
    /// It is a pointer, at an offset from what this call gives for the handle.
    Pointer(Inst, Offset),
}

/// An operand that is made from a merge whose sources are all known.
struct Use {
    operand: usize,
    ty: Type,
    merge: Inst,
    derivation: Derivation,
}

struct Rewriter {
    choices: Choices<Source>,
    /// For each merge, the number of the source that it has chosen.
    tags: ParallelValues,
    /// For each merge, the index of that source.
    indices: ParallelValues,
    addresses: Addresses,
}

impl Rewriter {
    /// Returns the instructions that now do the user's work, if it used a merge.
    fn rewrite_one_operand(&mut self, b: &mut Builder<'_, '_>, user: Inst) -> Vec<Inst> {
        let Some(found) = self.find_use(b, user) else {
            return Vec::new();
        };
        let op = b.cx.called_op(b.module, b.body, user);
        let convergent_op = op.filter(|op| op.is_convergent());
        let arms = self.arms(found.merge, convergent_op.is_some());
        let tag = self.tags.get(&found.merge).copied();
        match (convergent_op, tag) {
            (Some(op), Some(_)) if arms.len() > 1 && op.has_effect() => {
                let message = format!("`{}` cannot be given one of several resources", op.name);
                let help = "put them in an array of resources, and choose the index";
                b.replace_or_report(user, Err(Error::new(message).help(help)));
                Vec::new()
            }
            (Some(_), Some(tag)) if arms.len() > 1 => self.speculate(b, user, &found, tag, &arms),
            _ => {
                let arms: Vec<&[u32]> = arms.iter().map(Vec::as_slice).collect();
                dispatch(b, (user, found.operand), tag, &arms, |b, arm| {
                    let (binding, index) = self.source(found.merge, arm);
                    found.derive_from(b, binding, index)
                })
            }
        }
    }

    /// The first operand of `user` that is made from a merge.
    fn find_use(&mut self, b: &mut Builder<'_, '_>, user: Inst) -> Option<Use> {
        let mut candidates = Vec::new();
        if let Some(access) = MemoryOp::of(b, user) {
            let address = self.addresses.of(b, access.pointer(b));
            if let Root::Element(call) = Root::of(b, address.root) {
                let derivation = Derivation::Pointer(call, address.offset);
                candidates.push((access.operand, b.body.operand(call, 0), derivation));
            }
        } else if b.cx.called_op(b.module, b.body, user).is_some() {
            for (operand, value) in b.body.operands(user).enumerate() {
                if let Some(cast) = value.as_inst()
                    && let Some(handle) = op_handle::cast_operand(b, value)
                {
                    candidates.push((operand, handle, Derivation::Cast(cast)));
                }
            }
        } else if !matches!(
            b.native(user)?,
            Native::GetPointer | Native::GetBasePointer | Native::CastHandle
        ) {
            candidates.push((0, b.body.operands(user).next()?, Derivation::None));
        }
        candidates.into_iter().find_map(|(operand, handle, derivation)| {
            let (merge, _) = self.choices.known(handle)?;
            let ty = b.type_of(b.body.operand(user, operand));
            Some(Use { operand, ty, merge, derivation })
        })
    }

    /// Groups the tags of a merge's sources. Each group gets one copy of the user.
    fn arms(&self, merge: Inst, is_convergent: bool) -> Vec<Vec<u32>> {
        let mut by_resource = IndexMap::<Binding, Vec<u32>, FxBuildHasher>::default();
        for &tag in &self.choices.merges[&merge].tags {
            by_resource.entry(self.binding(tag).resource()).or_default().push(tag);
        }
        let mut arms = Vec::new();
        for tags in by_resource.into_values() {
            let is_non_uniform = tags.iter().any(|&tag| self.binding(tag).is_non_uniform);
            if is_convergent || is_non_uniform || tags.len() > MAX_BRANCHES {
                arms.push(tags);
            } else {
                arms.extend(tags.into_iter().map(|tag| vec![tag]));
            }
        }
        arms
    }

    fn binding(&self, tag: u32) -> Binding {
        self.choices.sources[tag as usize].0
    }

    /// The binding and the index that stand for all the sources in an arm.
    fn source(&self, merge: Inst, arm: &[u32]) -> Source {
        let (mut binding, mut index) = self.choices.sources[arm[0] as usize];
        if arm.len() > 1 {
            binding.is_non_uniform = true;
        }
        if arm.len() > 1 || !index.is_const() {
            index = self.indices[&merge];
        }
        (binding, index)
    }

    /// Does the user's work for every arm, and chooses among the results.
    fn speculate(
        &self,
        b: &mut Builder<'_, '_>,
        user: Inst,
        found: &Use,
        tag: Value,
        arms: &[Vec<u32>],
    ) -> Vec<Inst> {
        b.go_before(user);
        let data = b.body[user];
        let mut operands = b.body.operand_list(user);
        let mut copies = Vec::new();
        let mut result = None;
        for arm in arms {
            if b.is_full() {
                break;
            }
            let mut is_chosen = b.equals(tag, arm[0]);
            for &other in &arm[1..] {
                let is_other = b.equals(tag, other);
                is_chosen = b.binary(BinaryOp::Or, is_chosen, is_other);
            }
            let (mut binding, mut index) = self.source(found.merge, arm);
            if !index.is_const() {
                // The index that was chosen for another array may lie outside this one.
                let first = b.i32(0);
                index = b.select(is_chosen, index, first);
                binding.is_non_uniform = true;
            }
            operands[found.operand] = found.derive_from(b, binding, index);
            let copy = b.insert(data.op, data.ty, data.flags, &operands);
            copies.push(copy);
            result = Some(match result {
                Some(earlier) => b.select(is_chosen, copy.into(), earlier),
                None => copy.into(),
            });
        }
        b.replace_or_report(user, Ok(result));
        copies
    }
}

impl Use {
    /// Makes the operand again, from a new binding call.
    fn derive_from(&self, b: &mut Builder<'_, '_>, binding: Binding, index: Value) -> Value {
        let handle = binding.emit(b, index);
        match &self.derivation {
            Derivation::None => handle,
            Derivation::Cast(cast) => copy_with_handle(b, *cast, handle),
            Derivation::Pointer(call, offset) => {
                let root = copy_with_handle(b, *call, handle);
                Address { root, offset: offset.clone() }.emit(b, self.ty)
            }
        }
    }
}

fn copy_with_handle(b: &mut Builder<'_, '_>, call: Inst, handle: Value) -> Value {
    let data = b.body[call];
    let mut operands = b.body.operand_list(call);
    operands[0] = handle;
    b.insert(data.op, data.ty, data.flags, &operands).into()
}

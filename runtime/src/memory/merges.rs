//! Takes accesses off phis and selects of pointers.
//!
//! Afterwards an access or copy reaches an object, a parameter or a resource's element through
//! GEPs alone, and pointers into one object are compared as offsets. A merge stays only where its
//! pointer is used as a value, or where it may come from memory or from a call.
//!
//! ```text
//! %a = getelementptr i32, ptr @table, i32 %i
//! %b = getelementptr i32, ptr @table, i32 %j
//! %p = select i1 %c, ptr %a, ptr %b             =>    %k = select i1 %c, i32 %i, i32 %j
//!                                                     %p = getelementptr i32, ptr @table, i32 %k
//! %x = load i32, ptr %p                               %x = load i32, ptr %p
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::MemoryOp;
use super::address::{Address, Addresses, Root, is_derivation};
use super::choices::{Choices, Input, MergeFacts, ParallelValues, dispatch};
use super::copies;
use super::offset::Offset;
use crate::ir::{Global, Inst, IntPredicate, Op, Operands, Type, Value, ValueKind};
use crate::pass::Builder;

/// What a merged pointer can point into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// A root that can be used anywhere in the function.
    Object(Value),
    /// Any element of a resource that this intrinsic gives a pointer to.
    Element(Global),
}

pub(super) fn is_pointer_merge(b: &Builder<'_, '_>, inst: Inst) -> bool {
    matches!(b.body[inst].op, Op::Phi | Op::Select) && b.is_pointer(inst.into())
}

pub(super) fn is_pointer_comparison(b: &Builder<'_, '_>, inst: Inst) -> bool {
    matches!(b.body[inst].op, Op::ICmp(_)) && b.is_pointer(b.body.operand(inst, 0))
}

/// Gives whether anything changed.
pub(super) fn run(b: &mut Builder<'_, '_>) -> bool {
    let insts = b.instructions();
    let merges: Vec<Inst> =
        insts.iter().copied().filter(|&inst| is_pointer_merge(b, inst)).collect();
    let mut addresses = Addresses::default();
    let choices = Choices::new(b, &merges, |b, value| classify(b, &mut addresses, value));
    let mut rewriter = Rewriter { choices, addresses, parallel: None };

    let mut changed = false;
    for &inst in insts.iter().rev() {
        if is_pointer_comparison(b, inst) {
            changed |= rewriter.rewrite_comparison(b, inst);
        } else if !merges.is_empty() {
            changed |= rewriter.rewrite_access(b, inst);
        }
    }
    if !merges.is_empty() {
        changed |= remove_unused_pointers(b);
    }
    changed
}

fn classify(b: &mut Builder<'_, '_>, addresses: &mut Addresses, pointer: Value) -> Input<Source> {
    let Address { root, offset } = addresses.of(b, pointer);
    match Root::of(b, root) {
        Root::Element(call) => {
            let intrinsic = b.body[call].op.callee().expect("an element comes from a call");
            Input::Source(Source::Element(intrinsic), offset)
        }
        Root::Alloca(..) | Root::Variable(_) => Input::Source(Source::Object(root), offset),
        Root::Unknown => match root.kind() {
            ValueKind::Param(_) => Input::Source(Source::Object(root), offset),
            ValueKind::Inst(inst) => Input::Merge(inst, offset),
            _ if b.module.is_undefined(root) => Input::Undefined,
            _ => Input::Unknown,
        },
    }
}

/// The operands that an instruction reads or writes memory through.
fn accessed_operands(b: &Builder<'_, '_>, inst: Inst) -> Range<usize> {
    match MemoryOp::of(b, inst) {
        Some(op) => op.operand..op.operand + 1,
        None => 0..copies::pointer_count(b, inst),
    }
}

struct Rewriter {
    choices: Choices<Source>,
    addresses: Addresses,
    /// These are made when the first instruction needs them.
    parallel: Option<ParallelMerges>,
}

impl Rewriter {
    /// Gives whether the instruction accessed memory through a merge.
    fn rewrite_access(&mut self, b: &mut Builder<'_, '_>, inst: Inst) -> bool {
        let mut changed = false;
        // A copy has two pointers. The first may repeat it, and then each repeat has the second.
        let mut users = vec![inst];
        for operand in accessed_operands(b, inst) {
            let address = self.addresses.of(b, b.body.operand(users[0], operand));
            if self.choices.known(address.root).is_none() {
                continue;
            }
            for user in std::mem::take(&mut users) {
                users.extend(self.rewrite_operand(b, user, operand, &address));
            }
            changed = true;
        }
        changed
    }

    /// Replaces an operand whose root is a merge. Gives the instructions that do the user's work.
    fn rewrite_operand(
        &mut self,
        b: &mut Builder<'_, '_>,
        user: Inst,
        operand: usize,
        address: &Address,
    ) -> Vec<Inst> {
        let Self { choices, addresses, parallel } = self;
        let parallel = parallel.get_or_insert_with(|| ParallelMerges::new(b, choices, addresses));
        let (merge, facts) = choices.known(address.root).expect("the root is a known merge");
        let offset = merged_offset(b, merge, facts, &parallel.offsets).sum(&address.offset);
        let ty = b.type_of(b.body.operand(user, operand));
        let tag = parallel.tags.get(&merge).copied();
        let arms: Vec<&[u32]> = facts.tags.chunks(1).collect();

        dispatch(b, (user, operand), tag, &arms, |b, arm| {
            let root = match choices.sources[arm[0] as usize] {
                Source::Object(root) => root,
                Source::Element(intrinsic) => {
                    let args = &parallel.element_args[&intrinsic];
                    let args: Operands = args.iter().map(|arg| arg[&merge]).collect();
                    b.call(intrinsic, &args)
                }
            };
            Address { root, offset: offset.clone() }.emit(b, ty)
        })
    }

    /// Compares two pointers by their offsets. Gives `false` unless they point into one object.
    fn rewrite_comparison(&mut self, b: &mut Builder<'_, '_>, inst: Inst) -> bool {
        let Op::ICmp(predicate) = b.body[inst].op else { return false };
        let left = self.addresses.of(b, b.body.operand(inst, 0));
        let right = self.addresses.of(b, b.body.operand(inst, 1));
        let object = self.only_object(left.root);
        if object.is_none() || object != self.only_object(right.root) {
            return false;
        }

        let Self { choices, addresses, parallel } = self;
        let parallel = parallel.get_or_insert_with(|| ParallelMerges::new(b, choices, addresses));
        let offset_in_object = |address: Address| match choices.known(address.root) {
            Some((merge, facts)) => {
                merged_offset(b, merge, facts, &parallel.offsets).sum(&address.offset)
            }
            None => address.offset,
        };
        // An offset from a parameter may be negative, so only the difference has an order.
        let difference = offset_in_object(left).sum(&offset_in_object(right).negated());
        b.go_before(inst);
        let difference = difference.emit(b);
        let result = b.icmp_imm(signed(predicate), difference, 0);
        b.body.replace(inst, result);
        true
    }

    /// The object that a root points into, unless it is a merge of several.
    fn only_object(&self, root: Value) -> Option<Value> {
        let Some((_, facts)) = self.choices.known(root) else { return Some(root) };
        let [tag] = facts.tags[..] else { return None };
        match self.choices.sources[tag as usize] {
            Source::Object(object) => Some(object),
            Source::Element(_) => None,
        }
    }
}

fn signed(predicate: IntPredicate) -> IntPredicate {
    match predicate {
        IntPredicate::Ult => IntPredicate::Slt,
        IntPredicate::Ule => IntPredicate::Sle,
        IntPredicate::Ugt => IntPredicate::Sgt,
        IntPredicate::Uge => IntPredicate::Sge,
        other => other,
    }
}

/// The merges of numbers and handles that stand for the merges of pointers.
struct ParallelMerges {
    tags: ParallelValues,
    /// The offset from the merge's base, in steps of its stride.
    offsets: ParallelValues,
    /// For each intrinsic that gives an element, each of its arguments.
    element_args: FxHashMap<Global, Vec<ParallelValues>>,
}

impl ParallelMerges {
    fn new(b: &mut Builder<'_, '_>, choices: &Choices<Source>, addresses: &mut Addresses) -> Self {
        let tags = choices.tags(b, |b, value| classify(b, addresses, value));
        let offsets = merge_offsets(b, choices, addresses);
        let mut element_args = FxHashMap::default();
        for (tag, &source) in (0..).zip(&choices.sources) {
            if let Source::Element(intrinsic) = source {
                element_args.insert(intrinsic, merge_args(b, choices, addresses, tag, intrinsic));
            }
        }
        Self { tags, offsets, element_args }
    }
}

fn merge_offsets(
    b: &mut Builder<'_, '_>,
    choices: &Choices<Source>,
    addresses: &mut Addresses,
) -> ParallelValues {
    let varies = |facts: &MergeFacts| facts.offset.is_some_and(|(_, stride)| stride != 0);
    choices.merge_in_parallel(b, Type::I32, varies, |b, facts, input, offsets| {
        let offset = match classify(b, addresses, input) {
            Input::Source(_, offset) => offset,
            Input::Merge(from, offset) => {
                let (_, from_facts) = choices.known(from.into())?;
                merged_offset(b, from, from_facts, offsets).sum(&offset)
            }
            Input::Undefined | Input::Unknown => return None,
        };
        let (base, stride) = facts.offset?;
        Some(offset.minus(base as u64).divided(stride).emit(b))
    })
}

/// Merges each argument of the calls of `intrinsic`, which is the source with this tag.
fn merge_args(
    b: &mut Builder<'_, '_>,
    choices: &Choices<Source>,
    addresses: &mut Addresses,
    tag: u32,
    intrinsic: Global,
) -> Vec<ParallelValues> {
    let (_, params) = b.module.types.signature(b.module[intrinsic].ty);
    let params = params.to_vec();
    let has_source = |facts: &MergeFacts| facts.tags.contains(&tag);
    let mut args = Vec::new();
    for (index, ty) in params.into_iter().enumerate() {
        args.push(choices.merge_in_parallel(b, ty, has_source, |b, _, input, merged| {
            let root = addresses.of(b, input).root.as_inst()?;
            if b.body[root].op.callee() == Some(intrinsic) {
                Some(b.body.operand(root, index))
            } else {
                merged.get(&root).copied()
            }
        }));
    }
    args
}

/// The offset of a merged pointer within whichever source it has.
fn merged_offset(
    b: &Builder<'_, '_>,
    merge: Inst,
    facts: &MergeFacts,
    offsets: &ParallelValues,
) -> Offset {
    let (base, stride) = facts.offset.unwrap_or_default();
    let base = Offset::fixed(base);
    match offsets.get(&merge) {
        Some(&steps) => Offset::scaled(b, steps, stride, None).sum(&base),
        None => base,
    }
}

/// Removes the merges and GEPs that only feed each other. Gives whether a merge was among them.
fn remove_unused_pointers(b: &mut Builder<'_, '_>) -> bool {
    let is_pointer_step = |inst: Inst| is_pointer_merge(b, inst) || is_derivation(b, inst);
    let mut steps = Vec::new();
    let mut worklist = Vec::new();
    for inst in b.body.insts() {
        if is_pointer_step(inst) {
            steps.push(inst);
        } else if !b.body[inst].op.is_debug() {
            worklist.push(inst);
        }
    }

    let mut used = FxHashSet::default();
    while let Some(user) = worklist.pop() {
        for operand in b.body.operands(user).filter_map(Value::as_inst) {
            if is_pointer_step(operand) && used.insert(operand) {
                worklist.push(operand);
            }
        }
    }

    let mut removed_merge = false;
    for step in steps {
        if !used.contains(&step) {
            removed_merge |= is_pointer_merge(b, step);
            b.body.remove(step);
        }
    }
    removed_merge
}

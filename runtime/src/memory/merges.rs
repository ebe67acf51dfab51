//! Takes accesses off phis and selects of pointers.
//!
//! Afterwards an access or copy reaches an object, a parameter or a resource's element through
//! GEPs alone, and pointers into one object are compared as offsets. A merge stays only where
//! its pointer is used as a value, or where it may come from memory or from a call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::MemoryOp;
use super::address::derivation;
use super::choices::{Choices, Facts, Input, Mirror, dispatch};
use super::{Address, Addresses, Offset, Root, copies};
use crate::ir::{Global, Inst, Op, Type, Value, ValueKind};
use crate::pass::Builder;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// A root that is at hand everywhere in the function.
    Object(Value),
    /// Any element that this function gives a pointer to.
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
    let mut merged = Merged { choices, addresses, mirrors: None };

    let mut changed = false;
    for &inst in insts.iter().rev() {
        if is_pointer_comparison(b, inst) {
            changed |= merged.compare(b, inst).is_some();
        } else if !merges.is_empty() {
            let operands = match MemoryOp::of(b, inst) {
                Some(op) => op.operand..op.operand + 1,
                None => 0..copies::pointer_count(b, inst),
            };
            let mut users = vec![inst];
            for operand in operands {
                if let Some(address) = merged.through_merge(b, (users[0], operand)) {
                    let each =
                        users.iter().map(|&user| merged.redirect(b, (user, operand), &address));
                    (users, changed) = (each.flatten().collect(), true);
                }
            }
        }
    }
    if !merges.is_empty() {
        changed |= remove_unused(b);
    }
    changed
}

fn classify(b: &mut Builder<'_, '_>, addresses: &mut Addresses, pointer: Value) -> Input<Source> {
    let Address { root, offset } = addresses.of(b, pointer);
    match (Root::of(b, root), root.kind()) {
        (Root::Element(call), _) if let Some(callee) = b.body[call].op.callee() => {
            Input::Source(Source::Element(callee), offset)
        }
        (Root::Alloca(..) | Root::Variable(_), _) | (_, ValueKind::Param(_)) => {
            Input::Source(Source::Object(root), offset)
        }
        (_, ValueKind::Inst(inst)) => Input::Merge(inst, offset),
        _ if b.module.is_undefined(root) => Input::Undefined,
        _ => Input::Unknown,
    }
}

struct Mirrors {
    tags: Mirror,
    /// In steps of the merge's own stride.
    offsets: Mirror,
    /// The handle and the index that each kind of element is made from.
    elements: FxHashMap<Global, [Mirror; 2]>,
}

struct Merged {
    choices: Choices<Source>,
    addresses: Addresses,
    /// Made when the first access needs them.
    mirrors: Option<Mirrors>,
}

impl Merged {
    fn through_merge(
        &mut self,
        b: &mut Builder<'_, '_>,
        (user, operand): (Inst, usize),
    ) -> Option<Address> {
        let address = self.addresses.of(b, b.body.operand(user, operand));
        self.choices.known(address.root).is_some().then_some(address)
    }

    fn redirect(
        &mut self,
        b: &mut Builder<'_, '_>,
        user: (Inst, usize),
        address: &Address,
    ) -> Vec<Inst> {
        let mirrors =
            self.mirrors.get_or_insert_with(|| Mirrors::new(b, &self.choices, &mut self.addresses));
        let (merge, facts) = self.choices.known(address.root).expect("the root is a known merge");
        let offset = offset_of(b, merge, facts, &mirrors.offsets).sum(&address.offset);
        let ty = b.type_of(b.body.operand(user.0, user.1));
        let arms: Vec<&[u32]> = facts.tags.chunks(1).collect();
        dispatch(b, user, mirrors.tags.get(&merge).copied(), &arms, |b, arm| {
            let root = match self.choices.sources[arm[0] as usize] {
                Source::Object(root) => root,
                Source::Element(callee) => {
                    b.call(callee, &mirrors.elements[&callee].each_ref().map(|part| part[&merge]))
                }
            };
            Address { root, offset: offset.clone() }.emit(b, ty)
        })
    }

    fn compare(&mut self, b: &mut Builder<'_, '_>, inst: Inst) -> Option<()> {
        let Op::ICmp(predicate) = b.body[inst].op else { return None };
        let sides = [0, 1].map(|index| self.addresses.of(b, b.body.operand(inst, index)));
        let object = |side: &Address| match self.choices.known(side.root) {
            Some((_, Facts { tags, .. })) => {
                match (self.choices.sources[tags[0] as usize], tags.len()) {
                    (Source::Object(root), 1) => Some(root),
                    _ => None,
                }
            }
            None => Some(side.root),
        };
        if object(&sides[0])? != object(&sides[1])? {
            return None;
        }
        let mirrors =
            self.mirrors.get_or_insert_with(|| Mirrors::new(b, &self.choices, &mut self.addresses));
        b.go_before(inst);
        let [left, right] = sides.map(|side| match self.choices.known(side.root) {
            Some((merge, facts)) => offset_of(b, merge, facts, &mirrors.offsets).sum(&side.offset),
            None => side.offset,
        });
        // An offset from a parameter may be negative, so only their difference has an order.
        let difference = left.sum(&right.times(u64::MAX)).emit(b);
        let result = b.icmp_imm(signed(predicate), difference, 0);
        b.body.replace(inst, result);
        Some(())
    }
}

fn signed(predicate: crate::ir::IntPredicate) -> crate::ir::IntPredicate {
    use crate::ir::IntPredicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    match predicate {
        Ult => Slt,
        Ule => Sle,
        Ugt => Sgt,
        Uge => Sge,
        other => other,
    }
}

fn offset_of(b: &Builder<'_, '_>, merge: Inst, facts: &Facts, offsets: &Mirror) -> Offset {
    let (base, stride) = facts.offset.unwrap_or_default();
    let steps = offsets.get(&merge).map(|&steps| Offset::scaled(b, steps, stride, None));
    steps.unwrap_or_default().sum(&Offset::fixed(base))
}

impl Mirrors {
    fn new(b: &mut Builder<'_, '_>, choices: &Choices<Source>, addresses: &mut Addresses) -> Self {
        let tags = choices.tags(b, |b, value| classify(b, addresses, value));
        let varies = |facts: &Facts| facts.offset.is_some_and(|(_, stride)| stride != 0);
        let offsets = choices.mirror(b, Type::I32, varies, |b, facts, value, offsets| {
            let offset = match classify(b, addresses, value) {
                Input::Source(_, offset) => offset,
                Input::Merge(from, offset) => {
                    offset_of(b, from, choices.known(from.into())?.1, offsets).sum(&offset)
                }
                Input::Undefined | Input::Unknown => return None,
            };
            let (base, stride) = facts.offset?;
            Some(offset.minus(base as u64).divided(stride).emit(b))
        });

        let mut elements = FxHashMap::default();
        for (tag, &source) in (0..).zip(&choices.sources) {
            let Source::Element(callee) = source else { continue };
            let parts = [0, 1].map(|part| {
                let ty = b.module.types.signature(b.module[callee].ty).1[part];
                choices.mirror(
                    b,
                    ty,
                    |facts| facts.tags.contains(&tag),
                    |b, _, value, mirror| {
                        let root = addresses.of(b, value).root.as_inst()?;
                        let is_source = b.body[root].op.callee() == Some(callee);
                        if is_source {
                            Some(b.body.operand(root, part))
                        } else {
                            mirror.get(&root).copied()
                        }
                    },
                )
            });
            elements.insert(callee, parts);
        }
        Self { tags, offsets, elements }
    }
}

/// Removes the merges and GEPs that only feed each other, and gives whether there was a merge.
fn remove_unused(b: &mut Builder<'_, '_>) -> bool {
    let insts = b.instructions();
    let is_link = |inst: Inst| {
        is_pointer_merge(b, inst) || derivation(b.module, b.body, inst.into()).is_some()
    };
    let (links, mut pending): (Vec<Inst>, Vec<Inst>) = insts
        .into_iter()
        .filter(|&inst| !b.body[inst].op.is_debug())
        .partition(|&inst| is_link(inst));
    let mut used = FxHashSet::default();
    while let Some(user) = pending.pop() {
        let operands = b.body.operands(user).filter_map(Value::as_inst);
        pending.extend(operands.filter(|&inst| is_link(inst) && used.insert(inst)));
    }
    let mut removed_merge = false;
    for link in links.into_iter().filter(|link| !used.contains(link)) {
        removed_merge |= is_pointer_merge(b, link);
        b.body.remove(link);
    }
    removed_merge
}

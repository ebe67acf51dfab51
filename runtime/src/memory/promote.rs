//! Promotes allocas to SSA values, one for each scalar in them.
//!
//! An alloca qualifies if its address is only loaded from and stored to, at fixed offsets, and
//! no two accesses overlap in part. One that holds handles or pointers, which DXIL cannot keep
//! in memory, also qualifies with variable offsets: its accesses become chains of selects.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::access::{Kind, MemoryOp, Storage, scalars};
use super::address::derivation;
use super::cells::{choose, is_at, reinterpret};
use super::ssa::{self, Variable};
use super::{Addresses, Offset, Root};
use crate::ir::{Access, Flags, Inst, Op, Origin, Type, Types, Value};
use crate::pass::{Builder, Result, shape};

/// The most places that an access at a variable offset may choose among.
const MOST_CANDIDATES: usize = 4096;
/// The most scalars in such an access.
const MOST_CHOSEN: u64 = 16;

struct Candidate {
    alloca: Inst,
    ty: Type,
    /// By their offsets.
    slots: BTreeMap<u64, Variable>,
    accesses: Vec<(MemoryOp, Offset)>,
    /// GEPs and debug records, which go when the alloca does.
    dependents: Vec<Inst>,
}

/// Gives whether any alloca was promoted.
pub(super) fn run(b: &mut Builder<'_, '_>) -> bool {
    let mut candidates = find_candidates(b);
    if candidates.is_empty() {
        return false;
    }
    for candidate in &mut candidates {
        for (op, offset) in std::mem::take(&mut candidate.accesses) {
            b.go_before(op.inst);
            let outcome = op.perform(b, candidate, &offset);
            b.replace_or_report(op.inst, outcome);
        }
        candidate.dependents.iter().for_each(|&inst| b.body.remove(inst));
        b.body.remove(candidate.alloca);
    }
    b.origin = Origin::default();
    ssa::rewrite(b, candidates.into_iter().flat_map(|candidate| candidate.slots.into_values()));
    fold_again(b);
    true
}

fn find_candidates(b: &mut Builder<'_, '_>) -> Vec<Candidate> {
    let mut candidates = IndexMap::<Inst, Option<Candidate>, FxBuildHasher>::default();
    let mut addresses = Addresses::default();
    for inst in b.instructions() {
        let op = MemoryOp::of(b, inst).filter(|op| op.kind != Kind::Atomic);
        let is_dependent =
            b.body[inst].op.is_debug() || derivation(b.module, b.body, inst.into()).is_some();
        if let Op::Alloca { ty, .. } = b.body[inst].op {
            let (slots, accesses, dependents) = Default::default();
            let candidate = Candidate { alloca: inst, ty, slots, accesses, dependents };
            candidates.insert(inst, (b.body.operands(inst).len() == 0).then_some(candidate));
        }
        for (index, pointer) in b.pointer_operands(inst) {
            let address = addresses.of(b, pointer);
            let Root::Alloca(alloca, _) = Root::of(b, address.root) else { continue };
            let Some(entry) = candidates.get_mut(&alloca) else { continue };
            let Some(candidate) = entry else { continue };
            if is_dependent {
                candidate.dependents.push(inst);
            } else if let Some(op) = op.filter(|op| op.operand == index)
                && candidate.admits(b, &op, &address.offset)
            {
                candidate.accesses.push((op, address.offset));
            } else {
                *entry = None;
            }
        }
    }
    candidates.into_values().flatten().collect()
}

impl Candidate {
    fn admits(&mut self, b: &Builder<'_, '_>, op: &MemoryOp, at: &Offset) -> bool {
        let types = &b.module.types;
        let holds_addresses = || shape::contains(types, self.ty, shape::is_address);
        let is_plain = at.as_fixed().is_some() && !b.body[op.inst].flags.contains(Flags::VOLATILE);
        if !is_plain && (types.leaf_count(op.ty) > MOST_CHOSEN || !holds_addresses()) {
            return false;
        }
        scalars(types, op.ty).is_ok_and(|scalars| {
            scalars.into_iter().all(|(offset, ty)| {
                let places = self.places(types, &at.plus(offset), ty);
                places.is_some_and(|places| places.iter().all(|&at| self.claim(types, at, ty)))
            })
        })
    }

    /// Where a scalar at `at` may be. `None` if there are too many places, or one is of another size.
    fn places(
        &self,
        types: &Types<'_>,
        at: &Offset,
        ty: Type,
    ) -> Option<smallvec::SmallVec<[u64; 1]>> {
        let size = types.size(self.ty);
        let mut places = smallvec::SmallVec::new();
        if at.as_fixed().is_some() {
            places.extend(at.candidates(size));
            return Some(places);
        }
        for (count, place) in at.candidates(size).enumerate() {
            let Some((start, leaf)) = shape::leaf_at(types, self.ty, place) else { continue };
            if count == MOST_CANDIDATES {
                return None;
            }
            if start == place && is_castable(types, leaf, ty) {
                places.push(place);
            } else if !shape::is_address(types, leaf) && !shape::is_address(types, ty) {
                return None;
            }
        }
        Some(places)
    }

    /// Makes a slot, unless it would overlap another.
    fn claim(&mut self, types: &Types<'_>, at: u64, ty: Type) -> bool {
        match self.slots.range(..at + types.store_size(ty)).next_back() {
            Some((&start, slot)) if start == at => is_castable(types, slot.ty, ty),
            Some((&start, slot)) if start + types.store_size(slot.ty) > at => false,
            _ => self.slots.insert(at, Variable { ty, accesses: Vec::new() }).is_none(),
        }
    }

    fn get(&mut self, b: &mut Builder<'_, '_>, place: u64, ty: Type) -> Value {
        let slot = self.slots.get_mut(&place).expect("the slot was claimed");
        let load =
            b.insert(Op::Load(Access::default()), slot.ty, Flags::NONE, &[self.alloca.into()]);
        slot.accesses.push(load);
        reinterpret(b, load.into(), ty)
    }

    fn set(&mut self, b: &mut Builder<'_, '_>, place: u64, value: Value) {
        let slot = self.slots.get_mut(&place).expect("the slot was claimed");
        let value = reinterpret(b, value, slot.ty);
        slot.accesses.push(b.store(value, self.alloca.into(), Access::default()));
    }
}

fn is_castable(types: &Types<'_>, a: Type, b: Type) -> bool {
    a == b || types.bit_width(a).is_some_and(|bits| types.bit_width(b) == Some(bits))
}

impl Storage for Candidate {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let places = self.places(&b.module.types, at, ty).unwrap_or_default();
        let values: Vec<_> = places.iter().map(|&place| (place, self.get(b, place, ty))).collect();
        Ok(choose(b, at, &values).unwrap_or_else(|| b.module.undef(ty)))
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let ty = b.type_of(value);
        for place in self.places(&b.module.types, at, ty).unwrap_or_default() {
            let mut new = value;
            if at.as_fixed().is_none() {
                let (is_here, old) = (is_at(b, at, place), self.get(b, place, ty));
                new = b.select(is_here, value, old);
            }
            self.set(b, place, new);
        }
        Ok(())
    }
}

/// Folds what has constant operands now, so that offsets and bindings are seen to be fixed.
fn fold_again(b: &mut Builder<'_, '_>) {
    for inst in b.instructions() {
        let (data, operands) = (b.body[inst], b.body.operand_list(inst));
        if let Some(value) = b.fold(data.op, data.ty, &operands) {
            b.body.replace(inst, value);
        }
    }
}

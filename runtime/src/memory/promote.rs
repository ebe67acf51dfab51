//! Promotes allocas to SSA values, one for each scalar in them.
//!
//! An alloca qualifies if its address is only loaded from and stored to, at fixed offsets, and no
//! two accesses overlap in part. One that holds handles or pointers, which DXIL cannot keep in
//! memory, also qualifies with variable offsets: its accesses become chains of selects.
//!
//! ```text
//! %pair = alloca { i32, float }
//! store { i32, float } { i32 1, float 2.0 }, ptr %pair
//! %first = load i32, ptr %pair                            =>
//! ret i32 %first                                                ret i32 1
//! ```

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::access::{Kind, MemoryOp, Storage, scalars};
use super::address::{Addresses, Root, is_derivation};
use super::cells::{choose, is_at, reinterpret};
use super::offset::Offset;
use super::ssa::{self, Variable};
use crate::ir::{Access, Flags, Inst, Op, Origin, Type, Types, Value};
use crate::pass::{Builder, Result, shape};

/// The most slots that an access at a variable offset may choose among.
const MAX_SELECTED_SLOTS: usize = 4096;
/// The most scalars in such an access.
const MAX_SELECTED_SCALARS: u64 = 16;

/// An alloca that can be promoted, as far as its uses have been seen.
struct Candidate {
    alloca: Inst,
    ty: Type,
    /// A variable for each scalar that is accessed, by its offset.
    slots: BTreeMap<u64, Variable>,
    accesses: Vec<(MemoryOp, Offset)>,
    /// GEPs and debug records, which go when the alloca does.
    dependents: Vec<Inst>,
}

/// Gives whether any alloca was promoted.
pub(super) fn run(b: &mut Builder<'_, '_>) -> bool {
    let candidates = find_candidates(b);
    if candidates.is_empty() {
        return false;
    }

    // First each access becomes loads and stores of single slots. Then those become SSA values.
    let mut variables = Vec::new();
    for mut candidate in candidates {
        for (op, offset) in std::mem::take(&mut candidate.accesses) {
            b.go_before(op.inst);
            let outcome = op.perform(b, &mut candidate, &offset);
            b.replace_or_report(op.inst, outcome);
        }
        for inst in candidate.dependents {
            b.body.remove(inst);
        }
        b.body.remove(candidate.alloca);
        variables.extend(candidate.slots.into_values());
    }
    b.origin = Origin::default();
    ssa::construct(b, variables);
    fold_constants(b);
    true
}

fn find_candidates(b: &mut Builder<'_, '_>) -> Vec<Candidate> {
    // An alloca that has been ruled out maps to `None`.
    let mut candidates = IndexMap::<Inst, Option<Candidate>, FxBuildHasher>::default();
    let mut addresses = Addresses::default();
    for inst in b.instructions() {
        if let Op::Alloca { ty, .. } = b.body[inst].op
            && b.body.operands(inst).len() == 0
        {
            candidates.insert(inst, Some(Candidate::new(inst, ty)));
        }
        for (operand, pointer) in b.pointer_operands(inst) {
            let address = addresses.of(b, pointer);
            if let Root::Alloca(alloca, _) = Root::of(b, address.root)
                && let Some(entry) = candidates.get_mut(&alloca)
                && let Some(candidate) = entry
                && !candidate.add_use(b, inst, operand, address.offset)
            {
                *entry = None;
            }
        }
    }
    candidates.into_values().flatten().collect()
}

impl Candidate {
    fn new(alloca: Inst, ty: Type) -> Self {
        Self { alloca, ty, slots: BTreeMap::new(), accesses: Vec::new(), dependents: Vec::new() }
    }

    /// Records a use of the address at offset `at`. Gives whether promotion is still possible.
    fn add_use(&mut self, b: &Builder<'_, '_>, user: Inst, operand: usize, at: Offset) -> bool {
        if b.body[user].op.is_debug() || is_derivation(b, user) {
            self.dependents.push(user);
            return true;
        }
        let Some(op) = MemoryOp::of(b, user) else { return false };
        if op.kind == Kind::Atomic || op.operand != operand {
            return false;
        }

        let types = &b.module.types;
        if !at.is_fixed() || op.is_volatile(b) {
            let is_small = types.leaf_count(op.ty) <= MAX_SELECTED_SCALARS;
            if !is_small || !shape::contains(types, self.ty, shape::is_address) {
                return false;
            }
        }

        let Ok(scalars) = scalars(types, op.ty) else { return false };
        for (offset, ty) in scalars {
            let Some(slots) = self.possible_slots(types, &at.plus(offset), ty) else {
                return false;
            };
            if !slots.into_iter().all(|slot| self.add_slot(types, slot, ty)) {
                return false;
            }
        }
        self.accesses.push((op, at));
        true
    }

    /// The offsets of the slots that a scalar at `at` may be. `None` if there are too many, or if
    /// one of them holds a number of another size.
    fn possible_slots(
        &self,
        types: &Types<'_>,
        at: &Offset,
        ty: Type,
    ) -> Option<SmallVec<[u64; 1]>> {
        let offsets = at.candidates(types.size(self.ty));
        if at.is_fixed() {
            return Some(offsets.collect());
        }

        let mut slots = SmallVec::new();
        for (count, offset) in offsets.enumerate() {
            if count == MAX_SELECTED_SLOTS {
                return None;
            }
            let Some((start, leaf)) = shape::leaf_at(types, self.ty, offset) else { continue };
            if start == offset && is_bitcastable(types, leaf, ty) {
                slots.push(offset);
            } else if !shape::is_address(types, leaf) && !shape::is_address(types, ty) {
                return None;
            }
        }
        Some(slots)
    }

    /// Makes sure that there is a slot for this scalar. Gives `false` if it would overlap another.
    fn add_slot(&mut self, types: &Types<'_>, offset: u64, ty: Type) -> bool {
        let end = offset + types.store_size(ty);
        if let Some((&start, slot)) = self.slots.range(..end).next_back() {
            if start == offset {
                return is_bitcastable(types, slot.ty, ty);
            }
            if start + types.store_size(slot.ty) > offset {
                return false;
            }
        }
        self.slots.insert(offset, Variable { ty, accesses: Vec::new() });
        true
    }

    fn load_slot(&mut self, b: &mut Builder<'_, '_>, offset: u64, ty: Type) -> Value {
        let slot = self.slots.get_mut(&offset).expect("every access has its slots");
        let op = Op::Load(Access::default());
        let load = b.insert(op, slot.ty, Flags::NONE, &[self.alloca.into()]);
        slot.accesses.push(load);
        reinterpret(b, load.into(), ty)
    }

    fn store_slot(&mut self, b: &mut Builder<'_, '_>, offset: u64, value: Value) {
        let slot = self.slots.get_mut(&offset).expect("every access has its slots");
        let value = reinterpret(b, value, slot.ty);
        slot.accesses.push(b.store(value, self.alloca.into(), Access::default()));
    }
}

fn is_bitcastable(types: &Types<'_>, from: Type, to: Type) -> bool {
    from == to || types.bit_width(from).is_some_and(|bits| types.bit_width(to) == Some(bits))
}

impl Storage for Candidate {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let mut values = Vec::new();
        for slot in self.possible_slots(&b.module.types, at, ty).unwrap_or_default() {
            values.push((slot, self.load_slot(b, slot, ty)));
        }
        Ok(choose(b, at, &values).unwrap_or_else(|| b.module.undef(ty)))
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let ty = b.type_of(value);
        for slot in self.possible_slots(&b.module.types, at, ty).unwrap_or_default() {
            let new = if at.is_fixed() {
                value
            } else {
                let is_chosen = is_at(b, at, slot);
                let old = self.load_slot(b, slot, ty);
                b.select(is_chosen, value, old)
            };
            self.store_slot(b, slot, new);
        }
        Ok(())
    }
}

/// Folds what has constant operands now, so that offsets and bindings are seen to be fixed.
fn fold_constants(b: &mut Builder<'_, '_>) {
    for inst in b.instructions() {
        let data = b.body[inst];
        let operands = b.body.operand_list(inst);
        if let Some(value) = b.fold(data.op, data.ty, &operands) {
            b.body.replace(inst, value);
        }
    }
}

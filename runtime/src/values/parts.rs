//! Holding one value as several, which scalarizing and legalizing both do.
//!
//! A value that is split stays in the arena as an [`Op::Parts`] outside any block.
//! A value that has to stay whole, such as a parameter, is taken apart right
//! after its definition when a part is first needed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Body, Cursor, Flags, Inst, InstData, Op, Operands, Origin, Type, Value};

pub(super) type PartTypes = SmallVec<[Type; 8]>;

/// What a [`Splitter`] remembers within one function.
#[derive(Default)]
pub(super) struct Ledger {
    taken_apart: FxHashMap<Value, Inst>,
    /// Each phi that was split, with the operands that it had.
    phis: Vec<(Inst, Operands)>,
}

/// The instruction that holds a value's parts, if the value is split.
pub(super) fn as_split(body: &Body, value: Value) -> Option<Inst> {
    value.as_inst().filter(|&inst| matches!(body[inst].op, Op::Parts))
}

/// A pass that splits values. It visits definitions before their uses, phis aside.
pub(super) trait Splitter<'c, 'a: 'c> {
    fn cursor(&mut self) -> &mut Cursor<'c, 'a>;

    fn ledger(&mut self) -> &mut Ledger;

    /// Computes the parts of a whole value at the cursor.
    fn take_apart(&mut self, whole: Value) -> Operands;

    /// The parts of a value whose type is split.
    fn parts(&mut self, value: Value) -> Operands {
        let holder = self.holder(value);
        self.cursor().body.operand_list(holder)
    }

    /// The instruction whose operands are those parts.
    fn holder(&mut self, value: Value) -> Inst {
        let split = as_split(self.cursor().body, value);
        if let Some(known) = split.or_else(|| self.ledger().taken_apart.get(&value).copied()) {
            return known;
        }
        let cursor = self.cursor();
        let (ty, position) = (cursor.type_of(value), cursor.position);
        cursor.position = match value.as_inst() {
            Some(inst) => cursor.body.after(inst),
            None => cursor.body.start_of(cursor.body.entry()),
        };
        let origin = value.as_inst().map_or(cursor.origin, |inst| cursor.body[inst].origin);
        let origin = std::mem::replace(&mut cursor.origin, origin);
        let parts = self.take_apart(value);
        (self.cursor().position, self.cursor().origin) = (position, origin);
        let known = self.hold(ty, &parts);
        self.ledger().taken_apart.insert(value, known);
        known
    }

    /// A new split value.
    fn hold(&mut self, ty: Type, parts: &[Value]) -> Inst {
        let data = InstData { op: Op::Parts, ty, flags: Flags::NONE, origin: Origin::default() };
        self.cursor().body.create(data, parts)
    }

    /// Turns an instruction into a split value.
    fn split(&mut self, inst: Inst, parts: &[Value]) {
        let body = &mut *self.cursor().body;
        body.remove(inst);
        body[inst].op = Op::Parts;
        body.set_operands(inst, parts);
    }

    /// Splits the phi at the cursor into empty ones, which [`Self::finish_phis`] fills.
    fn split_phi(&mut self, phi: Inst, types: &[Type]) {
        let cursor = self.cursor();
        let (incoming, flags) = (cursor.body.operand_list(phi), cursor.body[phi].flags);
        let parts: Operands =
            types.iter().map(|&ty| cursor.insert(Op::Phi, ty, flags, &incoming).into()).collect();
        self.split(phi, &parts);
        self.ledger().phis.push((phi, incoming));
    }

    fn finish_phis(&mut self) {
        for (phi, incoming) in std::mem::take(&mut self.ledger().phis) {
            let phis = self.cursor().body.operand_list(phi);
            self.cursor().origin = self.cursor().body[phi].origin;
            for (index, &value) in incoming.iter().enumerate().step_by(2) {
                let value = self.cursor().body.resolve(value);
                let parts = self.parts(value);
                for (phi, part) in phis.iter().filter_map(|phi| phi.as_inst()).zip(parts) {
                    self.cursor().body.set_operand(phi, index, part);
                }
            }
        }
    }
}

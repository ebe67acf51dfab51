//! Holding one value as several parts, which scalarizing and legalizing both do.
//!
//! While such a pass runs, an instruction that it has split stays in the arena as an [`Op::Parts`],
//! outside any block, whose operands are the parts. A value that has to stay whole, such as a
//! parameter, is taken apart right after its definition when a part is first needed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Body, Cursor, Flags, Inst, InstData, Op, Operands, Origin, Type, Value};

pub(super) type PartTypes = SmallVec<[Type; 8]>;

/// What a [`Splitter`] remembers within one function.
#[derive(Default)]
pub(super) struct SplitState {
    /// The parts of each whole value that has been taken apart.
    taken_apart: FxHashMap<Value, Inst>,
    /// Each phi that was split, with the operands that it had.
    incomplete_phis: Vec<(Inst, Operands)>,
}

/// The [`Op::Parts`] of a value, if the value is split.
pub(super) fn as_split(body: &Body, value: Value) -> Option<Inst> {
    value.as_inst().filter(|&inst| matches!(body[inst].op, Op::Parts))
}

/// A pass that splits values. It must visit definitions before their uses, phis aside.
pub(super) trait Splitter<'c, 'a: 'c> {
    fn cursor(&mut self) -> &mut Cursor<'c, 'a>;

    fn state(&mut self) -> &mut SplitState;

    /// Computes the parts of a whole value at the cursor.
    fn take_apart(&mut self, whole: Value) -> Operands;

    /// The parts of a value whose type is split.
    fn parts(&mut self, value: Value) -> Operands {
        let holder = self.holder(value);
        self.cursor().body.operand_list(holder)
    }

    /// The instruction whose operands are the parts of a value.
    fn holder(&mut self, value: Value) -> Inst {
        if let Some(holder) = as_split(self.cursor().body, value) {
            return holder;
        }
        if let Some(&holder) = self.state().taken_apart.get(&value) {
            return holder;
        }

        // Parts that are made right after the definition can serve every later use.
        let cursor = self.cursor();
        let ty = cursor.type_of(value);
        let saved_position = cursor.position;
        let saved_origin = cursor.origin;
        match value.as_inst() {
            Some(definition) => {
                cursor.position = cursor.body.after(definition);
                cursor.origin = cursor.body[definition].origin;
            }
            None => cursor.position = cursor.body.start_of(cursor.body.entry()),
        }
        let parts = self.take_apart(value);
        self.cursor().position = saved_position;
        self.cursor().origin = saved_origin;

        let holder = self.hold(ty, &parts);
        self.state().taken_apart.insert(value, holder);
        holder
    }

    /// Makes a new split value.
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

    /// Splits the phi at the cursor into one of each type. Its incoming values may not have been
    /// visited yet, so [`Self::finish_phis`] fills those in.
    fn split_phi(&mut self, phi: Inst, types: &[Type]) {
        let cursor = self.cursor();
        let operands = cursor.body.operand_list(phi);
        let flags = cursor.body[phi].flags;
        let mut parts = Operands::new();
        for &ty in types {
            parts.push(cursor.insert(Op::Phi, ty, flags, &operands).into());
        }
        self.split(phi, &parts);
        self.state().incomplete_phis.push((phi, operands));
    }

    /// Gives the phis that [`Self::split_phi`] made their incoming values.
    fn finish_phis(&mut self) {
        for (phi, operands) in std::mem::take(&mut self.state().incomplete_phis) {
            let new_phis = self.cursor().body.operand_list(phi);
            self.cursor().origin = self.cursor().body[phi].origin;
            // Values and blocks alternate.
            for (index, &value) in operands.iter().enumerate().step_by(2) {
                let value = self.cursor().body.resolve(value);
                let parts = self.parts(value);
                for (new_phi, part) in new_phis.iter().filter_map(|phi| phi.as_inst()).zip(parts) {
                    self.cursor().body.set_operand(new_phi, index, part);
                }
            }
        }
    }
}

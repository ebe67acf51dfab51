//! Integers that fit in one legal integer.

use super::legalizer::Legalizer;
use crate::ir::{BinaryOp, CastOp, Inst, Op, Operands, Value};

impl Legalizer<'_, '_, '_, '_> {
    pub(super) fn narrow_instruction(&mut self, inst: Inst, operands: &[Value]) {
        let bits = self.bits(inst.into());
        let result = match self.cursor.body[inst].op {
            Op::Binary(op) => self.narrow_binary(op, operands[0], operands[1]),
            Op::ICmp(predicate) => {
                let left = self.widened(operands[0], predicate.is_signed());
                let right = self.widened(operands[1], predicate.is_signed());
                self.cursor.icmp(predicate, left, right)
            }
            Op::Cast(cast @ (CastOp::FpToUi | CastOp::FpToSi)) => {
                let result = self.cursor.cast(cast, operands[0], self.legal.part_types(bits)[0]);
                self.wrapped(result, bits)
            }
            Op::Cast(cast @ (CastOp::UiToFp | CastOp::SiToFp)) => {
                let value = self.widened(operands[0], cast == CastOp::SiToFp);
                self.cursor.cast(cast, value, self.cursor.body[inst].ty)
            }
            Op::Switch => return self.widen_operands(inst, operands, false),
            Op::Gep(_) => return self.widen_operands(inst, operands, true),
            _ => return self.keep_whole(inst),
        };
        self.define(inst, &[result]);
    }

    fn narrow_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        use BinaryOp::{AShr, And, LShr, Or, SDiv, SRem, UDiv, URem, Xor};
        let bits = self.bits(left);
        let left = self.widened(left, matches!(op, SDiv | SRem | AShr));
        let right = self.widened(right, matches!(op, SDiv | SRem));
        let result = self.cursor.binary(op, left, right);
        match op {
            // These cannot set a spare bit.
            And | Or | Xor | LShr | UDiv | URem => result,
            _ => self.wrapped(result, bits),
        }
    }

    fn widen_operands(&mut self, inst: Inst, operands: &[Value], is_signed: bool) {
        let widened: Operands =
            operands.iter().map(|&operand| self.widened(operand, is_signed)).collect();
        self.cursor.body.set_operands(inst, &widened);
    }

    fn widened(&mut self, value: Value, is_signed: bool) -> Value {
        self.extended(value, is_signed)[0]
    }

    /// The low `bits` bits of a value.
    fn wrapped(&mut self, value: Value, bits: u32) -> Value {
        let mut parts = [value];
        self.clear_spare_bits(&mut parts, bits);
        parts[0]
    }
}

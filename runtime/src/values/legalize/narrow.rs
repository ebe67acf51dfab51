//! Integers that fit in one wider register.

use super::{Legalizer, holders};
use crate::ir::{BinaryOp, CastOp, Flags, Inst, Op, Operands, Type, Value, truncate};

impl Legalizer<'_, '_, '_, '_> {
    /// The value that holds the result; `None` if the instruction stays.
    pub(super) fn narrow_instruction(&mut self, inst: Inst, operands: &[Value]) -> Option<Value> {
        use BinaryOp::{AShr, And, LShr, Or, SDiv, SRem, UDiv, URem, Xor};
        let (op, ty, bits) =
            (self.cursor.body[inst].op, self.cursor.body[inst].ty, self.bits(inst.into()));
        match op {
            Op::Binary(op) => {
                let left = self.widened(operands[0], matches!(op, SDiv | SRem | AShr));
                let right = self.widened(operands[1], matches!(op, SDiv | SRem));
                let result = self.cursor.binary(op, left, right);
                let stays_clean = matches!(op, And | Or | Xor | LShr | UDiv | URem);
                Some(if stays_clean { result } else { self.wrapped_one(result, bits) })
            }
            Op::ICmp(predicate) => {
                let [left, right] =
                    [0, 1].map(|at| self.widened(operands[at], predicate.is_signed()));
                Some(self.cursor.icmp(predicate, left, right))
            }
            Op::Cast(cast @ (CastOp::FpToUi | CastOp::FpToSi)) => {
                let result = self.cursor.cast(cast, operands[0], holders(bits)[0]);
                Some(self.wrapped_one(result, bits))
            }
            Op::Cast(cast @ (CastOp::UiToFp | CastOp::SiToFp)) => {
                let value = self.widened(operands[0], cast == CastOp::SiToFp);
                Some(self.cursor.emit(op, ty, Flags::NONE, &[value]))
            }
            Op::Switch | Op::Gep(_) => {
                let widened: Operands =
                    operands.iter().map(|&value| self.widened(value, op != Op::Switch)).collect();
                self.cursor.body.set_operands(inst, &widened);
                None
            }
            _ => {
                self.keep_whole(inst);
                None
            }
        }
    }

    fn widened(&mut self, value: Value, signed: bool) -> Value {
        let parts = if signed && self.is_illegal(value) {
            self.sign_extended(value)
        } else {
            self.held(value)
        };
        parts[0]
    }

    fn wrapped_one(&mut self, value: Value, bits: u32) -> Value {
        self.wrapped(Operands::from_slice(&[value]), bits)[0]
    }

    /// Casts back to an illegal type. That drops the spare bits, so they need no clearing first.
    pub(super) fn narrowed(&mut self, mut held: Value, ty: Type) -> Value {
        let (module, body) = (&*self.cursor.module, &*self.cursor.body);
        if let Some((and, Op::Binary(BinaryOp::And))) = body.definition(held)
            && module.as_bits(body.operand(and, 1))
                == module.types.int_bits(ty).map(|bits| truncate(u128::MAX, bits))
        {
            held = body.operand(and, 0);
        }
        self.cursor.cast(CastOp::Trunc, held, ty)
    }
}

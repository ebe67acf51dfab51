//! Replaces the integer widths that DXIL lacks.
//!
//! Afterwards nothing computes with such an integer. One is left only where the function's
//! surroundings force it, as for a parameter or the mask of an op, with a cast at that place.
//!
//! An integer is held in the next legal width. If there is none, it is held in two of the widest,
//! low half first. That is `i32` in a function that can do without `i64`. The bits above the
//! integer's own, its *spare* bits, are always zero.
//!
//! ```text
//! %a = trunc i32 %x to i8              %a = and i32 %x, 255
//! %b = add i8 %a, 200            =>    %0 = add i32 %a, 200
//! %y = zext i8 %b to i32               %y = and i32 %0, 255
//! ```

mod legalizer;
mod narrow;
mod wide;
mod word_size;

use self::legalizer::{LegalTypes, Legalizer};
use super::parts::{Splitter, as_split};
use crate::ir::{BinaryOp, Body, CastOp, Cursor, Inst, Module, Op, Operands, Position, Value};
use crate::pass::{Context, Stop};

pub(crate) fn run(
    module: &mut Module<'_>,
    body: &mut Body,
    cx: &mut Context<'_>,
) -> Result<(), Stop> {
    let widest = word_size::choose(module, body, cx);
    let legal = LegalTypes { has_i16: cx.settings.native_16_bit, widest };
    if !body.unordered().any(|(inst, _)| needs_work(module, body, inst, legal)) {
        return Ok(());
    }
    let order = body.dominance_order();
    let start = Position::End(body.entry());
    let mut pass = Legalizer::new(Cursor::new(module, body, start), cx, legal);
    for inst in order {
        pass.cursor.move_before(inst);
        pass.cx.check_room(&pass.cursor, 0)?;
        if needs_work(pass.cursor.module, pass.cursor.body, inst, legal) {
            pass.instruction(inst);
        } else {
            pass.keep_whole(inst);
        }
    }
    pass.finish_phis();
    Ok(())
}

/// Whether an instruction gives an illegal integer, or computes with one.
#[inline(always)]
fn needs_work(module: &Module<'_>, body: &Body, inst: Inst, legal: LegalTypes) -> bool {
    let is_illegal = |ty| legal.is_illegal(&module.types, ty);
    match body[inst].op {
        Op::Cast(_) | Op::ICmp(_) | Op::Switch | Op::Gep(_) => {
            is_illegal(body[inst].ty)
                || body.operands(inst).any(|value| is_illegal(module.type_of(body, value)))
        }
        _ => is_illegal(body[inst].ty),
    }
}

impl Legalizer<'_, '_, '_, '_> {
    fn instruction(&mut self, inst: Inst) {
        let operands = self.cursor.body.operand_list(inst);
        let bits = self.bits(inst.into());
        let most_bits = operands.iter().map(|&value| self.bits(value)).fold(bits, u32::max);
        match self.cursor.body[inst].op {
            Op::Phi => self.split_phi(inst, self.legal.part_types(bits)),
            Op::Select => self.select(inst, &operands),
            Op::Cast(CastOp::ZExt | CastOp::SExt) if self.is_boundary_cast(inst, operands[0]) => {}
            Op::Cast(CastOp::Trunc | CastOp::ZExt) => self.resize(inst, operands[0], false),
            Op::Cast(CastOp::SExt) => self.resize(inst, operands[0], true),
            op if most_bits > self.legal.widest_bits() => {
                match self.wide_instruction(op, &operands) {
                    Some(parts) => self.define(inst, &parts),
                    None => self.report_error(most_bits, &format!("this `{}`", op.keyword())),
                }
            }
            _ => self.narrow_instruction(inst, &operands),
        }
    }

    fn select(&mut self, inst: Inst, operands: &[Value]) {
        let condition = operands[0];
        let if_true = self.parts(operands[1]);
        let if_false = self.parts(operands[2]);
        let mut parts = Operands::new();
        for (if_true, if_false) in if_true.into_iter().zip(if_false) {
            parts.push(self.cursor.select(condition, if_true, if_false));
        }
        self.define(inst, &parts);
    }

    /// Whether an extension makes a legal integer of one that has to stay whole, such as a
    /// parameter. That is the very cast that this pass would add.
    fn is_boundary_cast(&self, cast: Inst, operand: Value) -> bool {
        !self.is_illegal(cast.into())
            && !operand.is_const()
            && as_split(self.cursor.body, operand).is_none()
    }

    /// Lowers a `trunc`, `zext` or `sext`.
    fn resize(&mut self, cast: Inst, operand: Value, is_signed: bool) {
        let from_bits = self.bits(operand);
        let to_bits = self.bits(cast.into());
        let own_type = [self.cursor.body[cast].ty];
        let types =
            if self.is_illegal(cast.into()) { self.legal.part_types(to_bits) } else { &own_type };

        let mut parts = self.extended(operand, is_signed);
        parts[0] = self.cursor.resize(parts[0], types[0], is_signed);
        if parts.len() < types.len() {
            let high = if is_signed {
                self.cursor.binary_imm(BinaryOp::AShr, parts[0], self.legal.widest_bits() - 1)
            } else {
                self.cursor.module.zero(self.legal.widest)
            };
            parts.push(high);
        }
        parts.truncate(types.len());

        if is_signed || to_bits < from_bits {
            self.clear_spare_bits(&mut parts, to_bits);
        }
        self.define(cast, &parts);
    }
}

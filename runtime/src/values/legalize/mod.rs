//! Integer widths that DXIL lacks. After this, nothing computes with them: they are left only
//! where the function's surroundings force one, as for a parameter or the mask of an op, with
//! a cast at that place.
//!
//! An integer of up to 64 bits is held in the next legal width, and a wider one as two `i64`,
//! low half first. The bits above the integer's own are always zero.

mod narrow;
mod wide;

use dxtab_table::Diagnostic;

use super::parts::{Ledger, Splitter, as_split};
use crate::ir::{
    BinaryOp, Body, CastOp, ConstData, Cursor, Inst, Module, Op, Operands, Position, Type,
    TypeData, Types, Value,
};
use crate::pass::{Context, Stop};

/// The bits of each half of a wide integer.
const HALF: u32 = 64;

struct Legalizer<'s, 'c, 'a, 'x> {
    cursor: Cursor<'c, 'a>,
    cx: &'s mut Context<'x>,
    ledger: Ledger,
}

impl<'c, 'a> Splitter<'c, 'a> for Legalizer<'_, 'c, 'a, '_> {
    fn cursor(&mut self) -> &mut Cursor<'c, 'a> {
        &mut self.cursor
    }

    fn ledger(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    fn take_apart(&mut self, whole: Value) -> Operands {
        let bits = self.bits(whole);
        if bits > HALF && whole.as_inst().is_none() && !self.is_plain_constant(whole) {
            self.refuse(bits, "a parameter or an address");
        }
        let mut parts = Operands::new();
        for (&ty, shift) in holders(bits).iter().zip([0, HALF]) {
            parts.push(match self.cursor.module.const_data(whole) {
                // Undefined high bits would break the rule that they are zero.
                Some(ConstData::Undef | ConstData::Poison) => self.cursor.module.zero(ty),
                _ => {
                    let part = self.cursor.binary_imm(BinaryOp::LShr, whole, shift);
                    self.cursor.resize(part, ty, false)
                }
            });
        }
        parts
    }
}

/// The types that hold an integer of an illegal width.
fn holders(bits: u32) -> &'static [Type] {
    match bits {
        ..=32 => &[Type::I32],
        33..=HALF => &[Type::I64],
        _ => &[Type::I64; 2],
    }
}

fn is_illegal(types: &Types<'_>, ty: Type, cx: &Context<'_>) -> bool {
    match ty {
        Type::I1 | Type::I32 | Type::I64 | Type::F32 | Type::VOID => false,
        Type::I16 => !cx.settings.native_16_bit,
        _ => matches!(types[ty], TypeData::Int(_)),
    }
}

#[inline(always)]
fn needs_work(module: &Module<'_>, body: &Body, inst: Inst, cx: &Context<'_>) -> bool {
    let is_illegal = |ty| is_illegal(&module.types, ty, cx);
    match body[inst].op {
        Op::Cast(_) | Op::ICmp(_) | Op::Switch | Op::Gep(_) => {
            is_illegal(body[inst].ty)
                || body.operands(inst).any(|value| is_illegal(module.type_of(body, value)))
        }
        _ => is_illegal(body[inst].ty),
    }
}

pub(crate) fn run(
    module: &mut Module<'_>,
    body: &mut Body,
    cx: &mut Context<'_>,
) -> Result<(), Stop> {
    if !body.unordered().any(|(inst, _)| needs_work(module, body, inst, cx)) {
        return Ok(());
    }
    let (order, start) = (body.dominance_order(), Position::End(body.entry()));
    let mut pass =
        Legalizer { cursor: Cursor::new(module, body, start), cx, ledger: Ledger::default() };
    for inst in order {
        pass.cursor.move_before(inst);
        pass.cx.check_room(&pass.cursor, 0)?;
        pass.instruction(inst);
    }
    pass.finish_phis();
    Ok(())
}

impl Legalizer<'_, '_, '_, '_> {
    fn bits(&self, value: Value) -> u32 {
        self.cursor.module.types.int_bits(self.cursor.type_of(value)).unwrap_or(0)
    }

    fn is_illegal(&self, value: Value) -> bool {
        is_illegal(&self.cursor.module.types, self.cursor.type_of(value), self.cx)
    }

    fn is_plain_constant(&self, value: Value) -> bool {
        self.cursor.module.as_bits(value).is_some() || self.cursor.module.is_undefined(value)
    }

    /// The values that hold any value: itself, unless it is an illegal integer.
    fn held(&mut self, value: Value) -> Operands {
        if self.is_illegal(value) { self.parts(value) } else { Operands::from_slice(&[value]) }
    }

    fn instruction(&mut self, inst: Inst) {
        if !needs_work(self.cursor.module, self.cursor.body, inst, self.cx) {
            return self.keep_whole(inst);
        }
        let (op, operands) = (self.cursor.body[inst].op, self.cursor.body.operand_list(inst));
        let bits = self.bits(inst.into());
        let is_wide = bits > HALF || operands.iter().any(|&value| self.bits(value) > HALF);
        let result = match op {
            Op::Phi => return self.split_phi(inst, holders(bits)),
            Op::Select => {
                let pairs = self.parts(operands[1]).into_iter().zip(self.parts(operands[2]));
                pairs.map(|(a, b)| self.cursor.select(operands[0], a, b)).collect()
            }
            Op::Cast(CastOp::ZExt | CastOp::SExt) if self.enters_here(inst, operands[0]) => return,
            Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                self.resize(operands[0], inst, op == CastOp::SExt)
            }
            _ if is_wide => match self.wide_instruction(op, &operands) {
                Some(result) => result,
                None => {
                    let widest =
                        operands.iter().map(|&value| self.bits(value)).fold(bits, u32::max);
                    return self.refuse(widest, &format!("this `{}`", op.keyword()));
                }
            },
            _ => match self.narrow_instruction(inst, &operands) {
                Some(result) => Operands::from_slice(&[result]),
                None => return,
            },
        };
        if self.is_illegal(inst.into()) {
            self.split(inst, &result);
        } else {
            self.cursor.body.replace(inst, result[0]);
        }
    }

    /// Whether an extension is itself the cast at the place where an illegal value comes in.
    fn enters_here(&self, cast: Inst, value: Value) -> bool {
        !self.is_illegal(cast.into())
            && !value.is_const()
            && as_split(self.cursor.body, value).is_none()
    }

    /// `trunc`, `zext` or `sext` to the type of `result`.
    fn resize(&mut self, value: Value, result: Inst, signed: bool) -> Operands {
        let (from, to) = (self.bits(value), self.bits(result.into()));
        let own = [self.cursor.body[result].ty];
        let types = if self.is_illegal(result.into()) { holders(to) } else { &own };
        let mut parts = if signed { self.sign_extended(value) } else { self.held(value) };
        parts[0] = self.cursor.resize(parts[0], types[0], signed);
        if parts.len() < types.len() {
            let sign = signed.then(|| self.cursor.binary_imm(BinaryOp::AShr, parts[0], HALF - 1));
            parts.push(sign.unwrap_or_else(|| self.cursor.module.zero(Type::I64)));
        }
        parts.truncate(types.len());
        if signed || to < from { self.wrapped(parts, to) } else { parts }
    }

    /// How many of the top part's bits are not the integer's own.
    fn spare_bits(&self, parts: &[Value], bits: u32) -> u32 {
        self.bits(parts[0]) * parts.len() as u32 - bits
    }

    /// The parts of a value with its sign copied into the spare bits.
    fn sign_extended(&mut self, value: Value) -> Operands {
        let mut parts = self.held(value);
        let spare = self.spare_bits(&parts, self.bits(value));
        if let Some(top) = parts.last_mut() {
            let raised = self.cursor.binary_imm(BinaryOp::Shl, *top, spare);
            *top = self.cursor.binary_imm(BinaryOp::AShr, raised, spare);
        }
        parts
    }

    /// The parts with their spare bits cleared.
    fn wrapped(&mut self, mut parts: Operands, bits: u32) -> Operands {
        let spare = self.spare_bits(&parts, bits);
        if let Some(top) = parts.last_mut().filter(|_| spare > 0) {
            let mask = u64::MAX >> (HALF - self.bits(*top) + spare);
            *top = self.cursor.binary_imm(BinaryOp::And, *top, mask);
        }
        parts
    }

    /// Leaves an instruction as it is, and casts back those of its operands that are split.
    fn keep_whole(&mut self, inst: Inst) {
        let op = self.cursor.body[inst].op;
        for (index, operand) in self.cursor.body.operand_list(inst).into_iter().enumerate() {
            let Some(split) =
                as_split(self.cursor.body, operand).filter(|_| self.is_illegal(operand))
            else {
                continue;
            };
            let whole = match self.cursor.body.operand_list(split)[..] {
                [held] if op.is_debug() => held,
                [held] => self.narrowed(held, self.cursor.body[split].ty),
                _ if op.is_debug() => continue,
                _ => return self.refuse(self.bits(operand), &format!("this `{}`", op.keyword())),
            };
            self.cursor.body.set_operand(inst, index, whole);
        }
    }

    fn refuse(&mut self, bits: u32, what: &str) {
        let message = format!("DXIL has no `i{bits}`, and {what} cannot be split in two");
        let help = "integers of over 64 bits can be added, subtracted, multiplied, shifted, compared and \
                    combined bitwise inside a function; use 64 bits for anything else";
        self.cx.report.at_cursor(&self.cursor, Diagnostic::error(message).help(help));
    }
}

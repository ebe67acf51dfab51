//! How an illegal integer is held in legal ones, and the conversions between the two forms.

use dxtab_table::Diagnostic;

use crate::ir::{
    BinaryOp, CastOp, Cursor, Inst, Op, Operands, Type, TypeData, Types, Value, truncate,
};
use crate::pass::Context;
use crate::values::parts::{SplitState, Splitter, as_split};

/// The integers that a function may compute with.
#[derive(Clone, Copy)]
pub(super) struct LegalTypes {
    pub has_i16: bool,
    /// `i32` or `i64`. A wider integer is held in two of these.
    pub widest: Type,
}

impl LegalTypes {
    pub fn is_illegal(self, types: &Types<'_>, ty: Type) -> bool {
        match ty {
            Type::I1 | Type::I32 | Type::F32 | Type::VOID => false,
            Type::I16 => !self.has_i16,
            _ => ty != self.widest && matches!(types[ty], TypeData::Int(_)),
        }
    }

    pub fn widest_bits(self) -> u32 {
        if self.widest == Type::I32 { 32 } else { 64 }
    }

    /// The types that hold an integer of an illegal width.
    pub fn part_types(self, bits: u32) -> &'static [Type] {
        match (bits, self.widest) {
            (..=32, _) => &[Type::I32],
            (_, Type::I32) => &[Type::I32; 2],
            (..=64, _) => &[Type::I64],
            _ => &[Type::I64; 2],
        }
    }
}

pub(super) struct Legalizer<'s, 'c, 'a, 'x> {
    pub cursor: Cursor<'c, 'a>,
    pub cx: &'s mut Context<'x>,
    pub legal: LegalTypes,
    state: SplitState,
}

impl<'c, 'a> Splitter<'c, 'a> for Legalizer<'_, 'c, 'a, '_> {
    fn cursor(&mut self) -> &mut Cursor<'c, 'a> {
        &mut self.cursor
    }

    fn state(&mut self) -> &mut SplitState {
        &mut self.state
    }

    fn take_apart(&mut self, whole: Value) -> Operands {
        let bits = self.bits(whole);
        let types = self.legal.part_types(bits);
        if self.cursor.module.is_undefined(whole) {
            // Undefined parts would break the rule that the spare bits are zero.
            return types.iter().map(|&ty| self.cursor.module.zero(ty)).collect();
        }

        let is_number = self.cursor.module.as_bits(whole).is_some();
        if types.len() > 1 && whole.as_inst().is_none() && !is_number {
            self.report_error(bits, "a parameter or an address");
        }
        let mut parts = Operands::new();
        for (&ty, shift) in types.iter().zip([0, self.legal.widest_bits()]) {
            let shifted = self.cursor.binary_imm(BinaryOp::LShr, whole, shift);
            parts.push(self.cursor.resize(shifted, ty, false));
        }
        parts
    }
}

impl<'s, 'c, 'a, 'x> Legalizer<'s, 'c, 'a, 'x> {
    pub fn new(cursor: Cursor<'c, 'a>, cx: &'s mut Context<'x>, legal: LegalTypes) -> Self {
        Self { cursor, cx, legal, state: SplitState::default() }
    }

    /// The width of an integer, or 0 for any other value.
    pub fn bits(&self, value: Value) -> u32 {
        self.cursor.module.types.int_bits(self.cursor.type_of(value)).unwrap_or(0)
    }

    pub fn is_illegal(&self, value: Value) -> bool {
        self.legal.is_illegal(&self.cursor.module.types, self.cursor.type_of(value))
    }

    /// Gives an instruction's result these parts.
    pub fn define(&mut self, inst: Inst, parts: &[Value]) {
        if self.is_illegal(inst.into()) {
            self.split(inst, parts);
        } else {
            self.cursor.body.replace(inst, parts[0]);
        }
    }

    /// The parts of a value, with zeros or its sign in the spare bits. A legal value is its own
    /// part.
    pub fn extended(&mut self, value: Value, is_signed: bool) -> Operands {
        if !self.is_illegal(value) {
            return Operands::from_slice(&[value]);
        }
        let mut parts = self.parts(value);
        if is_signed {
            let spare = self.spare_bits(&parts, self.bits(value));
            let top = parts.len() - 1;
            let raised = self.cursor.binary_imm(BinaryOp::Shl, parts[top], spare);
            parts[top] = self.cursor.binary_imm(BinaryOp::AShr, raised, spare);
        }
        parts
    }

    /// Clears the bits above the first `bits`.
    pub fn clear_spare_bits(&mut self, parts: &mut [Value], bits: u32) {
        let spare = self.spare_bits(parts, bits);
        if spare > 0 {
            let top = parts.len() - 1;
            let mask = truncate(u128::MAX, self.bits(parts[top]) - spare) as u64;
            parts[top] = self.cursor.binary_imm(BinaryOp::And, parts[top], mask);
        }
    }

    fn spare_bits(&self, parts: &[Value], bits: u32) -> u32 {
        self.bits(parts[0]) * parts.len() as u32 - bits
    }

    /// Leaves an instruction as it is, and casts back those of its operands that are split.
    pub fn keep_whole(&mut self, inst: Inst) {
        let op = self.cursor.body[inst].op;
        for (index, operand) in self.cursor.body.operand_list(inst).into_iter().enumerate() {
            let Some(holder) = as_split(self.cursor.body, operand) else { continue };
            if !self.is_illegal(operand) {
                continue;
            }
            let whole = match self.cursor.body.operand_list(holder)[..] {
                [part] if op.is_debug() => part,
                [part] => self.truncate_to(part, self.cursor.body[holder].ty),
                _ if op.is_debug() => continue,
                _ => {
                    self.report_error(self.bits(operand), &format!("this `{}`", op.keyword()));
                    return;
                }
            };
            self.cursor.body.set_operand(inst, index, whole);
        }
    }

    /// Casts back to an illegal type. That drops the spare bits, so a mask before it is skipped.
    fn truncate_to(&mut self, mut part: Value, ty: Type) -> Value {
        let Cursor { module, body, .. } = &self.cursor;
        if let Some((and, Op::Binary(BinaryOp::And))) = body.definition(part)
            && let Some(bits) = module.types.int_bits(ty)
            && module.as_bits(body.operand(and, 1)) == Some(truncate(u128::MAX, bits))
        {
            part = body.operand(and, 0);
        }
        self.cursor.cast(CastOp::Trunc, part, ty)
    }

    /// Reports that `what` has an integer of over 64 bits which cannot be lowered.
    pub fn report_error(&mut self, bits: u32, what: &str) {
        let message = format!("DXIL has no `i{bits}`, and {what} cannot be split in two");
        let help = "integers of over 64 bits can be added, subtracted, multiplied, shifted, \
                    compared and combined bitwise inside a function; use 64 bits for anything else";
        self.cx.report.at_cursor(&self.cursor, Diagnostic::error(message).help(help));
    }
}

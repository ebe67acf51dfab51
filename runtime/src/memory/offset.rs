//! Byte offsets as sums of scaled values, such as `8 + 16 * %i + 4 * %j`.
//!
//! Keeping the sum apart, rather than computing it, shows what an offset is a multiple of. Most
//! divisions by an element's size then cost nothing: in words, that offset is `2 + 4 * %i + %j`.

use smallvec::{SmallVec, smallvec};

use super::ranges::{alignment_of, gcd, known_factor};
use crate::ir::{BinaryOp, Type, Value};
use crate::pass::Builder;

/// `value * scale`, where the value is a signed integer of any width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub value: Value,
    pub scale: i64,
    /// If it is known, the value lies in `0..bound`.
    pub bound: Option<u64>,
}

/// `constant + terms`. Like an address, it wraps at 32 bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offset {
    pub constant: i64,
    pub terms: SmallVec<[Term; 2]>,
}

/// The low 32 bits of `n`, read as signed.
fn wrap(n: i64) -> i64 {
    (n as i32).into()
}

/// Arithmetic that needs no instructions.
impl Offset {
    pub fn fixed(constant: i64) -> Self {
        Self { constant: wrap(constant), terms: SmallVec::new() }
    }

    /// `value * scale`.
    pub fn scaled(b: &Builder<'_, '_>, value: Value, scale: u64, bound: Option<u64>) -> Self {
        let value = b.body.resolve(value);
        let scale = wrap(scale as i64);
        if let Some(constant) = b.module.as_i64(value) {
            return Self::fixed(wrap(constant) * scale);
        }
        if scale == 0 || b.module.is_undefined(value) {
            return Self::default();
        }
        Self { constant: 0, terms: smallvec![Term { value, scale, bound }] }
    }

    pub fn plus(&self, bytes: u64) -> Self {
        let constant = wrap(self.constant.wrapping_add(bytes as i64));
        Self { constant, terms: self.terms.clone() }
    }

    pub fn minus(&self, bytes: u64) -> Self {
        self.plus(bytes.wrapping_neg())
    }

    pub fn sum(mut self, other: &Self) -> Self {
        self.constant = wrap(self.constant + other.constant);
        for term in &other.terms {
            match self.terms.iter_mut().find(|existing| existing.value == term.value) {
                Some(existing) => existing.scale = wrap(existing.scale + term.scale),
                None => self.terms.push(*term),
            }
        }
        self.terms.retain(|term| term.scale != 0);
        self
    }

    pub fn times(mut self, factor: u64) -> Self {
        let factor = wrap(factor as i64);
        self.constant = wrap(self.constant * factor);
        for term in &mut self.terms {
            term.scale = wrap(term.scale * factor);
        }
        self.terms.retain(|term| term.scale != 0);
        self
    }

    pub fn negated(self) -> Self {
        self.times(1_u64.wrapping_neg())
    }

    /// An exact division: `divisor` must divide the constant and every scale.
    pub fn divided(mut self, divisor: u64) -> Self {
        self.constant /= divisor as i64;
        for term in &mut self.terms {
            term.scale /= divisor as i64;
        }
        self
    }

    /// The offset without its constant.
    pub fn variable_part(&self) -> Self {
        Self { constant: 0, terms: self.terms.clone() }
    }
}

/// What is known of an offset's value.
impl Offset {
    pub fn is_fixed(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn as_fixed(&self) -> Option<i64> {
        if self.is_fixed() { Some(self.constant) } else { None }
    }

    /// The step between the values that it can have, or 0 if it is fixed.
    pub fn stride(&self) -> u64 {
        self.terms.iter().fold(0, |stride, term| gcd(stride, term.scale.unsigned_abs()))
    }

    /// The greatest power of two that is sure to divide it.
    pub fn alignment(&self) -> u64 {
        alignment_of(self.constant as u64 | self.stride())
    }

    /// How far above its constant it can be, if it cannot be below and every term is bounded.
    pub fn span(&self) -> Option<u64> {
        let mut span: u64 = 0;
        for term in &self.terms {
            let scale = u64::try_from(term.scale).ok()?;
            let greatest = scale.checked_mul(term.bound? - 1)?;
            span = span.checked_add(greatest)?;
        }
        Some(span)
    }

    /// Whether it is sure to lie in `start..end`.
    pub fn is_within(&self, start: u64, end: u64) -> bool {
        let Ok(least) = u64::try_from(self.constant) else { return false };
        let Some(span) = self.span() else { return false };
        start <= least && least.saturating_add(span) < end
    }

    /// The values in `0..end` that its stride lets it have.
    pub fn candidates(&self, end: u64) -> impl Iterator<Item = u64> + use<> {
        let stride = self.stride();
        if stride == 0 {
            // A step as long as the range gives the constant alone, or nothing if it is outside.
            return (self.constant as u64..end).step_by(end.max(1) as usize);
        }
        let first = self.constant.rem_euclid(stride as i64) as u64;
        (first..end).step_by(stride as usize)
    }

    /// Like [`Self::alignment`], but it also looks at how each term's value is computed.
    pub fn known_alignment(&self, b: &Builder<'_, '_>) -> u64 {
        let mut multiples = self.constant as u64;
        for term in &self.terms {
            multiples |= alignment_of(known_factor(b, term.value)) * term.scale.unsigned_abs();
        }
        alignment_of(multiples)
    }
}

/// Arithmetic that may add instructions at the cursor.
impl Offset {
    /// Computes it, as an `i32`.
    pub fn emit(&self, b: &mut Builder<'_, '_>) -> Value {
        let mut total = b.i32(0);
        for term in &self.terms {
            let value = b.resize(term.value, Type::I32, true);
            let product = b.index_op(BinaryOp::Mul, value, term.scale as u32);
            total = b.shared(BinaryOp::Add, total, product);
        }
        b.index_op(BinaryOp::Add, total, self.constant as u32)
    }

    /// The quotient and remainder of an offset that is not negative.
    pub fn div_rem(&self, b: &mut Builder<'_, '_>, divisor: u64) -> (Self, Self) {
        // If the terms that are not multiples of the divisor stay below it, they are the remainder.
        let is_multiple = |term: &Term| term.scale % divisor as i64 == 0;
        let (multiples, others) = self.terms.iter().copied().partition(is_multiple);
        let remainder = Self { constant: self.constant.rem_euclid(divisor as i64), terms: others };
        if remainder.is_within(0, divisor) {
            let whole = Self { constant: self.constant - remainder.constant, terms: multiples };
            return (whole.divided(divisor), remainder);
        }

        // Dividing in the largest possible unit keeps the remainder's alignment known.
        let unit = gcd(remainder.stride(), divisor);
        let residue = remainder.constant as u64 % unit;
        let divisor_in_units = divisor / unit;
        let units = self.minus(residue).divided(unit).emit(b);
        let quotient = b.index_op(BinaryOp::UDiv, units, divisor_in_units as u32);
        let remainder = b.index_op(BinaryOp::URem, units, divisor_in_units as u32);
        let remainder = Self::scaled(b, remainder, unit, Some(divisor_in_units)).plus(residue);
        (Self::scaled(b, quotient, 1, None), remainder)
    }

    /// `if_true` or `if_false`, with the stride that the two share.
    pub fn select(
        b: &mut Builder<'_, '_>,
        condition: Value,
        if_true: &Self,
        if_false: &Self,
    ) -> Self {
        let common_stride = gcd(if_true.stride(), if_false.stride());
        let unit = gcd(common_stride, if_true.constant.abs_diff(if_false.constant)).max(1);
        let residue = if_true.constant.rem_euclid(unit as i64) as u64;
        let if_true = if_true.minus(residue).divided(unit).emit(b);
        let if_false = if_false.minus(residue).divided(unit).emit(b);
        let units = b.select(condition, if_true, if_false);
        Self::scaled(b, units, unit, None).plus(residue)
    }

    /// The same offset, with scales that show its [`Self::known_alignment`].
    pub fn with_known_factors(&self, b: &mut Builder<'_, '_>) -> Self {
        let mut offset = Self::fixed(self.constant);
        for term in &self.terms {
            let factor = alignment_of(known_factor(b, term.value));
            let value = b.resize(term.value, Type::I32, true);
            let value = b.index_op(BinaryOp::AShr, value, factor.ilog2());
            offset = offset.sum(&Self::scaled(b, value, term.scale as u64, None).times(factor));
        }
        offset
    }

    /// The same offset as a multiple of `align`, which must divide its value.
    pub fn in_units_of(&self, b: &mut Builder<'_, '_>, align: u64) -> Self {
        let bytes = self.emit(b);
        let units = b.index_op(BinaryOp::UDiv, bytes, align as u32);
        Self::scaled(b, units, align, None)
    }
}

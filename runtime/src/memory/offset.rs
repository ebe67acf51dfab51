//! Byte offsets as sums of scaled values. Keeping the sum apart, rather than computing it, shows
//! what an offset is a multiple of, so that most divisions by an element's size cost nothing.

use smallvec::{SmallVec, smallvec};

use crate::ir::{BinaryOp, Type, Value};
use crate::pass::Builder;

/// `value * scale`, where the value is a signed integer of any width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub value: Value,
    pub scale: i64,
    /// The value lies in `0..bound`, as when it indexes an array of that length.
    pub bound: Option<u64>,
}

/// `constant + terms`. Like an address, it wraps at 32 bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offset {
    pub constant: i64,
    pub terms: SmallVec<[Term; 2]>,
}

fn wrap(n: i64) -> i64 {
    (n as i32).into()
}

/// The greatest common divisor, where 0 divides nothing and is divided by everything.
pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The greatest power of two that divides `n`.
pub(crate) fn alignment_of(n: u64) -> u64 {
    1 << n.trailing_zeros().min(30)
}

impl Offset {
    pub fn fixed(constant: i64) -> Self {
        Self { constant: wrap(constant), terms: SmallVec::new() }
    }

    /// `value * scale`.
    pub fn scaled(b: &Builder<'_, '_>, value: Value, scale: u64, bound: Option<u64>) -> Self {
        let (value, scale) = (b.body.resolve(value), wrap(scale as i64));
        match b.module.as_i64(value) {
            Some(n) => Self::fixed(wrap(n) * scale),
            None if scale == 0 || b.module.is_undefined(value) => Self::default(),
            None => Self { constant: 0, terms: smallvec![Term { value, scale, bound }] },
        }
    }

    pub fn as_fixed(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn plus(&self, bytes: u64) -> Self {
        Self { constant: wrap(self.constant.wrapping_add(bytes as i64)), terms: self.terms.clone() }
    }

    pub fn minus(&self, bytes: u64) -> Self {
        self.plus(bytes.wrapping_neg())
    }

    pub fn sum(mut self, other: &Self) -> Self {
        self.constant = wrap(self.constant + other.constant);
        for term in &other.terms {
            match self.terms.iter_mut().find(|known| known.value == term.value) {
                Some(known) => known.scale = wrap(known.scale + term.scale),
                None => self.terms.push(*term),
            }
        }
        self.terms.retain(|term| term.scale != 0);
        self
    }

    pub fn times(mut self, factor: u64) -> Self {
        let factor = wrap(factor as i64);
        self.constant = wrap(self.constant * factor);
        self.terms.iter_mut().for_each(|term| term.scale = wrap(term.scale * factor));
        self.terms.retain(|term| term.scale != 0);
        self
    }

    /// The step between the values that it can have; 0 if it is fixed.
    pub fn stride(&self) -> u64 {
        self.terms.iter().fold(0, |stride, term| gcd(stride, term.scale.unsigned_abs()))
    }

    /// The greatest power of two that is sure to divide it.
    pub fn alignment(&self) -> u64 {
        alignment_of(self.constant as u64 | self.stride())
    }

    /// How far above its constant it can be, if it cannot be below and every term is bounded.
    pub fn span(&self) -> Option<u64> {
        self.terms.iter().try_fold(0, |span: u64, term| {
            let reach = u64::try_from(term.scale).ok()?.checked_mul(term.bound? - 1)?;
            span.checked_add(reach)
        })
    }

    /// Whether it is sure to lie in `start..end`.
    pub fn is_within(&self, start: u64, end: u64) -> bool {
        let lowest = u64::try_from(self.constant).ok().filter(|&lowest| lowest >= start);
        lowest.zip(self.span()).is_some_and(|(lowest, span)| lowest.saturating_add(span) < end)
    }

    /// The values in `0..end` that its stride lets it have.
    pub fn candidates(&self, end: u64) -> impl Iterator<Item = u64> + use<> {
        let (first, step) = match self.stride() {
            0 => (self.constant as u64, end.max(1)),
            stride => (self.constant.rem_euclid(stride as i64) as u64, stride),
        };
        (first..end).step_by(step as usize)
    }

    /// Divides by what divides the constant and every scale.
    pub fn divided(mut self, divisor: u64) -> Self {
        self.constant /= divisor as i64;
        self.terms.iter_mut().for_each(|term| term.scale /= divisor as i64);
        self
    }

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
        let n = divisor as i64;
        let (whole, rest) = self.terms.iter().copied().partition(|term| term.scale % n == 0);
        let remainder = Self { constant: self.constant.rem_euclid(n), terms: rest };
        if remainder.is_within(0, divisor) {
            let whole = Self { constant: self.constant - remainder.constant, terms: whole };
            return (whole.divided(divisor), remainder);
        }
        let unit = gcd(remainder.stride(), divisor);
        let (residue, units) = (remainder.constant as u64 % unit, divisor / unit);
        let total = self.minus(residue).divided(unit).emit(b);
        let quotient = b.index_op(BinaryOp::UDiv, total, units as u32);
        let remainder = b.index_op(BinaryOp::URem, total, units as u32);
        let remainder = Self::scaled(b, remainder, unit, Some(units)).plus(residue);
        (Self::scaled(b, quotient, 1, None), remainder)
    }

    /// `if_true` or `if_false`, with the stride that the two share.
    pub fn select(
        b: &mut Builder<'_, '_>,
        condition: Value,
        if_true: &Self,
        if_false: &Self,
    ) -> Self {
        let strides = gcd(if_true.stride(), if_false.stride());
        let unit = gcd(strides, if_true.constant.abs_diff(if_false.constant)).max(1);
        let residue = if_true.constant.rem_euclid(unit as i64) as u64;
        let [if_true, if_false] =
            [if_true, if_false].map(|x| x.minus(residue).divided(unit).emit(b));
        let units = b.select(condition, if_true, if_false);
        Self::scaled(b, units, unit, None).plus(residue)
    }

    /// Whether an access's stated alignment says more than the offset does. Only a count of
    /// single bytes needs it, and only there is it believed: clang overstates the alignment
    /// of lanes inside packed structs.
    pub fn gains_from(&self, align: u64) -> bool {
        align > 1 && self.stride() % 2 == 1
    }

    /// The same offset, for an access that states this alignment.
    pub fn aligned(self, b: &mut Builder<'_, '_>, align: u64) -> Self {
        if !self.gains_from(align) {
            return self;
        }
        let bytes = self.emit(b);
        let units = b.index_op(BinaryOp::UDiv, bytes, align as u32);
        Self::scaled(b, units, align, None)
    }
}

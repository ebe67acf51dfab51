//! Operators and conversions. The operands' types choose the signed, unsigned or float instruction.

use super::value::{ValueKind, numeric};
use super::{Error, FunctionBuilder, Value};
use crate::ir::{self, CastOp, FloatPredicate, IntPredicate, Op};
use crate::sema::{Element, Type};

/// An operator of HLSL that takes two operands of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinaryOp {
    /// `+`
    Add,
    /// `-`
    Sub,
    /// `*`
    Mul,
    /// `/`
    Div,
    /// `%`
    Rem,
    /// `&`, also for `bool`.
    And,
    /// `|`, also for `bool`.
    Or,
    /// `^`, also for `bool`.
    Xor,
    /// `<<`. As in HLSL, only the low bits of the distance count.
    Shl,
    /// `>>`, which keeps the sign of a signed integer.
    Shr,
}

/// A comparison. Of these, only `NotEqual` holds for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

impl BinaryOp {
    fn instruction(self, element: Element) -> Option<ir::BinaryOp> {
        use ir::BinaryOp::*;
        let (signed, unsigned, float) = match self {
            Self::Add => (Add, Add, Some(FAdd)),
            Self::Sub => (Sub, Sub, Some(FSub)),
            Self::Mul => (Mul, Mul, Some(FMul)),
            Self::Div => (SDiv, UDiv, Some(FDiv)),
            Self::Rem => (SRem, URem, Some(FRem)),
            Self::And => (And, And, None),
            Self::Or => (Or, Or, None),
            Self::Xor => (Xor, Xor, None),
            Self::Shl => (Shl, Shl, None),
            Self::Shr => (AShr, LShr, None),
        };
        if element == Element::Bool && !matches!(self, Self::And | Self::Or | Self::Xor) {
            None
        } else if element.is_float() {
            float
        } else if element.is_signed() {
            Some(signed)
        } else {
            Some(unsigned)
        }
    }
}

impl Comparison {
    /// The signed, the unsigned and the float test.
    fn predicates(self) -> (IntPredicate, IntPredicate, FloatPredicate) {
        use FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, Une};
        use IntPredicate::*;
        match self {
            Self::Equal => (Eq, Eq, Oeq),
            Self::NotEqual => (Ne, Ne, Une),
            Self::Less => (Slt, Ult, Olt),
            Self::LessOrEqual => (Sle, Ule, Ole),
            Self::Greater => (Sgt, Ugt, Ogt),
            Self::GreaterOrEqual => (Sge, Uge, Oge),
        }
    }
}

/// Computing with values.
///
/// Two operands must have one element type, but a constant takes the type of the other operand,
/// and a scalar beside a vector stands for each lane. Anything else is an [`Error`].
impl FunctionBuilder<'_, '_> {
    /// Applies an operator to each lane.
    pub fn binary(
        &mut self,
        op: BinaryOp,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Result<Value, Error> {
        let left = left.into();
        let mut right = right.into();
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        if is_shift && !right.is_constant() && is_integer(left) && is_integer(right) {
            // The distance may be of any integer type, but the instruction needs that of `left`.
            let distance_type = numeric(right)?.with_element(numeric(left)?.element());
            right = self.convert(right, distance_type)?;
        }
        let (ty, left, mut right) = self.unify_operands(left, right, None)?;
        let Some(instruction) = op.instruction(ty.element()) else {
            return Err(Error::new(format!("`{op:?}` does not apply to `{ty}`")));
        };
        if is_shift {
            right = self.cursor().binary_imm(ir::BinaryOp::And, right, ty.element().bits() - 1);
        }
        let ir_type = self.parent.numeric_ir_type(ty)?;
        let flags = self.flags_for(ir_type);
        let result = self.cursor().emit(Op::Binary(instruction), ir_type, flags, &[left, right]);
        Ok(self.value(ty, result))
    }

    /// Compares each lane.
    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Result<Value, Error> {
        let (ty, left, right) = self.unify_operands(left.into(), right.into(), None)?;
        let result = self.emit_compare(comparison, ty.element(), left, right);
        Ok(self.value(ty.with_element(Element::Bool), result))
    }

    /// `-value`
    pub fn negate(&mut self, value: impl Into<Value>) -> Result<Value, Error> {
        let value = value.into();
        let element = numeric(value)?.element();
        // Only -0.0 - x flips the sign of a zero.
        let kind = if element.is_float() { ValueKind::Float(-0.0) } else { ValueKind::Int(0) };
        self.binary(BinaryOp::Sub, Value { ty: Some(element.into()), kind }, value)
    }

    /// `~value` of an integer, and `!value` of a `bool`.
    pub fn not(&mut self, value: impl Into<Value>) -> Result<Value, Error> {
        let value = value.into();
        let ones = self.convert(-1, numeric(value)?.element())?;
        self.binary(BinaryOp::Xor, value, ones)
    }

    /// The same bits as another type of the same size, as with `asuint` and `asfloat`.
    pub fn bitcast(
        &mut self,
        value: impl Into<Value>,
        ty: impl Into<Type>,
    ) -> Result<Value, Error> {
        let value = value.into();
        let from = numeric(value)?;
        let to = ty.into();
        let bits = |ty: Type| u32::from(ty.element().bits()) * u32::from(ty.lanes().unwrap_or(1));
        if bits(from) != bits(to)
            || from.element() == Element::Bool
            || to.element() == Element::Bool
        {
            return Err(Error::new(format!("`{from}` does not have the bits of a `{to}`")));
        }
        let operand = self.operand(value)?;
        let ir_type = self.parent.numeric_ir_type(to)?;
        let result = self.cursor().cast(CastOp::Bitcast, operand, ir_type);
        Ok(self.value(to, result))
    }

    /// Takes `if_true` where the condition holds, and `if_false` elsewhere.
    pub fn select(
        &mut self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Result<Value, Error> {
        let condition = condition.into();
        let condition_type = numeric(condition)?.with_element(Element::Bool);
        let (ty, if_true, if_false) =
            self.unify_operands(if_true.into(), if_false.into(), condition_type.lanes())?;
        let condition = self.typed_operand(condition, condition_type, "the condition")?;
        let result = self.cursor().select(condition, if_true, if_false);
        Ok(self.value(ty, result))
    }

    /// Converts as a cast in HLSL does: a scalar fills a vector, and a longer vector is cut down.
    pub fn convert(
        &mut self,
        value: impl Into<Value>,
        ty: impl Into<Type>,
    ) -> Result<Value, Error> {
        let ty = ty.into();
        let result = self.converted(value.into(), ty)?;
        Ok(self.value(ty, result))
    }

    /// Brings two operands to one type, and returns it with them. `lanes` overrides their shape.
    fn unify_operands(
        &mut self,
        left: Value,
        right: Value,
        lanes: Option<u16>,
    ) -> Result<(Type, ir::Value, ir::Value), Error> {
        let left_type = numeric(left)?;
        let right_type = numeric(right)?;
        let right_decides = left.is_constant() && !right.is_constant();
        let element = if right_decides { right_type.element() } else { left_type.element() };
        let ty = Type::shaped(element, lanes.or(left_type.lanes()).or(right_type.lanes()));
        let mut operand = |value: Value, own_type: Type| {
            let is_splat = own_type == element.into();
            if is_splat {
                self.converted(value, ty)
            } else {
                self.typed_operand(value, ty, "an operand")
            }
        };
        Ok((ty, operand(left, left_type)?, operand(right, right_type)?))
    }

    fn emit_compare(
        &mut self,
        comparison: Comparison,
        element: Element,
        left: ir::Value,
        right: ir::Value,
    ) -> ir::Value {
        let (signed, unsigned, float) = comparison.predicates();
        if !element.is_float() {
            let predicate = if element.is_signed() { signed } else { unsigned };
            return self.cursor().icmp(predicate, left, right);
        }
        let flags = self.float_flags;
        let mut cursor = self.cursor();
        let ty = cursor.module.types.shaped_like(cursor.type_of(left), ir::Type::I1);
        cursor.emit(Op::FCmp(float), ty, flags, &[left, right])
    }

    /// [`Self::convert`], with the result as a value of the IR.
    pub(super) fn converted(&mut self, value: Value, to: Type) -> Result<ir::Value, Error> {
        let from = numeric(value)?;
        let ir_type = self.parent.numeric_ir_type(to)?;
        let element = to.element();
        let module = &mut self.parent.module;
        // Constants stay constants, since some operands must be.
        match value.kind {
            ValueKind::Int(number) if element == Element::Bool => {
                return Ok(module.int(ir_type, number != 0));
            }
            ValueKind::Int(number) if !element.is_float() => return Ok(module.int(ir_type, number)),
            ValueKind::Int(number) if i32::try_from(number).is_ok() => {
                return Ok(module.float(ir_type, number as f64));
            }
            ValueKind::Float(number) if element.is_float() => {
                return Ok(module.float(ir_type, number));
            }
            _ => {}
        }
        if from.lanes().is_some() && from.lanes() < to.lanes() {
            return Err(Error::new(format!("`{from}` has too few lanes to become `{to}`")));
        }
        // Lanes are dropped first and a scalar is splatted last, so that the fewest are converted.
        let mut result = self.operand(value)?;
        let truncated = Type::shaped(from.element(), from.lanes().min(to.lanes()));
        if truncated != from {
            let shorter = self.parent.numeric_ir_type(truncated)?;
            let mut cursor = self.cursor();
            let lanes: Vec<_> = (0..truncated.lanes().unwrap_or(1))
                .map(|at| cursor.extract(result, at.into()))
                .collect();
            result =
                if truncated.lanes().is_some() { cursor.pack(shorter, &lanes) } else { lanes[0] };
        }
        result = self.change_element(result, truncated, element)?;
        if truncated.lanes().is_none()
            && let Some(lanes) = to.lanes()
        {
            result = self.cursor().pack(ir_type, &vec![result; lanes.into()]);
        }
        Ok(result)
    }

    fn change_element(
        &mut self,
        value: ir::Value,
        from: Type,
        to: Element,
    ) -> Result<ir::Value, Error> {
        let own = from.element();
        let ty = self.parent.numeric_ir_type(from.with_element(to))?;
        if own == to {
            return Ok(value);
        }
        if to == Element::Bool {
            let from_type = self.parent.numeric_ir_type(from)?;
            let zero = self.parent.module.zero(from_type);
            return Ok(self.emit_compare(Comparison::NotEqual, own, value, zero));
        }
        let cast = match (own.is_float(), to.is_float()) {
            (false, false) => return Ok(self.cursor().resize(value, ty, own.is_signed())),
            (false, true) if own.is_signed() => CastOp::SiToFp,
            (false, true) => CastOp::UiToFp,
            (true, false) if to.is_signed() => CastOp::FpToSi,
            (true, false) => CastOp::FpToUi,
            (true, true) if to.bits() < own.bits() => CastOp::FpTrunc,
            (true, true) => CastOp::FpExt,
        };
        Ok(self.cursor().cast(cast, value, ty))
    }
}

fn is_integer(value: Value) -> bool {
    value.ty().is_some_and(|ty| !ty.element().is_float() && ty.element() != Element::Bool)
}

//! Operators, conversions and vectors. The operands' types choose the signed, unsigned or float
//! instruction, and floats get no fast-math flags.

use super::flow::numeric;
use super::value::Source;
use super::{Error, FunctionBuilder, Value};
use crate::ir::{self, CastOp, FloatPredicate, IntPredicate};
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
        match element {
            Element::Bool => matches!(signed, And | Or | Xor).then_some(signed),
            _ if element.is_float() => float,
            _ => Some(if element.is_signed() { signed } else { unsigned }),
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
        let (ty, left, mut right) = self.pair(left.into(), right.into(), None)?;
        let instruction = op
            .instruction(ty.element())
            .ok_or_else(|| Error::new(format!("`{op:?}` does not apply to `{ty}`")))?;
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
            right = self.cursor().binary_imm(ir::BinaryOp::And, right, ty.element().bits() - 1);
        }
        let result = self.cursor().binary(instruction, left, right);
        Ok(self.result(Some(ty), result))
    }

    /// Compares each lane.
    pub fn compare(
        &mut self,
        test: Comparison,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Result<Value, Error> {
        let (ty, left, right) = self.pair(left.into(), right.into(), None)?;
        let result = self.test(test, ty.element(), left, right);
        Ok(self.result(Some(ty.with_element(Element::Bool)), result))
    }

    /// `-value`
    pub fn negate(&mut self, value: impl Into<Value>) -> Result<Value, Error> {
        let value = value.into();
        // Only -0.0 - x flips the sign of a zero.
        let zero =
            if numeric(value)?.element().is_float() { Value::from(-0.0) } else { Value::from(0) };
        self.binary(
            BinaryOp::Sub,
            Value { ty: value.ty.map(|ty| ty.element().into()), ..zero },
            value,
        )
    }

    /// Takes `if_true` where the condition holds, and `if_false` elsewhere.
    pub fn select(
        &mut self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Result<Value, Error> {
        let condition = condition.into();
        let test = numeric(condition)?.with_element(Element::Bool);
        let (ty, if_true, if_false) = self.pair(if_true.into(), if_false.into(), test.lanes())?;
        let condition = self.expect(condition, test, "the condition")?;
        let result = self.cursor().select(condition, if_true, if_false);
        Ok(self.result(Some(ty), result))
    }

    /// Converts as a cast in HLSL does: a scalar fills a vector, and a longer vector is cut down.
    pub fn convert(
        &mut self,
        value: impl Into<Value>,
        ty: impl Into<Type>,
    ) -> Result<Value, Error> {
        let ty = ty.into();
        let result = self.converted(value.into(), ty)?;
        Ok(self.result(Some(ty), result))
    }

    /// Makes a vector of scalars of one type.
    pub fn vector(&mut self, lanes: &[Value]) -> Result<Value, Error> {
        let leader = lanes.iter().find(|lane| !lane.is_constant()).or(lanes.first());
        let element = leader.map(|&lane| numeric(lane)).transpose()?.map(Type::element);
        let ty = element
            .zip(u16::try_from(lanes.len()).ok())
            .and_then(|(element, count)| Type::vector(element, count));
        let ty =
            ty.ok_or_else(|| Error::new(format!("a vector cannot have {} lanes", lanes.len())))?;
        let lanes = lanes.iter().map(|&lane| self.expect(lane, ty.element().into(), "a lane"));
        let (lanes, in_ir) = (lanes.collect::<Result<Vec<_>, _>>()?, self.parent.source_type(ty)?);
        let result = self.cursor().pack(in_ir, &lanes);
        Ok(self.result(Some(ty), result))
    }

    /// A lane of a vector, or a field of a struct that an op yields. An integer field is signed.
    pub fn member(&mut self, whole: impl Into<Value>, index: u32) -> Result<Value, Error> {
        let whole = whole.into();
        let in_ir = self.read(whole)?;
        let mut cursor = self.cursor();
        let count = cursor.module.types.member_count(cursor.type_of(in_ir)).unwrap_or(0);
        if u64::from(index) >= count {
            return Err(Error::new(format!(
                "there is no member {index} in a value of {count} members"
            )));
        }
        let member = cursor.extract(in_ir, index);
        let ty = whole.ty.map(|ty| ty.element().into()).or(self.type_in_source(member, false));
        Ok(self.result(ty, member))
    }

    /// Two operands with one type, which has `lanes` if they are given.
    fn pair(
        &mut self,
        left: Value,
        right: Value,
        lanes: Option<u16>,
    ) -> Result<(Type, ir::Value, ir::Value), Error> {
        let (left_type, right_type) = (numeric(left)?, numeric(right)?);
        let element =
            if left.is_constant() && !right.is_constant() { right_type } else { left_type }
                .element();
        let ty = Type::shaped(element, lanes.or(left_type.lanes()).or(right_type.lanes()));
        let mut operand = |value: Value, own: Type| {
            let is_splat = own == element.into();
            if is_splat { self.converted(value, ty) } else { self.expect(value, ty, "an operand") }
        };
        Ok((ty, operand(left, left_type)?, operand(right, right_type)?))
    }

    fn test(
        &mut self,
        test: Comparison,
        element: Element,
        left: ir::Value,
        right: ir::Value,
    ) -> ir::Value {
        let (signed, unsigned, float) = test.predicates();
        match element {
            _ if element.is_float() => self.cursor().fcmp(float, left, right),
            _ if element.is_signed() => self.cursor().icmp(signed, left, right),
            _ => self.cursor().icmp(unsigned, left, right),
        }
    }

    pub(super) fn converted(&mut self, value: Value, to: Type) -> Result<ir::Value, Error> {
        let (from, in_ir) = (numeric(value)?, self.parent.source_type(to)?);
        let (module, element) = (&mut self.parent.module, to.element());
        // Constants stay constants, since some operands must be.
        match value.source {
            Source::Int(number) if element == Element::Bool => {
                return Ok(module.int(in_ir, number != 0));
            }
            Source::Int(number) if !element.is_float() => return Ok(module.int(in_ir, number)),
            Source::Int(number) if i32::try_from(number).is_ok() => {
                return Ok(module.float(in_ir, number as f64));
            }
            Source::Float(number) if element.is_float() => return Ok(module.float(in_ir, number)),
            _ if from.lanes().is_some() && from.lanes() < to.lanes() => {
                return Err(Error::new(format!("`{from}` has too few lanes to become `{to}`")));
            }
            _ => {}
        }
        let mut result = self.read(value)?;
        let kept = Type::shaped(from.element(), from.lanes().min(to.lanes()));
        if kept != from {
            let (shorter, mut cursor) = (self.parent.source_type(kept)?, self.cursor());
            let lanes: Vec<_> = (0..kept.lanes().unwrap_or(1))
                .map(|at| cursor.extract(result, at.into()))
                .collect();
            result = if kept.lanes().is_some() { cursor.pack(shorter, &lanes) } else { lanes[0] };
        }
        result = self.change_element(result, kept, element)?;
        Ok(match to.lanes().filter(|_| kept.lanes().is_none()) {
            Some(lanes) => self.cursor().pack(in_ir, &vec![result; lanes.into()]),
            None => result,
        })
    }

    fn change_element(
        &mut self,
        value: ir::Value,
        from: Type,
        to: Element,
    ) -> Result<ir::Value, Error> {
        let (own, ty) = (from.element(), self.parent.source_type(from.with_element(to))?);
        let cast = match (own.is_float(), to.is_float()) {
            _ if own == to => return Ok(value),
            _ if to == Element::Bool => {
                let own_type = self.parent.source_type(from)?;
                let zero = self.parent.module.zero(own_type);
                return Ok(self.test(Comparison::NotEqual, own, value, zero));
            }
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

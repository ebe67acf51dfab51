//! Appends steps to an expansion.
//!
//! Each operation checks the types of its operands, and gives a type to a number that has none.
//! One on constants is folded and makes no step, and neither does one such as `x + 0`.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::step::{Action, Operand, Step};
use super::value::{StructValue, Value};
use crate::error::Error;
use crate::eval::{float, integer};
use crate::model::{
    AtomicOp, BinaryOp, CastOp, Conversion, IntPredicate, Predicate, Scalar, Table, Ty,
};

#[derive(Default)]
pub(super) struct Code {
    /// `None` if only the errors matter. Steps are then counted, but not kept.
    steps: Option<Vec<Step>>,
    step_count: usize,
}

type Outcome = Result<Value, Error>;

/// The type that the values share: that of the first that has one, else the wanted one.
fn common_type(values: &[&Value], want: Option<Scalar>) -> Result<Scalar, Error> {
    values.iter().find_map(|value| value.elem()).or(want).ok_or_else(|| {
        Error::new("nothing here gives this number a type").help("write it like `1 as T`")
    })
}

impl Code {
    pub fn recording() -> Self {
        Self { steps: Some(Vec::new()), step_count: 0 }
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps.unwrap_or_default()
    }

    pub fn step_count(&self) -> usize {
        self.step_count
    }

    pub fn push(&mut self, action: Action, operands: &[Operand], ty: Ty) -> Operand {
        if let Some(steps) = &mut self.steps {
            let fast = match action {
                Action::Binary(_) | Action::Op(..) => ty.elem().is_some_and(Scalar::is_float),
                Action::FloatCompare(_) => true,
                _ => false,
            };
            steps.push(Step { action, operands: operands.to_vec(), ty, fast });
        }
        self.step_count += 1;
        Operand::Step(self.step_count as u32 - 1)
    }

    /// Keeps fast-math flags off the steps from `first` on.
    pub fn make_exact(&mut self, first: usize) {
        let Some(steps) = &mut self.steps else { return };
        for step in &mut steps[first..] {
            step.fast = false;
        }
    }

    fn scalar(&mut self, action: Action, operands: &[Operand], ty: Scalar) -> Outcome {
        Ok(Value::Scalar(self.push(action, operands, Ty::Scalar(ty)), ty))
    }

    /// Takes a vector, or a struct of numbers, apart. Parts that nothing uses cost nothing.
    pub fn unpack(&mut self, table: &Table, whole: Operand, ty: &Ty) -> Value {
        let opaque = || Value::Opaque(whole, ty.clone().into());
        match ty {
            Ty::Void => Value::Tuple(Vec::new()),
            &Ty::Scalar(scalar) => Value::Scalar(whole, scalar),
            &Ty::Vector(scalar, count) => {
                let lanes = (0..count).map(|index| {
                    let lane = self.push(Action::Lane(index), &[whole], Ty::Scalar(scalar));
                    Value::Scalar(lane, scalar)
                });
                Value::Vector(lanes.collect())
            }
            Ty::Tuple(types) => Value::Tuple(self.unpack_fields(table, whole, types)),
            Ty::Named(name) => {
                let types = table.struct_fields(name).unwrap_or_default();
                if types.is_empty() || types.iter().any(|field| field.elem().is_none()) {
                    return opaque();
                }
                let fields = self.unpack_fields(table, whole, &types);
                Value::Struct(StructValue { ir_name: name.clone(), whole, fields }.into())
            }
            _ => opaque(),
        }
    }

    fn unpack_fields(&mut self, table: &Table, whole: Operand, types: &[Ty]) -> Vec<Value> {
        let fields = types.iter().zip(0..).map(|(ty, index)| {
            let field = self.push(Action::Field(index), &[whole], ty.clone());
            self.unpack(table, field, ty)
        });
        fields.collect()
    }

    /// The value as one operand of type `ty`; `None` if that is void.
    pub fn operand(
        &mut self,
        table: &Table,
        value: &Value,
        ty: &Ty,
    ) -> Result<Option<Operand>, Error> {
        let parts = match (value, ty) {
            (Value::Tuple(fields), Ty::Void) if fields.is_empty() => return Ok(None),
            (Value::Opaque(whole, actual), _) if **actual == *ty => return Ok(Some(*whole)),
            (Value::Struct(value), Ty::Named(name)) if value.ir_name == *name => {
                return Ok(Some(value.whole));
            }
            (Value::Vector(lanes), &Ty::Vector(scalar, count)) if lanes.len() == count.into() => {
                lanes.iter().map(|lane| lane.scalar(scalar)).collect::<Result<_, _>>()?
            }
            // A scalar and a vector of one lane stand in for each other.
            (Value::Vector(lanes), Ty::Scalar(_)) if lanes.len() == 1 => {
                return self.operand(table, &lanes[0], ty);
            }
            (_, &Ty::Scalar(scalar)) => return value.scalar(scalar).map(Some),
            (_, &Ty::Vector(scalar, 1)) => vec![value.scalar(scalar)?],
            (_, Ty::Tuple(types)) => self.field_operands(table, value, ty, types)?,
            // Only a struct of numbers can be built. The inside of a handle is the driver's.
            (Value::Tuple(_), Ty::Named(name))
                if let Some(types) = table.struct_fields(name)
                    && types.iter().all(|field| field.elem().is_some()) =>
            {
                self.field_operands(table, value, ty, &types)?
            }
            _ => return Err(value.mismatch(ty)),
        };
        Ok(Some(self.push(Action::Pack, &parts, ty.clone())))
    }

    /// The fields of `value`, for a struct `ty` whose fields have these `types`.
    fn field_operands(
        &mut self,
        table: &Table,
        value: &Value,
        ty: &Ty,
        types: &[Ty],
    ) -> Result<Vec<Operand>, Error> {
        let fields = match value.fields() {
            Some(fields) if fields.len() == types.len() => fields,
            _ => return Err(value.mismatch(ty)),
        };
        let mut operands = Vec::with_capacity(fields.len());
        for (field, ty) in fields.iter().zip(types) {
            operands.extend(self.operand(table, field, ty)?);
        }
        Ok(operands)
    }

    pub fn binary(&mut self, op: BinaryOp, a: &Value, b: &Value, want: Option<Scalar>) -> Outcome {
        use BinaryOp::*;
        if let Some(folded) = fold_untyped(op, a, b) {
            return folded;
        }
        let ty = common_type(&[a, b], want)?;
        let x = a.scalar(ty)?;
        let y = b.scalar(ty)?;
        let op = match (op, ty.is_float()) {
            (Add, true) => FAdd,
            (Sub, true) => FSub,
            (Mul, true) => FMul,
            (FDiv, false) => {
                return Err(Error::new(format!("`/` is for floats, and this is `{ty}`"))
                    .help("use `udiv` or `sdiv`"));
            }
            (op, is_float) if is_float == op.is_float() => op,
            _ => return Err(Error::new(format!("`{}` does not apply to `{ty}`", op.name()))),
        };
        if let Some(simpler) = simplify(op, x, y, ty)? {
            return Ok(Value::Scalar(simpler, ty));
        }
        self.scalar(Action::Binary(op), &[x, y], ty)
    }

    pub fn compare(&mut self, predicate: Predicate, a: &Value, b: &Value) -> Outcome {
        if let (&Value::Int(x, _), &Value::Int(y, _)) = (a, b)
            && let Some(holds) = compare_untyped(predicate, x, y)
        {
            return Ok(Value::boolean(holds));
        }
        let ty = common_type(&[a, b], None)?;
        let x = a.scalar(ty)?;
        let y = b.scalar(ty)?;
        let wrong_type = |others: &str| {
            Error::new(format!("`{}` does not apply to `{ty}`", predicate.name()))
                .help(format!("use one such as {others}"))
        };
        if ty.is_float() {
            let predicate =
                predicate.on_floats().ok_or_else(|| wrong_type("`oeq`, `une`, `olt`"))?;
            return self.scalar(Action::FloatCompare(predicate), &[x, y], Scalar::I1);
        }
        let predicate = predicate.on_integers().ok_or_else(|| wrong_type("`eq`, `slt`, `ult`"))?;
        if let (Operand::Const(_, x), Operand::Const(_, y)) = (x, y) {
            let holds = integer::compare(predicate, x.into(), y.into(), ty.bits().into());
            return Ok(Value::boolean(holds));
        }
        self.scalar(Action::IntCompare(predicate), &[x, y], Scalar::I1)
    }

    pub fn is_constant(&mut self, value: &Value) -> Outcome {
        if value.is_constant() {
            return Ok(Value::boolean(true));
        }
        let operand = value.scalar(common_type(&[value], None)?)?;
        self.scalar(Action::IsConstant, &[operand], Scalar::I1)
    }

    pub fn select(&mut self, test: &Value, a: &Value, b: &Value, want: Option<Scalar>) -> Outcome {
        let ty = common_type(&[a, b], want)?;
        let test = test.scalar(Scalar::I1)?;
        let x = a.scalar(ty)?;
        let y = b.scalar(ty)?;
        match test {
            Operand::Const(_, holds) => Ok(Value::Scalar(if holds == 1 { x } else { y }, ty)),
            _ if x == y => Ok(Value::Scalar(x, ty)),
            _ => self.scalar(Action::Select, &[test, x, y], ty),
        }
    }

    pub fn cast(&mut self, conversion: Conversion, value: &Value, to: Scalar) -> Outcome {
        use CastOp::*;
        let from = common_type(&[value], None)?;
        let operand = value.scalar(from)?;
        let narrows = to.bits() < from.bits();
        let widens = to.bits() > from.bits();
        let op = conversion.cast(narrows);
        let valid = match (op, from.is_float(), to.is_float()) {
            (Trunc, false, false) | (FpTrunc, true, true) => !widens,
            (ZExt | SExt, false, false) | (FpExt, true, true) => !narrows,
            (FpToUi | FpToSi, true, false) | (UiToFp | SiToFp, false, true) => true,
            (op, ..) => op == Bitcast && !narrows && !widens,
        };
        if !valid {
            return Err(Error::new(format!("`{}` cannot turn `{from}` into `{to}`", op.name())));
        }
        if from == to {
            return Ok(value.clone());
        }
        if matches!(op, Trunc | ZExt | SExt | Bitcast)
            && let Some(bits) = operand.constant()
            && let Some(bits) = float::cast(op, bits, from, to)
        {
            return Ok(Value::constant(to, bits));
        }
        self.scalar(Action::Cast(op), &[operand], to)
    }

    /// Combines `value` into what `pointer` points to, and yields what was there.
    pub fn atomic(
        &mut self,
        op: AtomicOp,
        pointer: &Value,
        value: &Value,
        want: Option<Scalar>,
    ) -> Outcome {
        let ty = common_type(&[value], want)?;
        let exchanges_float = op == AtomicOp::Xchg && ty == Scalar::F32;
        if !exchanges_float {
            check_atomic_type(ty)?;
        }
        self.scalar(Action::Atomic(op), &[address(pointer)?, value.scalar(ty)?], ty)
    }

    /// Yields what was there, and whether that was `expected`.
    pub fn compare_exchange(
        &mut self,
        table: &Table,
        pointer: &Value,
        expected: &Value,
        new: &Value,
    ) -> Outcome {
        let ty = common_type(&[expected, new], None)?;
        check_atomic_type(ty)?;
        let operands = [address(pointer)?, expected.scalar(ty)?, new.scalar(ty)?];
        let result = Ty::Tuple(vec![Ty::Scalar(ty), Ty::Scalar(Scalar::I1)]);
        let pair = self.push(Action::CompareExchange, &operands, result.clone());
        Ok(self.unpack(table, pair, &result))
    }
}

/// The result of an operation on integers, if it is a constant or one of the operands.
fn simplify(op: BinaryOp, x: Operand, y: Operand, ty: Scalar) -> Result<Option<Operand>, Error> {
    use BinaryOp::*;
    Ok(match (op, x.constant(), y.constant()) {
        (_, _, Some(by)) if op.is_shift() && by >= ty.bits().into() => {
            return Err(Error::new(format!("a shift of `{ty}` by {by} has no defined result")));
        }
        (_, _, Some(0)) if op.is_division() => return Err(Error::new("division by zero")),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) => Some(x),
        (Add | Or | Xor, Some(0), _) => Some(y),
        (And, Some(ones), _) if ones == ty.mask() => Some(y),
        (And, _, Some(ones)) if ones == ty.mask() => Some(x),
        (And, Some(0), _) | (And, _, Some(0)) => Some(Operand::Const(ty, 0)),
        (_, Some(x), Some(y)) => integer::binary(op, x.into(), y.into(), ty.bits().into())
            .map(|bits| Operand::Const(ty, bits as u64)),
        _ => None,
    })
}

fn address(pointer: &Value) -> Result<Operand, Error> {
    match pointer {
        Value::Opaque(operand, ty) if matches!(**ty, Ty::Pointer(_)) => Ok(*operand),
        _ => Err(Error::new(format!("expected a pointer, found {}", pointer.describe()))),
    }
}

fn check_atomic_type(ty: Scalar) -> Result<(), Error> {
    if matches!(ty, Scalar::I32 | Scalar::I64) {
        return Ok(());
    }
    Err(Error::new(format!("DXIL has no such atomic on `{ty}`"))
        .help("atomics take `i32` and `i64`, and `atomic_xchg` also takes `f32`"))
}

/// `None` for a predicate of floats, and for an unsigned one on a negative number.
fn compare_untyped(predicate: Predicate, x: i128, y: i128) -> Option<bool> {
    let predicate = predicate.on_integers()?;
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    if (x < 0 || y < 0) && !predicate.is_signed() && !is_equality {
        return None;
    }
    Some(integer::compare(predicate, x.cast_unsigned(), y.cast_unsigned(), i128::BITS))
}

/// Computes with two numbers that have no type yet. `None` if the result would depend on the type.
fn fold_untyped(op: BinaryOp, a: &Value, b: &Value) -> Option<Outcome> {
    use BinaryOp::*;
    let folded = match (a, b) {
        (&Value::Int(x, x_enum), &Value::Int(y, y_enum)) => {
            let shift = u32::try_from(y).ok().filter(|&by| by <= 64);
            let value = match op {
                Add => x.checked_add(y),
                Sub => x.checked_sub(y),
                Mul => x.checked_mul(y),
                FDiv => x.checked_div(y).filter(|whole| whole * y == x),
                // With a negative number, these would depend on the width.
                UDiv if x >= 0 && y > 0 => Some(x / y),
                URem if x >= 0 && y > 0 => Some(x % y),
                LShr if x >= 0 && shift.is_some() => Some(x >> y),
                UDiv | URem if y == 0 => return Some(Err(Error::new("division by zero"))),
                And => Some(x & y),
                Or => Some(x | y),
                Xor => Some(x ^ y),
                Shl => shift.and_then(|by| x.checked_mul(1 << by)),
                _ => return None,
            };
            // Only two flags of one enum, joined by `|`, are still a value of that enum.
            let owner = if op == Or && x_enum == y_enum { x_enum } else { None };
            value.map(|value| Value::Int(value, owner))
        }
        (&Value::Float(x), &Value::Float(y)) => {
            let value = match op {
                Add => x + y,
                Sub => x - y,
                Mul => x * y,
                FDiv => x / y,
                _ => return None,
            };
            value.is_finite().then_some(Value::Float(value))
        }
        _ => return None,
    };
    Some(folded.ok_or_else(|| Error::new("this constant overflows, or is not exact")))
}

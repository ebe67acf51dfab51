//! The steps of an expansion: type-checking each one, folding constants, and dropping the unused.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::value::{Value, float_value};
use crate::matcher::Refusal;
use crate::model::{BinaryOp, CastOp, OpId, Predicate, Scalar, Table, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An operand of the call, whole.
    Arg(u16),
    /// The result of an earlier step.
    Step(u32),
    /// The bits of a scalar, zero-extended.
    Const(Scalar, u64),
    Undef(Scalar),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub action: Action,
    pub operands: Vec<Operand>,
    /// Arithmetic and ops have vector types only from shader model 6.9.
    pub ty: Ty,
    /// It takes the fast-math flags of the call.
    pub fast: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Binary(BinaryOp),
    IntCompare(Predicate),
    FloatCompare(Predicate),
    Cast(CastOp),
    Select,
    /// A call of an op with this overload. The operands leave out the opcode.
    Op(OpId, Vec<Ty>),
    /// A field of an op's struct result.
    Field(u16),
    /// A lane of a vector.
    Lane(u16),
    /// A vector or a literal struct, from all its lanes or fields.
    Pack,
}

#[derive(Default)]
pub(super) struct Code {
    /// `None` if only the faults matter. Steps are then counted, but not kept.
    steps: Option<Vec<Step>>,
    count: usize,
}

type Outcome = Result<Value, Refusal>;

/// The type that the values share: that of the first that has one, else the wanted one.
fn common(values: &[&Value], want: Option<Scalar>) -> Result<Scalar, Refusal> {
    values.iter().find_map(|value| value.elem()).or(want).ok_or_else(|| {
        Refusal::new("nothing here gives this number a type").help("write it like `1 as T`")
    })
}

fn sign_extended(bits: u64, ty: Scalar) -> i64 {
    let unused = 64 - ty.bits();
    (bits << unused).cast_signed() >> unused
}

impl Code {
    pub fn recording() -> Self {
        Self { steps: Some(Vec::new()), count: 0 }
    }

    pub fn step_count(&self) -> usize {
        self.count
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
        self.count += 1;
        Operand::Step(self.count as u32 - 1)
    }

    /// Keeps fast-math flags off the steps from `first` on.
    pub fn make_exact(&mut self, first: usize) {
        self.steps.iter_mut().flat_map(|steps| &mut steps[first..]).for_each(|it| it.fast = false);
    }

    fn scalar(&mut self, action: Action, operands: &[Operand], ty: Scalar) -> Outcome {
        Ok(Value::Scalar(self.push(action, operands, Ty::Scalar(ty)), ty))
    }

    /// Takes a vector, or a struct of scalars, apart. Parts that nothing uses cost nothing.
    pub fn unpack(&mut self, table: &Table, operand: Operand, ty: &Ty) -> Value {
        let mut part = |action, scalar| {
            Value::Scalar(self.push(action, &[operand], Ty::Scalar(scalar)), scalar)
        };
        match ty {
            Ty::Void => Value::Tuple(Vec::new()),
            &Ty::Scalar(scalar) => Value::Scalar(operand, scalar),
            &Ty::Vector(scalar, lanes) => {
                Value::Vector((0..lanes).map(|lane| part(Action::Lane(lane), scalar)).collect())
            }
            Ty::Named(name) if matches!(operand, Operand::Step(_)) => {
                let fields = table.struct_fields(name).unwrap_or_default();
                let scalars = fields.iter().zip(0..).map(|(field, index)| match *field {
                    Ty::Scalar(scalar) => Some(part(Action::Field(index), scalar)),
                    _ => None,
                });
                let scalars: Option<Vec<_>> = scalars.collect();
                let scalars = scalars.filter(|scalars| !scalars.is_empty());
                scalars.map_or_else(|| Value::Opaque(operand, ty.clone().into()), Value::Tuple)
            }
            _ => Value::Opaque(operand, ty.clone().into()),
        }
    }

    /// The value as one operand of type `ty`; `None` if that is void.
    pub fn operand(&mut self, value: &Value, ty: &Ty) -> Result<Option<Operand>, Refusal> {
        let parts: Result<Vec<_>, _> = match (value, ty) {
            (Value::Tuple(fields), Ty::Void) if fields.is_empty() => return Ok(None),
            (Value::Opaque(operand, actual), _) if **actual == *ty => return Ok(Some(*operand)),
            (Value::Vector(lanes), &Ty::Vector(scalar, count)) if lanes.len() == count.into() => {
                lanes.iter().map(|lane| lane.scalar(scalar)).collect()
            }
            // A scalar and a vector of one lane stand in for each other.
            (Value::Vector(lanes), Ty::Scalar(_)) if lanes.len() == 1 => {
                return self.operand(&lanes[0], ty);
            }
            (_, &Ty::Scalar(scalar)) => return value.scalar(scalar).map(Some),
            (_, &Ty::Vector(scalar, 1)) => value.scalar(scalar).map(|lane| vec![lane]),
            (Value::Tuple(fields), Ty::Tuple(types)) if fields.len() == types.len() => {
                let parts = fields.iter().zip(types).map(|(field, ty)| self.operand(field, ty));
                parts.filter_map(Result::transpose).collect()
            }
            _ => Err(value.mismatch(ty)),
        };
        Ok(Some(self.push(Action::Pack, &parts?, ty.clone())))
    }

    pub fn binary(&mut self, op: BinaryOp, a: &Value, b: &Value, want: Option<Scalar>) -> Outcome {
        use BinaryOp::*;
        if let Some(folded) = fold_untyped(op, a, b) {
            return folded;
        }
        let ty = common(&[a, b], want)?;
        let (x, y) = (a.scalar(ty)?, b.scalar(ty)?);
        let op = match (op, ty.is_float()) {
            (Add, true) => FAdd,
            (Sub, true) => FSub,
            (Mul, true) => FMul,
            (FDiv, false) => {
                return Err(Refusal::new(format!("`/` is for floats, and this is `{ty}`"))
                    .help("use `udiv` or `sdiv`"));
            }
            (op, is_float) if is_float == matches!(op, FAdd | FSub | FMul | FDiv | FRem) => op,
            _ => return Err(Refusal::new(format!("`{}` does not apply to `{ty}`", op.name()))),
        };
        let known = |operand| if let Operand::Const(_, bits) = operand { Some(bits) } else { None };
        let bits = match (op, known(x), known(y)) {
            (Shl | LShr | AShr, _, Some(by)) if by >= ty.bits().into() => {
                return Err(Refusal::new(format!(
                    "a shift of `{ty}` by {by} has no defined result"
                )));
            }
            (UDiv | SDiv | URem | SRem, _, Some(0)) => {
                return Err(Refusal::new("division by zero"));
            }
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) => {
                return Ok(Value::Scalar(x, ty));
            }
            (Add | Or | Xor, Some(0), _) => return Ok(Value::Scalar(y, ty)),
            (And, Some(ones), _) if ones == ty.mask() => return Ok(Value::Scalar(y, ty)),
            (And, _, Some(ones)) if ones == ty.mask() => return Ok(Value::Scalar(x, ty)),
            (And, Some(0), _) | (And, _, Some(0)) => 0,
            (Add, Some(x), Some(y)) => x.wrapping_add(y),
            (Sub, Some(x), Some(y)) => x.wrapping_sub(y),
            (Mul, Some(x), Some(y)) => x.wrapping_mul(y),
            (And, Some(x), Some(y)) => x & y,
            (Or, Some(x), Some(y)) => x | y,
            (Xor, Some(x), Some(y)) => x ^ y,
            (Shl, Some(x), Some(y)) => x << y,
            (LShr, Some(x), Some(y)) => x >> y,
            _ => return self.scalar(Action::Binary(op), &[x, y], ty),
        };
        Ok(Value::constant(ty, bits))
    }

    pub fn compare(&mut self, predicate: Predicate, a: &Value, b: &Value) -> Outcome {
        use Predicate::*;
        if let (Value::Int(x, _), Value::Int(y, _), Eq | Ne) = (a, b, predicate) {
            return Ok(Value::constant(Scalar::I1, ((x == y) == (predicate == Eq)).into()));
        }
        let ty = common(&[a, b], None)?;
        let (x, y) = (a.scalar(ty)?, b.scalar(ty)?);
        let action = match (predicate, ty.is_float()) {
            (Eq | Ne | Slt | Sle | Sgt | Sge | Ult | Ule | Ugt | Uge, false) => Action::IntCompare,
            (Eq | Ne | Slt | Sle | Sgt | Sge, true) | (_, false) => {
                let others =
                    if ty.is_float() { "`oeq`, `une`, `olt`" } else { "`eq`, `slt`, `ult`" };
                return Err(Refusal::new(format!(
                    "`{}` does not apply to `{ty}`",
                    predicate.name()
                ))
                .help(format!("use one such as {others}")));
            }
            (_, true) => Action::FloatCompare,
        };
        if let (Operand::Const(_, x), Operand::Const(_, y), Eq | Ne) = (x, y, predicate) {
            return Ok(Value::constant(Scalar::I1, ((x == y) == (predicate == Eq)).into()));
        }
        self.scalar(action(predicate), &[x, y], Scalar::I1)
    }

    pub fn select(&mut self, test: &Value, a: &Value, b: &Value, want: Option<Scalar>) -> Outcome {
        let ty = common(&[a, b], want)?;
        let (test, x, y) = (test.scalar(Scalar::I1)?, a.scalar(ty)?, b.scalar(ty)?);
        match test {
            Operand::Const(_, holds) => Ok(Value::Scalar(if holds == 1 { x } else { y }, ty)),
            _ if x == y => Ok(Value::Scalar(x, ty)),
            _ => self.scalar(Action::Select, &[test, x, y], ty),
        }
    }

    pub fn cast(&mut self, op: CastOp, value: &Value, to: Scalar) -> Outcome {
        use CastOp::*;
        let from = common(&[value], None)?;
        let operand = value.scalar(from)?;
        let (narrows, widens) = (to.bits() < from.bits(), to.bits() > from.bits());
        let op = match op {
            ZExtOrTrunc | SExtOrTrunc if narrows => Trunc,
            ZExtOrTrunc => ZExt,
            SExtOrTrunc => SExt,
            op => op,
        };
        let valid = match (op, from.is_float(), to.is_float()) {
            (Trunc, false, false) | (FpTrunc, true, true) => !widens,
            (ZExt | SExt, false, false) | (FpExt, true, true) => !narrows,
            (FpToUi | FpToSi, true, false) | (UiToFp | SiToFp, false, true) => true,
            (op, ..) => op == Bitcast && !narrows && !widens,
        };
        match (op, operand) {
            _ if !valid => {
                Err(Refusal::new(format!("`{}` cannot turn `{from}` into `{to}`", op.name())))
            }
            _ if from == to => Ok(value.clone()),
            (Trunc | ZExt | Bitcast, Operand::Const(_, bits)) => Ok(Value::constant(to, bits)),
            (SExt, Operand::Const(_, bits)) => {
                Ok(Value::constant(to, sign_extended(bits, from).cast_unsigned()))
            }
            _ => self.scalar(Action::Cast(op), &[operand], to),
        }
    }

    /// Drops the steps that nothing needs, and keeps fast-math flags off tests for NaN and
    /// infinity and off what feeds them, since those flags would make the tests meaningless.
    pub fn finish(self, table: &Table, result: Option<Operand>) -> (Vec<Step>, Option<Operand>) {
        let mut steps = self.steps.unwrap_or_default();
        let mut needed = vec![false; steps.len()];
        let mut tested = needed.clone();
        if let Some(Operand::Step(at)) = result {
            needed[at as usize] = true;
        }
        for (at, step) in steps.iter_mut().enumerate().rev() {
            needed[at] |= matches!(step.action, Action::Op(op, _) if table[op].has_effect());
            if !needed[at] {
                continue;
            }
            tested[at] |= step.tests_float_class();
            step.fast &= !tested[at];
            for operand in &step.operands {
                if let &Operand::Step(source) = operand {
                    needed[source as usize] = true;
                    tested[source as usize] |= tested[at];
                }
            }
        }
        let ranks = needed
            .iter()
            .scan(0, |kept, &needed| Some(core::mem::replace(kept, *kept + u32::from(needed))));
        let ranks: Vec<u32> = ranks.collect();
        let renumber = |operand| match operand {
            Operand::Step(at) => Operand::Step(ranks[at as usize]),
            other => other,
        };
        let mut needed = needed.into_iter();
        steps.retain(|_| needed.next() == Some(true));
        for operand in steps.iter_mut().flat_map(|step| &mut step.operands) {
            *operand = renumber(*operand);
        }
        (steps, result.map(renumber))
    }
}

impl Step {
    fn tests_float_class(&self) -> bool {
        let is_special = |operand: &Operand| matches!(*operand, Operand::Const(ty, bits) if !float_value(bits, ty).is_finite());
        match &self.action {
            Action::FloatCompare(Predicate::Ord | Predicate::Uno) => true,
            Action::FloatCompare(_) => {
                self.operands[0] == self.operands[1] || self.operands.iter().any(is_special)
            }
            Action::Cast(CastOp::Bitcast) => !self.ty.elem().is_some_and(Scalar::is_float),
            Action::Op(_, overload) => {
                self.ty.elem() == Some(Scalar::I1)
                    && overload.iter().filter_map(Ty::elem).any(Scalar::is_float)
            }
            _ => false,
        }
    }
}

/// Arithmetic on two numbers that have no type yet gives another.
fn fold_untyped(op: BinaryOp, a: &Value, b: &Value) -> Option<Outcome> {
    use BinaryOp::*;
    let folded = match (a, b) {
        (&Value::Int(x, named), &Value::Int(y, other)) => {
            let shift = u32::try_from(y).ok().filter(|&by| by <= 64);
            let value = match op {
                Add => x.checked_add(y),
                Sub => x.checked_sub(y),
                Mul => x.checked_mul(y),
                FDiv => x.checked_div(y).filter(|whole| whole * y == x),
                And => Some(x & y),
                Or => Some(x | y),
                Xor => Some(x ^ y),
                Shl => shift.and_then(|by| x.checked_mul(1 << by)),
                _ => return None,
            };
            value.map(|value| Value::Int(value, named.filter(|_| named == other && op == Or)))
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
    Some(folded.ok_or_else(|| Refusal::new("this constant overflows, or is not exact")))
}

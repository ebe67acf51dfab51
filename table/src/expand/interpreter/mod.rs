//! Walks a formula's nodes, and appends the steps that they stand for.
//!
//! Each node is evaluated with `want`, the type that its user would like. That is only a hint,
//! from which a number or a cast takes its type if nothing else gives it one. So in
//! `Countbits(x) + 1` the `1` is an `i32`, and `zext(x)` needs no `::<i32>` as an op's operand.
//!
//! Everything that a `match`, an index or a `fold` depends on must be known now, so the steps have
//! no control flow.

mod aggregate;
mod evaluation;
mod op_call;
mod operands;
mod rule_call;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub use self::evaluation::Calls;
use self::operands::lane_count;
use super::binding::Binding;
use super::code::Code;
use super::error::FormulaError;
use super::finish;
use super::step::{Expansion, Operand};
use super::value::Value;
use crate::Version;
use crate::error::Error;
use crate::eval::float;
use crate::model::{
    BinaryOp, Conversion, Node, NodeId, Property, ResourceProperty, Scalar, ScalarSet, Table, Ty,
    TypeExpr,
};

/// The most work for one expansion, in nodes visited and steps made.
const MAX_WORK: usize = 1 << 19;
/// How many scalars can be copied for the work of one step.
const COPIES_PER_STEP: usize = 16;
/// The deepest nesting of nodes, through calls of other rules too.
const MAX_DEPTH: usize = 128;

/// Stands for "no type is wanted in particular".
const ANY: &Ty = &Ty::Void;

/// The state of one expansion.
pub(super) struct Machine<'t> {
    pub table: &'t Table,
    pub version: Version,
    pub calls: Calls,
    pub code: Code,
    pub next_change: Option<Version>,
    /// The nodes visited and the values copied, which count towards `MAX_WORK`.
    work: usize,
    depth: usize,
}

/// One application of a formula.
struct Frame<'t> {
    nodes: &'t [Node],
    binding: Binding,
    locals: Vec<Value>,
}

type Outcome = Result<Value, FormulaError>;

fn fail<T>(message: impl Into<String>) -> Result<T, FormulaError> {
    Err(Error::new(message).into())
}

impl Frame<'_> {
    fn scalar(&self, ty: TypeExpr) -> Result<Scalar, FormulaError> {
        let chosen = |var: u8| match self.binding.types[usize::from(var)] {
            Some(scalar) => Ok(scalar),
            None => fail("nothing in the call chooses this type"),
        };
        Ok(match ty {
            TypeExpr::Scalar(scalar) => scalar,
            TypeExpr::Var(var) => chosen(var)?,
            TypeExpr::Bits(var) => Scalar::Int(chosen(var)?.bits()),
            TypeExpr::Wide(var) => match chosen(var)? {
                Scalar::Float(bits) => Scalar::Float(bits.max(32)),
                native if ScalarSet::INT.contains(native) => native,
                odd => Scalar::Int(odd.bits().next_multiple_of(32)),
            },
        })
    }

    /// Whether the node has no type unless one is wanted.
    fn needs_type(&self, id: NodeId) -> bool {
        match self.nodes[usize::from(id)] {
            Node::Int(_) | Node::Float(_) | Node::Undef | Node::Cast(_, None, _) => true,
            Node::Neg(inner) | Node::Not(inner) | Node::Exact(inner) => self.needs_type(inner),
            Node::Binary(_, a, b) | Node::Select(_, a, b) => {
                self.needs_type(a) && self.needs_type(b)
            }
            _ => false,
        }
    }
}

impl<'t> Machine<'t> {
    pub fn new(table: &'t Table, version: Version, code: Code) -> Self {
        Self { table, version, calls: Calls::Code, code, next_change: None, work: 0, depth: 0 }
    }

    /// The steps that `result` or an effect needs.
    pub fn finish(self, result: Option<Operand>) -> Expansion {
        let mut steps = self.code.into_steps();
        let result = finish::remove_unused(self.table, &mut steps, result);
        finish::protect_float_tests(&mut steps);
        Expansion { steps, result, next_change: self.next_change }
    }

    /// Notes that a choice which the expansion made is right only while `holds` is true of the
    /// version. `changes` are the versions at which that can stop.
    fn holds_while(
        &mut self,
        changes: impl Iterator<Item = Version>,
        holds: impl Fn(Version) -> bool,
    ) {
        let ends = changes.filter(|&later| later > self.version && !holds(later));
        self.next_change = ends.chain(self.next_change).min();
    }

    fn eval(&mut self, frame: &mut Frame<'_>, id: NodeId, want: &Ty) -> Outcome {
        self.work += 1;
        self.depth += 1;
        let mut outcome = if self.depth > MAX_DEPTH {
            fail(format!("the expansion nests more than {MAX_DEPTH} deep"))
        } else if self.work + self.code.step_count() > MAX_WORK {
            fail(format!("the expansion takes more than {MAX_WORK} steps"))
        } else {
            self.node(frame, id, want)
        };
        self.depth -= 1;
        if let Err(error) = &mut outcome {
            error.node.get_or_insert(id);
        }
        outcome
    }

    fn node(&mut self, frame: &mut Frame<'_>, id: NodeId, want: &Ty) -> Outcome {
        let nodes = frame.nodes;
        match nodes[usize::from(id)] {
            Node::Int(value) => Ok(Value::Int(value, None)),
            Node::Float(value) => Ok(Value::Float(value)),
            Node::Bool(value) => Ok(Value::boolean(value)),
            Node::Undef => Ok(Value::Undef),
            Node::Enum(owner, value) => Ok(Value::Int(value.into(), Some(owner))),
            Node::Local(slot) => {
                let value = &frame.locals[usize::from(slot)];
                self.work += value.scalar_count() / COPIES_PER_STEP;
                Ok(value.clone())
            }
            Node::Len(var) => match frame.binding.lens[usize::from(var)] {
                Some(lanes) => Ok(Value::Int(lanes.into(), None)),
                None => fail("nothing in the call chooses this length"),
            },
            Node::Version => Ok(Value::Int(self.version.minor().into(), None)),
            Node::Property(ty, name) => property(frame.scalar(ty)?, name),
            Node::Typed(inner, ty) => {
                let ty = frame.scalar(ty)?;
                let value = self.eval(frame, inner, &Ty::Scalar(ty))?;
                self.each_lane([&value], |_, [value]| Ok(Value::Scalar(value.scalar(ty)?, ty)))
            }
            Node::Neg(inner) => self.negate(frame, inner, want),
            Node::Not(inner) => {
                let value = self.eval(frame, inner, want)?;
                let ones = Value::Int(-1, None);
                self.each_lane([&value], |code, [x]| {
                    code.binary(BinaryOp::Xor, x, &ones, want.elem())
                })
            }
            Node::Binary(op, a, b) => {
                let (a, b) = self.eval_pair(frame, a, b, want)?;
                self.each_lane([&a, &b], |code, [a, b]| code.binary(op, a, b, want.elem()))
            }
            Node::Compare(predicate, a, b) => {
                let (a, b) = self.eval_pair(frame, a, b, ANY)?;
                self.each_lane([&a, &b], |code, [a, b]| code.compare(predicate, a, b))
            }
            Node::Cast(op, ty, inner) => self.cast(frame, op, ty, inner, want),
            Node::Select(test, a, b) => {
                let test = self.eval(frame, test, &Ty::Scalar(Scalar::I1))?;
                let (a, b) = self.eval_pair(frame, a, b, want)?;
                self.each_lane([&test, &a, &b], |code, [test, a, b]| {
                    code.select(test, a, b, want.elem())
                })
            }
            Node::IsConstant(inner) => {
                let value = self.eval(frame, inner, ANY)?;
                self.each_lane([&value], |code, [value]| code.is_constant(value))
            }
            Node::Exact(inner) => {
                let first = self.code.step_count();
                let value = self.eval(frame, inner, want)?;
                self.code.make_exact(first);
                Ok(value)
            }
            Node::Op(op, ref types, ref args) => self.call_op(frame, op, types, args, want),
            Node::Rule(ref name, ref args) => self.call_rule(frame, name, args, want),
            Node::Vector(ref items) => self.vector(frame, items, want),
            Node::Tuple(ref items) => self.tuple(frame, items, want),
            Node::Spread(_) => fail("`..` belongs in a list of operands or lanes"),
            Node::Index(vector, index) => self.index(frame, vector, index),
            Node::Field(base, ref name) => self.field(frame, base, name),
            Node::Head(vector, count) => self.head(frame, vector, count, want),
            Node::Tail(vector, start) => self.tail(frame, vector, start),
            Node::Pad(vector, count, filler) => self.pad(frame, vector, count, filler, want),
            Node::Generate(count, body) => self.generate(frame, count, body, want),
            Node::Fold(start, ref vectors, body) => self.fold(frame, start, vectors, body, want),
            Node::Let(value, body) => {
                let value = self.eval(frame, value, ANY)?;
                self.with_locals(frame, [value], body, want)
            }
            Node::MatchType(ty, ref arms) => {
                let ty = frame.scalar(ty)?;
                let arm = arms.iter().find(|(types, _)| types.contains(ty));
                self.take_arm(frame, arm.map(|&(_, body)| body), &ty, want)
            }
            Node::MatchValue(subject, ref arms) => self.match_value(frame, subject, arms, want),
            Node::Refuse(ref reason) => {
                Err(FormulaError { error: Error::new(&**reason), node: None, is_deliberate: true })
            }
            Node::Atomic(op, pointer, value) => {
                let pointer = self.eval(frame, pointer, ANY)?;
                let value = self.eval(frame, value, want)?;
                Ok(self.code.atomic(op, &pointer, &value, want.elem())?)
            }
            Node::CompareExchange(pointer, expected, new) => {
                let pointer = self.eval(frame, pointer, ANY)?;
                let (expected, new) = self.eval_pair(frame, expected, new, ANY)?;
                Ok(self.code.compare_exchange(self.table, &pointer, &expected, &new)?)
            }
        }
    }

    fn cast(
        &mut self,
        frame: &mut Frame<'_>,
        op: Conversion,
        named: Option<TypeExpr>,
        inner: NodeId,
        want: &Ty,
    ) -> Outcome {
        let to = match (named, want.elem()) {
            (Some(named), _) => frame.scalar(named)?,
            (None, Some(wanted)) => wanted,
            (None, None) => {
                let help = format!("name it, like `{}::<i32>(x)`", op.name());
                return Err(Error::new("nothing here gives this cast a type").help(help).into());
            }
        };
        let value = self.eval(frame, inner, ANY)?;
        self.each_lane([&value], |code, [value]| code.cast(op, value, to))
    }

    fn match_value(
        &mut self,
        frame: &mut Frame<'_>,
        subject: NodeId,
        arms: &[(i128, i128, NodeId)],
        want: &Ty,
    ) -> Outcome {
        let arm_for = |value: i128| {
            let arm = arms.iter().find(|&&(low, high, _)| (low..=high).contains(&value));
            arm.map(|&(_, _, body)| body)
        };
        let value = self.known_integer(frame, subject)?;
        let taken = arm_for(value);
        if taken.is_none()
            && let Node::Field(_, property) = &frame.nodes[usize::from(subject)]
            && let Some(name) = name_of_value(self.table, property, value)
        {
            return self.take_arm(frame, None, &name, want);
        }
        if frame.nodes[usize::from(subject)] != Node::Version {
            return self.take_arm(frame, taken, &value, want);
        }
        self.holds_while(Version::possible(), |later| arm_for(later.minor().into()) == taken);
        let version = self.version;
        self.take_arm(frame, taken, &version, want)
    }

    fn take_arm(
        &mut self,
        frame: &mut Frame<'_>,
        body: Option<NodeId>,
        case: &dyn core::fmt::Display,
        want: &Ty,
    ) -> Outcome {
        let Some(body) = body else {
            let error = Error::new(format!("this `match` has no arm for `{case}`"));
            return Err(error.help("add one, or end with `_ => ...`").into());
        };
        self.eval(frame, body, want)
    }

    fn with_locals(
        &mut self,
        frame: &mut Frame<'_>,
        values: impl IntoIterator<Item = Value>,
        body: NodeId,
        want: &Ty,
    ) -> Outcome {
        let outer = frame.locals.len();
        frame.locals.extend(values);
        let value = self.eval(frame, body, want);
        frame.locals.truncate(outer);
        value
    }

    /// Evaluates a node that must be an integer which is known before the shader runs.
    fn known_integer(&mut self, frame: &mut Frame<'_>, id: NodeId) -> Result<i128, FormulaError> {
        if let Some(value) = self.eval(frame, id, ANY)?.known_integer() {
            return Ok(value);
        }
        let error = Error::new("this must be known before the shader runs")
            .help("use a number, a length or an `Imm` operand; `select` chooses at run time");
        Err(FormulaError::at(Some(id), error))
    }

    /// Evaluates two operands of one type. One that has a type goes first, so that the other can
    /// take it.
    fn eval_pair(
        &mut self,
        frame: &mut Frame<'_>,
        a: NodeId,
        b: NodeId,
        want: &Ty,
    ) -> Result<(Value, Value), FormulaError> {
        if frame.needs_type(a) && !frame.needs_type(b) {
            let (b, a) = self.eval_pair(frame, b, a, want)?;
            return Ok((a, b));
        }
        let a = self.eval(frame, a, want)?;
        let b = match a.elem() {
            Some(scalar) => self.eval(frame, b, &Ty::Scalar(scalar))?,
            None => self.eval(frame, b, want)?,
        };
        Ok((a, b))
    }

    fn negate(&mut self, frame: &mut Frame<'_>, inner: NodeId, want: &Ty) -> Outcome {
        let value = self.eval(frame, inner, want)?;
        let zero = match value {
            Value::Float(number) => return Ok(Value::Float(-number)),
            // Only -0.0 - x flips the sign of a zero.
            _ if value.elem().is_some_and(Scalar::is_float) => Value::Float(-0.0),
            _ => Value::Int(0, None),
        };
        self.each_lane([&value], |code, [x]| code.binary(BinaryOp::Sub, &zero, x, want.elem()))
    }

    /// Applies a scalar operation to scalars, or to each lane if any operand is a vector.
    fn each_lane<const N: usize>(
        &mut self,
        values: [&Value; N],
        mut apply: impl FnMut(&mut Code, [&Value; N]) -> Result<Value, Error>,
    ) -> Outcome {
        let Some(count) = lane_count(values)? else { return Ok(apply(&mut self.code, values)?) };
        let mut lanes = Vec::with_capacity(count);
        for index in 0..count {
            lanes.push(apply(&mut self.code, values.map(|value| value.lane(index)))?);
        }
        Ok(Value::Vector(lanes))
    }
}

/// The name of a resource's kind or class.
fn name_of_value<'t>(table: &'t Table, property: &str, value: i128) -> Option<&'t str> {
    let values = table.enum_named(ResourceProperty::from_name(property)?.values()?)?;
    let named = values.values.iter().find(|known| i128::from(known.value) == value)?;
    Some(&named.name)
}

fn property(ty: Scalar, name: Property) -> Outcome {
    Ok(match (name, ty) {
        (Property::Bits, _) => Value::Int(ty.bits().into(), None),
        (Property::Min, Scalar::Int(bits)) => Value::constant(ty, 1 << (bits - 1)),
        (Property::Max, Scalar::Int(_)) => Value::constant(ty, ty.mask() >> 1),
        (Property::Mantissa, Scalar::Float(_)) => Value::Int(float::mantissa_bits(ty).into(), None),
        (Property::Infinity, Scalar::Float(_)) => Value::constant(ty, float::infinity(ty)),
        (Property::Nan, Scalar::Float(_)) => Value::constant(ty, float::quiet_nan(ty)),
        _ => return fail(format!("`{ty}` has no `{}`", name.name())),
    })
}

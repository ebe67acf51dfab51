//! Walks a formula's nodes. The wanted type flows down, so casts and numbers need not name theirs.

use alloc::format;
use alloc::vec::Vec;

use super::code::Code;
use super::value::{Value, float_bits};
use super::{Binding, Error};
use crate::Version;
use crate::matcher::Refusal;
use crate::model::{
    BinaryOp, MAX_LANES, Node, NodeId, Property, Scalar, ScalarSet, Table, Ty, TypeExpr,
};

/// The most work for one expansion, in nodes visited and steps made.
const MAX_WORK: usize = 1 << 19;
/// How many scalars can be copied for the work of one step.
const COPIES_PER_STEP: usize = 16;
/// The deepest nesting of nodes, through calls of other rules too.
const MAX_DEPTH: usize = 128;

/// Stands for "no type is wanted in particular".
pub(super) const ANY: &Ty = &Ty::Void;

pub(super) struct Machine<'t> {
    pub table: &'t Table,
    pub version: Version,
    pub code: Code,
    pub next_change: Option<Version>,
    visited: usize,
    depth: usize,
}

/// One application of a formula.
pub(super) struct Frame<'t> {
    pub nodes: &'t [Node],
    pub binding: Binding,
    pub locals: Vec<Value>,
}

pub(super) type Outcome = Result<Value, Error>;

pub(super) fn fail<T>(message: impl Into<alloc::string::String>) -> Result<T, Error> {
    Err(Refusal::new(message).into())
}

impl Node {
    pub(super) fn is_call(&self) -> bool {
        matches!(self, Self::Op(..) | Self::Rule(..))
    }
}

impl Frame<'_> {
    fn scalar(&self, ty: TypeExpr) -> Result<Scalar, Error> {
        let chosen = |var: u8| {
            self.binding.types[usize::from(var)]
                .map_or_else(|| fail("nothing in the call chooses this type"), Ok)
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
    pub fn needs_type(&self, id: NodeId) -> bool {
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
        Self { table, version, code, next_change: None, visited: 0, depth: 0 }
    }

    /// Notes the first later version for which a choice that the expansion made does not hold.
    /// It can only be one of `changes`.
    pub fn holds_while(
        &mut self,
        changes: impl Iterator<Item = Version>,
        holds: impl Fn(Version) -> bool,
    ) {
        let ends = changes.filter(|&later| later > self.version && !holds(later));
        self.next_change = ends.chain(self.next_change).min();
    }

    pub fn eval(&mut self, frame: &mut Frame<'_>, id: NodeId, want: &Ty) -> Outcome {
        self.visited += 1;
        self.depth += 1;
        let mut outcome = if self.depth > MAX_DEPTH {
            fail(format!("the expansion nests more than {MAX_DEPTH} deep"))
        } else if self.visited + self.code.step_count() > MAX_WORK {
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
            Node::Bool(value) => Ok(Value::constant(Scalar::I1, value.into())),
            Node::Undef => Ok(Value::Undef),
            Node::Enum(owner, value) => Ok(Value::Int(value.into(), Some(owner))),
            Node::Local(slot) => {
                let value = &frame.locals[usize::from(slot)];
                self.visited += value.scalar_count() / COPIES_PER_STEP;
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
                let (value, ones) = (self.eval(frame, inner, want)?, Value::Int(-1, None));
                self.each_lane([&value], |code, [x]| {
                    code.binary(BinaryOp::Xor, x, &ones, want.elem())
                })
            }
            Node::Binary(op, a, b) => {
                let (a, b) = self.pair(frame, a, b, want)?;
                self.each_lane([&a, &b], |code, [a, b]| code.binary(op, a, b, want.elem()))
            }
            Node::Compare(predicate, a, b) => {
                let (a, b) = self.pair(frame, a, b, ANY)?;
                self.each_lane([&a, &b], |code, [a, b]| code.compare(predicate, a, b))
            }
            Node::Cast(op, ty, inner) => {
                let Some(to) = ty.map(|ty| frame.scalar(ty)).transpose()?.or(want.elem()) else {
                    let help = format!("name it, like `{}::<i32>(x)`", op.name());
                    return Err(Refusal::new("nothing here gives this cast a type")
                        .help(help)
                        .into());
                };
                let value = self.eval(frame, inner, ANY)?;
                self.each_lane([&value], |code, [value]| code.cast(op, value, to))
            }
            Node::Select(test, a, b) => {
                let test = self.eval(frame, test, &Ty::Scalar(Scalar::I1))?;
                let (a, b) = self.pair(frame, a, b, want)?;
                self.each_lane([&test, &a, &b], |code, [test, a, b]| {
                    code.select(test, a, b, want.elem())
                })
            }
            Node::Exact(inner) => {
                let first = self.code.step_count();
                let value = self.eval(frame, inner, want)?;
                self.code.make_exact(first);
                Ok(value)
            }
            Node::Op(op, ref args) => self.call_op(frame, op, args, want),
            Node::Rule(ref name, ref args) => self.call_rule(frame, name, args, want),
            Node::Vector(ref items) => self.vector(frame, items, want),
            Node::Tuple(ref items) => self.tuple(frame, items, want),
            Node::Spread(_) => fail("`..` belongs in a list of operands or lanes"),
            Node::Index(vector, index) => {
                let (mut items, index) = self.indexed(frame, vector, index, 1)?;
                Ok(items.swap_remove(index))
            }
            Node::Tail(vector, index) => {
                let (mut items, index) = self.indexed(frame, vector, index, 0)?;
                Ok(Value::Vector(items.split_off(index)))
            }
            Node::Fold(start, ref vectors, body) => self.fold(frame, start, vectors, body, want),
            Node::Let(value, body) => {
                let value = self.eval(frame, value, ANY)?;
                self.with_locals(frame, [value], body, want)
            }
            Node::MatchType(ty, ref arms) => {
                let ty = frame.scalar(ty)?;
                let arm = arms.iter().find(|(types, _)| types.contains(ty));
                self.take_arm(frame, arm.map(|arm| arm.1), &ty, want)
            }
            Node::MatchValue(subject, ref arms) => {
                let value = self.known(frame, subject)?;
                let arm_for = |value| {
                    arms.iter().find(|arm| (arm.0..=arm.1).contains(&value)).map(|arm| arm.2)
                };
                let is_version = nodes[usize::from(subject)] == Node::Version;
                if is_version {
                    let taken = arm_for(value);
                    self.holds_while(Version::all(), |later| {
                        arm_for(later.minor().into()) == taken
                    });
                }
                let prefix = if is_version { "1." } else { "" };
                self.take_arm(frame, arm_for(value), &format_args!("{prefix}{value}"), want)
            }
        }
    }

    fn take_arm(
        &mut self,
        frame: &mut Frame<'_>,
        body: Option<NodeId>,
        case: &dyn core::fmt::Display,
        want: &Ty,
    ) -> Outcome {
        let Some(body) = body else {
            let refusal = Refusal::new(format!("this `match` has no arm for `{case}`"));
            return Err(refusal.help("add one, or end with `_ => ...`").into());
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

    fn known(&mut self, frame: &mut Frame<'_>, id: NodeId) -> Result<i128, Error> {
        self.eval(frame, id, ANY)?.known().ok_or_else(|| Error {
            refusal: Refusal::new("this must be known before the shader runs")
                .help("use a number, a length or an `Imm` operand; `select` chooses at run time"),
            node: Some(id),
        })
    }

    /// Two operands of one type. One that has a type of its own goes first and lends it.
    fn pair(
        &mut self,
        frame: &mut Frame<'_>,
        a: NodeId,
        b: NodeId,
        want: &Ty,
    ) -> Result<(Value, Value), Error> {
        if frame.needs_type(a) && !frame.needs_type(b) {
            return self.pair(frame, b, a, want).map(|(b, a)| (a, b));
        }
        let a = self.eval(frame, a, want)?;
        let b = self.eval(frame, b, a.elem().map(Ty::Scalar).as_ref().unwrap_or(want))?;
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
        mut apply: impl FnMut(&mut Code, [&Value; N]) -> Result<Value, Refusal>,
    ) -> Outcome {
        let Some(count) = lane_count(values)? else { return Ok(apply(&mut self.code, values)?) };
        let lanes = (0..count).map(|at| apply(&mut self.code, values.map(|value| value.lane(at))));
        Ok(Value::Vector(lanes.collect::<Result<_, _>>()?))
    }

    /// Evaluates a list in which `..v` stands for each lane of `v`. `wanted` gives the type for
    /// a position, from the values before it.
    pub fn list(
        &mut self,
        frame: &mut Frame<'_>,
        items: &[NodeId],
        wanted: impl Fn(usize, &[Value]) -> Option<Ty>,
    ) -> Result<Vec<Value>, Error> {
        let mut values = Vec::with_capacity(items.len());
        for &item in items {
            let want = wanted(values.len(), &values).unwrap_or_default();
            match frame.nodes[usize::from(item)] {
                Node::Spread(inner) => values.extend(self.eval(frame, inner, &want)?.into_items()),
                _ => values.push(self.eval(frame, item, &want)?),
            }
        }
        Ok(values)
    }

    fn vector(&mut self, frame: &mut Frame<'_>, items: &[NodeId], want: &Ty) -> Outcome {
        let elem = |before: &[Value]| before.first().and_then(Value::elem).or(want.elem());
        let lanes = self.list(frame, items, |_, before| elem(before).map(Ty::Scalar))?;
        let ty = lanes.iter().find_map(Value::elem);
        match lanes.iter().find(|lane| matches!(lane, Value::Vector(_) | Value::Tuple(_))) {
            _ if lanes.len() > MAX_LANES.into() => {
                fail(format!("a vector has at most {MAX_LANES} lanes"))
            }
            Some(nested) => fail(format!("a lane must be a scalar, not {}", nested.describe())),
            None => {
                ty.iter()
                    .try_for_each(|&ty| lanes.iter().try_for_each(|x| x.scalar(ty).map(drop)))?;
                Ok(Value::Vector(lanes))
            }
        }
    }

    /// Tuples are flat and short, or each `(a, a)` or `(..a, ..a)` could double a value.
    fn tuple(&mut self, frame: &mut Frame<'_>, items: &[NodeId], want: &Ty) -> Outcome {
        let wanted = if let Ty::Tuple(fields) = want { &fields[..] } else { &[] };
        let fields = self.list(frame, items, |at, _| wanted.get(at).cloned())?;
        if fields.len() > MAX_LANES.into() {
            fail(format!("a tuple has at most {MAX_LANES} fields"))
        } else if fields.iter().any(|field| matches!(field, Value::Tuple(_))) {
            let refusal = Refusal::new("a tuple cannot hold a tuple");
            Err(refusal.help("take one field with `pair.0`, or all with `..pair`").into())
        } else {
            Ok(Value::Tuple(fields))
        }
    }

    /// The items of a vector or tuple, and an index that leaves at least `least` of them.
    fn indexed(
        &mut self,
        frame: &mut Frame<'_>,
        vector: NodeId,
        index: NodeId,
        least: usize,
    ) -> Result<(Vec<Value>, usize), Error> {
        let (items, index) =
            (self.eval(frame, vector, ANY)?.into_items(), self.known(frame, index)?);
        match usize::try_from(index) {
            Ok(index) if index.saturating_add(least) <= items.len() => Ok((items, index)),
            _ => fail(format!("index {index} is out of range for a length of {}", items.len())),
        }
    }

    fn fold(
        &mut self,
        frame: &mut Frame<'_>,
        start: NodeId,
        vectors: &[NodeId],
        body: NodeId,
        want: &Ty,
    ) -> Outcome {
        let mut running = self.eval(frame, start, want)?;
        let vectors = self.list(frame, vectors, |_, _| None)?;
        for at in 0..lane_count(&vectors)?.unwrap_or(1) {
            let want = running.ty().unwrap_or_else(|| want.clone());
            let lanes = vectors.iter().map(|vector| vector.lane(at).clone());
            running =
                self.with_locals(frame, core::iter::once(running).chain(lanes), body, &want)?;
        }
        Ok(running)
    }
}

/// The length that the vectors among `values` share, if there are any.
pub(super) fn lane_count<'v>(
    values: impl IntoIterator<Item = &'v Value>,
) -> Result<Option<usize>, Error> {
    let mut counts = values.into_iter().filter_map(|value| match value {
        Value::Vector(lanes) => Some(lanes.len()),
        _ => None,
    });
    let first = counts.next();
    match first.zip(counts.find(|&count| Some(count) != first)) {
        Some((one, other)) => fail(format!("these vectors differ in length: {one} and {other}")),
        None => Ok(first),
    }
}

fn property(ty: Scalar, name: Property) -> Outcome {
    let float = |value| Value::constant(ty, float_bits(value, ty).unwrap_or_default());
    Ok(match (name, ty) {
        (Property::Bits, _) => Value::Int(ty.bits().into(), None),
        (Property::Min, Scalar::Int(bits)) => Value::constant(ty, 1 << (bits - 1)),
        (Property::Max, Scalar::Int(_)) => Value::constant(ty, ty.mask() >> 1),
        (Property::Mantissa, Scalar::Float(bits)) => {
            let digits = match bits {
                16 => half::f16::MANTISSA_DIGITS,
                32 => f32::MANTISSA_DIGITS,
                _ => f64::MANTISSA_DIGITS,
            };
            Value::Int((digits - 1).into(), None)
        }
        (Property::Infinity, Scalar::Float(_)) => float(f64::INFINITY),
        (Property::Nan, Scalar::Float(_)) => float(f64::from_bits(0x7FF8 << 48)),
        _ => return fail(format!("`{ty}` has no `{}`", name.name())),
    })
}

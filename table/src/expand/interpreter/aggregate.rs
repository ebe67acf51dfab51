//! Vectors, tuples and structs in a formula: building them and taking them apart.
//!
//! Each lane and field is a value of its own, so none of this makes a step.

use alloc::format;
use alloc::vec::Vec;

use super::operands::lane_count;
use super::{ANY, Frame, Machine, Outcome, fail};
use crate::error::Error;
use crate::expand::error::FormulaError;
use crate::expand::value::Value;
use crate::model::{MAX_LANES, Node, NodeId, ResourceProperty, StaticValue, Ty, joined};

impl Machine<'_> {
    /// Evaluates a list in which `..v` stands for each lane of `v`. `wanted` gives the type for
    /// a position, from the values before it.
    pub(super) fn list(
        &mut self,
        frame: &mut Frame<'_>,
        items: &[NodeId],
        wanted: impl Fn(usize, &[Value]) -> Option<Ty>,
    ) -> Result<Vec<Value>, FormulaError> {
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

    /// `[a, b, ..v]`
    pub(super) fn vector(&mut self, frame: &mut Frame<'_>, items: &[NodeId], want: &Ty) -> Outcome {
        let lanes = self.list(frame, items, |_, before| Some(next_lane_type(before, want)))?;
        vector_of(lanes)
    }

    /// `vector(count, |index| body)`
    pub(super) fn generate(
        &mut self,
        frame: &mut Frame<'_>,
        count: NodeId,
        body: NodeId,
        want: &Ty,
    ) -> Outcome {
        let count = self.length(frame, count)?;
        let mut lanes = Vec::with_capacity(count);
        for index in 0..count {
            let index = Value::Int(index as i128, None);
            let want = next_lane_type(&lanes, want);
            lanes.push(self.with_locals(frame, [index], body, &want)?);
        }
        vector_of(lanes)
    }

    /// `pad(vector, count, filler)`
    pub(super) fn pad(
        &mut self,
        frame: &mut Frame<'_>,
        vector: NodeId,
        count: NodeId,
        filler: NodeId,
        want: &Ty,
    ) -> Outcome {
        let mut lanes = self.eval(frame, vector, &next_lane_type(&[], want))?.into_items();
        let count = self.length(frame, count)?;
        if lanes.len() > count {
            return fail(format!("{} lanes cannot be padded to {count}", lanes.len()));
        }
        let filler = self.eval(frame, filler, &next_lane_type(&lanes, want))?;
        lanes.resize(count, filler);
        vector_of(lanes)
    }

    pub(super) fn length(
        &mut self,
        frame: &mut Frame<'_>,
        count: NodeId,
    ) -> Result<usize, FormulaError> {
        let count = self.known_integer(frame, count)?;
        match u16::try_from(count) {
            Ok(count) if count <= MAX_LANES => Ok(count.into()),
            _ => fail(format!("a vector has at most {MAX_LANES} lanes, so it cannot have {count}")),
        }
    }

    /// Tuples are flat and short, or each `(a, a)` or `(..a, ..a)` could double a value.
    pub(super) fn tuple(&mut self, frame: &mut Frame<'_>, items: &[NodeId], want: &Ty) -> Outcome {
        let wanted = match want {
            Ty::Tuple(fields) => &fields[..],
            _ => &[],
        };
        let fields = self.list(frame, items, |position, _| wanted.get(position).cloned())?;
        if fields.len() > MAX_LANES.into() {
            return fail(format!("a tuple has at most {MAX_LANES} fields"));
        }
        if fields.iter().any(|field| matches!(field, Value::Tuple(_))) {
            let error = Error::new("a tuple cannot hold a tuple");
            return Err(error.help("take one field with `pair.0`, or all with `..pair`").into());
        }
        Ok(Value::Tuple(fields))
    }

    /// `v[index]` and `pair.0`
    pub(super) fn index(
        &mut self,
        frame: &mut Frame<'_>,
        vector: NodeId,
        index: NodeId,
    ) -> Outcome {
        // A matrix rule reads each lane of its operands often, so a name is not copied whole.
        if let Node::Local(slot) = frame.nodes[usize::from(vector)] {
            let index = self.known_integer(frame, index)?;
            return item_at(frame.locals[usize::from(slot)].items(), index);
        }
        let vector = self.eval(frame, vector, ANY)?;
        let index = self.known_integer(frame, index)?;
        item_at(vector.items(), index)
    }

    /// `v[..count]`
    pub(super) fn head(
        &mut self,
        frame: &mut Frame<'_>,
        vector: NodeId,
        count: NodeId,
        want: &Ty,
    ) -> Outcome {
        let mut items = self.eval(frame, vector, &next_lane_type(&[], want))?.into_items();
        let count = self.boundary(frame, count, items.len())?;
        items.truncate(count);
        vector_of(items)
    }

    /// `v[start..]`
    pub(super) fn tail(&mut self, frame: &mut Frame<'_>, vector: NodeId, start: NodeId) -> Outcome {
        let mut items = self.eval(frame, vector, ANY)?.into_items();
        let start = self.boundary(frame, start, items.len())?;
        Ok(Value::Vector(items.split_off(start)))
    }

    /// A place between two of `length` items, or at either end.
    fn boundary(
        &mut self,
        frame: &mut Frame<'_>,
        index: NodeId,
        length: usize,
    ) -> Result<usize, FormulaError> {
        let index = self.known_integer(frame, index)?;
        match usize::try_from(index) {
            Ok(index) if index <= length => Ok(index),
            _ => out_of_range(index, length),
        }
    }

    /// `result.status` and `texture.kind`
    pub(super) fn field(&mut self, frame: &mut Frame<'_>, base: NodeId, name: &str) -> Outcome {
        let base = self.eval(frame, base, ANY)?;
        if let StaticValue::Resource(facts) = base.static_value() {
            let Some(property) = ResourceProperty::from_name(name) else {
                let names = joined(ResourceProperty::ALL.iter().map(|known| known.name()));
                let error = Error::new(format!("a resource has no property `{name}`"));
                return Err(error.help(format!("it has {names}")).into());
            };
            let value = property.of(self.table, facts);
            if property.is_flag() {
                return Ok(Value::boolean(value != 0));
            }
            return Ok(Value::Int(value.into(), None));
        }
        if let Value::Struct(value) = &base
            && let Some((form, _)) = self.table.struct_form(&value.ir_name)
        {
            if let Some(index) = form.fields.iter().position(|field| field.name == name) {
                return Ok(value.fields[index].clone());
            }
            let names = joined(form.fields.iter().map(|field| &field.name));
            let error = Error::new(format!("{} has no field `{name}`", base.describe()));
            return Err(error.help(format!("it has {names}")).into());
        }
        let help = if base.ty().is_some_and(|ty| ty.is_handle()) {
            "to ask about a resource, give the operand a type such as `Texture2D<T>` or `UAV`"
        } else {
            "write `v[0]` for a lane, or `pair.0` for a field of a tuple"
        };
        Err(Error::new(format!("{} has no field `{name}`", base.describe())).help(help).into())
    }

    /// `fold(start, vectors..., |running, lanes...| body)`
    pub(super) fn fold(
        &mut self,
        frame: &mut Frame<'_>,
        start: NodeId,
        vectors: &[NodeId],
        body: NodeId,
        want: &Ty,
    ) -> Outcome {
        let mut running = self.eval(frame, start, want)?;
        let vectors = self.list(frame, vectors, |_, _| None)?;
        for index in 0..lane_count(&vectors)?.unwrap_or(1) {
            let want = running.ty().unwrap_or_else(|| want.clone());
            let lanes = vectors.iter().map(|vector| vector.lane(index).clone());
            let locals = core::iter::once(running).chain(lanes);
            running = self.with_locals(frame, locals, body, &want)?;
        }
        Ok(running)
    }
}

/// The type for the lane that follows `before`, in a vector that goes where `want` is wanted.
fn next_lane_type(before: &[Value], want: &Ty) -> Ty {
    match before.first().and_then(Value::elem).or(want.elem()) {
        Some(scalar) => Ty::Scalar(scalar),
        None => ANY.clone(),
    }
}

/// Checks that the lanes are scalars of one type.
fn vector_of(lanes: Vec<Value>) -> Outcome {
    if lanes.len() > MAX_LANES.into() {
        return fail(format!("a vector has at most {MAX_LANES} lanes"));
    }
    let is_nested = |lane: &&Value| matches!(lane, Value::Vector(_)) || lane.fields().is_some();
    if let Some(nested) = lanes.iter().find(is_nested) {
        return fail(format!("a lane must be a scalar, not {}", nested.describe()));
    }
    if let Some(ty) = lanes.iter().find_map(Value::elem) {
        for lane in &lanes {
            lane.scalar(ty)?;
        }
    }
    Ok(Value::Vector(lanes))
}

fn item_at(items: &[Value], index: i128) -> Outcome {
    match usize::try_from(index) {
        Ok(index) if index < items.len() => Ok(items[index].clone()),
        _ => out_of_range(index, items.len()),
    }
}

fn out_of_range<T>(index: i128, length: usize) -> Result<T, FormulaError> {
    fail(format!("index {index} is out of range for a length of {length}"))
}

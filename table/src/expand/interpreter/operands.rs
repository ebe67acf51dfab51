//! What calls of ops and of rules have in common: the types, values and lanes of their operands.

use alloc::vec::Vec;
use alloc::{format, vec};

use crate::error::Error;
use crate::expand::value::Value;
use crate::matcher::Constant;
use crate::model::{Elem, Param, Table, Ty, Type, TypeVar, Versions};
use crate::{Stage, Target, Version};

/// The element type that the operand at `position` should have, given the operands before it and
/// the type that is wanted for the result.
pub(super) fn wanted_type(
    params: &[Param],
    position: usize,
    before: &[Value],
    result: Option<(Type, &Ty)>,
) -> Option<Ty> {
    let var = match params.get(position)?.ty {
        Type::Scalar(scalar) | Type::Vector(Elem::Scalar(scalar), _) => {
            return Some(Ty::Scalar(scalar));
        }
        other => other.var()?,
    };
    for (param, value) in params.iter().zip(before) {
        if param.ty.var() == Some(var)
            && let Some(scalar) = value.elem()
        {
            return Some(Ty::Scalar(scalar));
        }
    }
    match result {
        Some((pattern, want)) if pattern.var() == Some(var) => want.elem().map(Ty::Scalar),
        _ => None,
    }
}

/// Whether the operand of `owner` may have this value: its constness, range and enum.
pub(super) fn check_value(
    table: &Table,
    version: Version,
    owner: &str,
    param: &Param,
    arg: &Value,
) -> Result<(), Error> {
    if let (&Value::Int(_, Some(given)), Some(wanted)) = (arg, param.values)
        && given != wanted
    {
        return Err(Error::new(format!(
            "operand `{}` of `{owner}` takes `{}`, not `{}`",
            param.name, table[wanted].name, table[given].name
        )));
    }
    let mask = match param.ty {
        Type::Scalar(ty) => ty.mask(),
        _ => u64::MAX,
    };
    // A vector in place of a scalar means one call for each lane, so it is not one constant.
    let is_whole = !matches!((arg, param.ty), (Value::Vector(_), Type::Scalar(_)));
    let value = match arg.known_integer() {
        Some(value) => Constant::Int(value as u64 & mask),
        None if is_whole && arg.is_constant() => Constant::Other,
        None => Constant::No,
    };
    // The stage is judged later, from the calls in the output.
    param.check_value(table, owner, value, Target::new(version, Stage::Library))
}

/// The versions in which an op or a rule gains or loses an overload.
pub(super) fn version_changes(
    versions: Versions,
    vars: &[TypeVar],
) -> impl Iterator<Item = Version> {
    let timelines = vars.iter().flat_map(|var| var.types.iter());
    timelines.map(|(since, _)| since).chain(versions.before)
}

/// The length that the vectors among `values` share, if there are any.
pub(super) fn lane_count<'v>(
    values: impl IntoIterator<Item = &'v Value>,
) -> Result<Option<usize>, Error> {
    let mut shared = None;
    for value in values {
        let Value::Vector(lanes) = value else { continue };
        let first = *shared.get_or_insert(lanes.len());
        if first != lanes.len() {
            let message = format!("these vectors differ in length: {first} and {}", lanes.len());
            return Err(Error::new(message));
        }
    }
    Ok(shared)
}

/// Joins the results of all lanes: scalars into a vector, and tuples into a tuple of vectors.
pub(super) fn gather(lanes: Vec<Value>) -> Value {
    let Some(first) = lanes.first().and_then(Value::fields) else { return Value::Vector(lanes) };
    let mut columns = vec![Vec::new(); first.len()];
    for lane in lanes {
        for (column, field) in columns.iter_mut().zip(lane.into_items()) {
            column.push(field);
        }
    }
    Value::Tuple(columns.into_iter().map(Value::Vector).collect())
}

//! Short names for the builder's operators, so that a formula reads like one.

use dxtab_runtime::builder::{BinaryOp, Comparison, Error, FunctionBuilder, Value};
use dxtab_runtime::sema::{Element, Type};

/// The function that is being built.
pub(crate) type Function<'m> = FunctionBuilder<'m, 'static>;

/// What the builder returns for a new value.
pub(crate) type BuildResult = Result<Value, Error>;

macro_rules! shorthand {
    ($($name:ident => $method:ident($operator:expr),)*) => {
        pub(crate) trait Shorthand {
            $(fn $name(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> BuildResult;)*
        }

        impl Shorthand for Function<'_> {
            $(fn $name(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> BuildResult {
                self.$method($operator, left, right)
            })*
        }
    };
}

shorthand! {
    add => binary(BinaryOp::Add),
    sub => binary(BinaryOp::Sub),
    mul => binary(BinaryOp::Mul),
    div => binary(BinaryOp::Div),
    and => binary(BinaryOp::And),
    or => binary(BinaryOp::Or),
    xor => binary(BinaryOp::Xor),
    shl => binary(BinaryOp::Shl),
    shr => binary(BinaryOp::Shr),
    equal => compare(Comparison::Equal),
    not_equal => compare(Comparison::NotEqual),
    less => compare(Comparison::Less),
    at_most => compare(Comparison::LessOrEqual),
}

pub(crate) fn type_of(value: Value) -> Result<Type, Error> {
    value.ty().ok_or_else(|| Error::new("expected a scalar or a vector"))
}

/// Converts each lane to another type.
pub(crate) fn with_element(f: &mut Function<'_>, value: Value, element: Element) -> BuildResult {
    f.convert(value, type_of(value)?.with_element(element))
}

/// Converts a value to the type of `model`. A scalar fills a vector.
pub(crate) fn convert_like(
    f: &mut Function<'_>,
    model: Value,
    value: impl Into<Value>,
) -> BuildResult {
    f.convert(value, type_of(model)?)
}

/// Applies `compute` to each lane of a vector, or to a scalar, since the ops take only scalars.
pub(crate) fn each_lane<'m>(
    f: &mut Function<'m>,
    value: Value,
    mut compute: impl FnMut(&mut Function<'m>, Value) -> BuildResult,
) -> BuildResult {
    let mut lanes = f.members(value)?;
    for lane in &mut lanes {
        *lane = compute(f, *lane)?;
    }
    from_lanes(f, &lanes)
}

/// A vector, or the scalar if there is just one lane.
pub(crate) fn from_lanes(f: &mut Function<'_>, lanes: &[Value]) -> BuildResult {
    if let [only] = *lanes { Ok(only) } else { f.vector(lanes) }
}

pub(crate) fn min(f: &mut Function<'_>, value: Value, limit: impl Into<Value>) -> BuildResult {
    let limit = convert_like(f, value, limit)?;
    f.builtins().elementwise_min(value, limit)
}

pub(crate) fn clamp(
    f: &mut Function<'_>,
    value: Value,
    low: impl Into<Value>,
    high: impl Into<Value>,
) -> BuildResult {
    let low = convert_like(f, value, low)?;
    let high = convert_like(f, value, high)?;
    f.builtins().hlsl_elementwise_clamp(value, low, high)
}

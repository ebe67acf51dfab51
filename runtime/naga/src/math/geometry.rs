//! Functions of vectors and matrices.

use dxtab_runtime::builder::{DataType, Error, Value};
use dxtab_runtime::sema::Element;

use crate::shorthand::{BuildResult, Function, Shorthand, type_of};

pub(super) fn dot(f: &mut Function<'_>, left: Value, right: Value) -> BuildResult {
    if type_of(left)?.element() != Element::Double {
        return f.builtins().hlsl_dot(left, right);
    }
    // DXIL has no dot product of doubles.
    let products = f.mul(left, right)?;
    let products = f.members(products)?;
    let mut sum = products[0];
    for &product in &products[1..] {
        sum = f.add(sum, product)?;
    }
    Ok(sum)
}

pub(super) fn outer(
    f: &mut Function<'_>,
    column: Value,
    row: Value,
    result: DataType,
) -> BuildResult {
    let mut columns = f.members(row)?;
    for scale in &mut columns {
        *scale = f.mul(column, *scale)?;
    }
    f.compose(result, &columns)
}

pub(super) fn cross(f: &mut Function<'_>, left: Value, right: Value) -> BuildResult {
    const NEXT: [u32; 3] = [1, 2, 0];
    const PREVIOUS: [u32; 3] = [2, 0, 1];
    let mut product = |left_lanes: [u32; 3], right_lanes: [u32; 3]| {
        let left = f.swizzle(left, &left_lanes)?;
        let right = f.swizzle(right, &right_lanes)?;
        f.mul(left, right)
    };
    let forward = product(NEXT, PREVIOUS)?;
    let backward = product(PREVIOUS, NEXT)?;
    f.sub(forward, backward)
}

pub(super) fn length(f: &mut Function<'_>, x: Value) -> BuildResult {
    if type_of(x)?.lanes().is_none() {
        return f.builtins().elementwise_abs(x);
    }
    let square = dot(f, x, x)?;
    f.builtins().elementwise_sqrt(square)
}

pub(super) fn face_forward(
    f: &mut Function<'_>,
    normal: Value,
    incident: Value,
    reference: Value,
) -> BuildResult {
    let facing = dot(f, incident, reference)?;
    let is_opposed = f.less(facing, 0.0)?;
    let flipped = f.negate(normal)?;
    f.select(is_opposed, normal, flipped)
}

pub(super) fn reflect(f: &mut Function<'_>, incident: Value, normal: Value) -> BuildResult {
    let cosine = dot(f, normal, incident)?;
    let twice = f.mul(cosine, 2.0)?;
    let along_normal = f.mul(normal, twice)?;
    f.sub(incident, along_normal)
}

pub(super) fn refract(
    f: &mut Function<'_>,
    incident: Value,
    normal: Value,
    ratio: Value,
) -> BuildResult {
    let cosine = dot(f, normal, incident)?;
    let cosine_squared = f.mul(cosine, cosine)?;
    let sine_squared = f.sub(1.0, cosine_squared)?;
    let ratio_squared = f.mul(ratio, ratio)?;
    let new_sine_squared = f.mul(ratio_squared, sine_squared)?;
    let new_cosine_squared = f.sub(1.0, new_sine_squared)?;
    let new_cosine = f.builtins().elementwise_sqrt(new_cosine_squared)?;

    let scaled_cosine = f.mul(ratio, cosine)?;
    let amount = f.add(scaled_cosine, new_cosine)?;
    let along_normal = f.mul(normal, amount)?;
    let along_incident = f.mul(incident, ratio)?;
    let refracted = f.sub(along_incident, along_normal)?;
    let is_reflected = f.less(new_cosine_squared, 0.0)?;
    f.select(is_reflected, 0.0, refracted)
}

/// A square matrix as scalars, by column and then by row.
struct Entries(Vec<Vec<Value>>);

impl Entries {
    fn of(f: &mut Function<'_>, matrix: Value) -> Result<Self, Error> {
        let mut columns = Vec::new();
        for column in f.members(matrix)? {
            columns.push(f.members(column)?);
        }
        Ok(Self(columns))
    }

    /// The determinant of what is left without one column and one row.
    fn minor(&self, f: &mut Function<'_>, column: usize, row: usize) -> BuildResult {
        let mut rest = self.0.clone();
        rest.remove(column);
        for entries in &mut rest {
            entries.remove(row);
        }
        Self(rest).determinant(f)
    }

    /// Expands along the first column.
    fn determinant(&self, f: &mut Function<'_>) -> BuildResult {
        let first_column = &self.0[0];
        if let [only] = first_column[..] {
            return Ok(only);
        }
        let minor = self.minor(f, 0, 0)?;
        let mut sum = f.mul(first_column[0], minor)?;
        for (row, &entry) in first_column.iter().enumerate().skip(1) {
            let minor = self.minor(f, 0, row)?;
            let term = f.mul(entry, minor)?;
            sum = if row % 2 == 1 { f.sub(sum, term)? } else { f.add(sum, term)? };
        }
        Ok(sum)
    }
}

pub(super) fn determinant(f: &mut Function<'_>, matrix: Value) -> BuildResult {
    Entries::of(f, matrix)?.determinant(f)
}

/// The transpose of the cofactors, divided by the determinant.
pub(super) fn inverse(f: &mut Function<'_>, matrix: Value, result: DataType) -> BuildResult {
    let entries = Entries::of(f, matrix)?;
    let determinant = entries.determinant(f)?;
    let size = entries.0.len();
    let mut columns = Vec::new();
    for column in 0..size {
        let mut cofactors = Vec::new();
        for row in 0..size {
            let minor = entries.minor(f, row, column)?;
            cofactors.push(if (row + column) % 2 == 1 { f.negate(minor)? } else { minor });
        }
        let cofactors = f.vector(&cofactors)?;
        columns.push(f.div(cofactors, determinant)?);
    }
    f.compose(result, &columns)
}

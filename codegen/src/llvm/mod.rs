//! What `DXILOperation.inc` tells LLVM's DirectX back end, in LLVM's own words.
//!
//! TableGen's records and a table's `[llvm]` section both become a [`Backend`], so an import is
//! faithful when the two are equal.

mod intrinsic;
mod rows;
mod words;

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;

use dxtab_table::Version;
use dxtab_table::model::Scalar;

pub use intrinsic::{Intrinsic, IntrinsicType};
pub use rows::*;
pub use words::*;

/// Every list is in the order of the output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Backend {
    pub versions: Vec<Release>,
    pub classes: Vec<String>,
    pub types: Vec<String>,
    pub attributes: Vec<String>,
    /// With [`ALL_STAGES`] and [`REMOVED`].
    pub stages: Vec<String>,
    /// The kinds of [`Selector`].
    pub selectors: Vec<String>,
    pub ops: Vec<Operation>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Operation {
    pub name: String,
    pub opcode: u32,
    pub class: String,
    /// The result, then the operands.
    pub signature: Vec<String>,
    /// The types are scalars, named as in a table. No rows stand for one empty row at DXIL 1.0.
    pub overloads: Rows,
    pub stages: Rows,
    pub attributes: Rows,
    pub intrinsics: Vec<Mapping>,
}

/// Sets of names, each holding from a version on. They are in order of version.
pub type Rows = Vec<(Release, BTreeSet<String>)>;

/// An intrinsic that becomes the op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// Its enumerator in `llvm::Intrinsic`.
    pub intrinsic: String,
    /// The op's operands. Empty if they are the intrinsic's own.
    pub operands: Vec<Selector>,
}

/// An operand of the intrinsic by its [`INDEX`], or a constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector {
    pub kind: String,
    pub value: i32,
}

impl Selector {
    /// The back end keeps a constant in an `int`, whose bits serve an unsigned one too.
    pub fn constant(ty: Scalar, value: i128) -> Option<Self> {
        let value = match i32::try_from(value) {
            Ok(value) => value,
            Err(_) if ty == Scalar::I32 => u32::try_from(value).ok()?.cast_signed(),
            Err(_) => return None,
        };
        Some(Self { kind: ty.to_string().to_uppercase(), value })
    }

    /// Reads `Index<0>` or `I8<3>`.
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, value) = text.strip_suffix('>')?.split_once('<')?;
        Some(Self { kind: kind.into(), value: value.parse().ok()? })
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}<{}>", self.kind, self.value)
    }
}

/// A DXIL version of LLVM's, which dxtab need not know yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    pub major: u32,
    pub minor: u32,
}

impl Release {
    pub const FIRST: Self = Self { major: 1, minor: 0 };

    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.')?;
        let release = Self { major: major.parse().ok()?, minor: minor.parse().ok()? };
        (release.to_string() == text).then_some(release)
    }

    pub fn known(self) -> Option<Version> {
        Version::from_dxil(&self.to_string())
    }
}

impl From<Version> for Release {
    fn from(version: Version) -> Self {
        Self { major: 1, minor: version.minor().into() }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// TableGen's order of records: by name, with runs of digits compared as numbers.
pub fn record_order(a: &str, b: &str) -> Ordering {
    // A run of digits sorts among other characters as a digit does, then by its length.
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run))
    }
    pieces(a).cmp(pieces(b))
}

#[cfg(test)]
mod tests {
    #[test]
    fn digits_sort_as_numbers() {
        let sorted = ["Int1Ty", "Int8Ty", "Int16Ty", "IntTy", "dot2", "dot2Add", "dot_", "dota"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| super::record_order(a, b));
        assert_eq!(names, sorted);
    }
}

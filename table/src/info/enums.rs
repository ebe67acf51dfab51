//! The view of an enum.

use crate::model::Enum;

/// An enum whose values an operand takes.
#[derive(Clone, Copy, Debug)]
pub struct EnumInfo<'t>(pub(super) &'t Enum);

impl<'t> EnumInfo<'t> {
    /// Its name, such as `WaveOpKind`.
    pub fn name(self) -> &'t str {
        &self.0.name
    }

    /// What it is for.
    pub fn doc(self) -> &'t str {
        &self.0.doc
    }

    /// Whether its values are bits, which combine.
    pub fn is_flags(self) -> bool {
        self.0.flags
    }

    /// The name and number of each value.
    pub fn values(self) -> impl ExactSizeIterator<Item = (&'t str, u64)> {
        self.0.values.iter().map(|value| (&*value.name, value.value))
    }
}

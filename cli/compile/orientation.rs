//! The order of a matrix's elements in memory.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    ColumnMajor,
    RowMajor,
}

impl Orientation {
    pub(super) const ALL: [Self; 2] = [Self::ColumnMajor, Self::RowMajor];

    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::ColumnMajor => "column_major",
            Self::RowMajor => "row_major",
        }
    }

    pub(super) fn flag(self) -> &'static str {
        match self {
            Self::ColumnMajor => "-fmatrix-memory-layout=column-major",
            Self::RowMajor => "-fmatrix-memory-layout=row-major",
        }
    }

    /// The one that a type states, as clang spells it.
    pub(super) fn of_type(spelling: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| spelling.contains(&format!("(({}))", it.keyword())))
    }
}

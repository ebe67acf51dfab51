//! The order of a matrix's elements in memory.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    ColumnMajor,
    RowMajor,
}

impl Orientation {
    pub(super) fn from_keyword(keyword: &str) -> Option<Self> {
        match keyword {
            "column_major" => Some(Self::ColumnMajor),
            "row_major" => Some(Self::RowMajor),
            _ => None,
        }
    }

    pub(super) fn other(self) -> Self {
        match self {
            Self::ColumnMajor => Self::RowMajor,
            Self::RowMajor => Self::ColumnMajor,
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
        if spelling.contains("((column_major))") {
            Some(Self::ColumnMajor)
        } else if spelling.contains("((row_major))") {
            Some(Self::RowMajor)
        } else {
            None
        }
    }
}

//! The model of signatures and their elements.

use std::fmt;
use std::ops::{Index, IndexMut, Range};

use dxtab_table::model::{Interpretation, SignaturePoint};

use crate::Stage;
use crate::enums::{ComponentType, InterpolationMode, SemanticKind};

pub(super) const ROWS: u8 = 32;
pub(super) const COLUMNS: u8 = 4;
/// The outputs of a geometry shader are in up to this many streams, each with its own grid.
pub(super) const STREAMS: u8 = 4;

/// One of an entry point's three signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SignatureKind {
    Input,
    Output,
    /// What a hull shader writes and a domain shader reads for a patch, or what a mesh shader
    /// writes for each primitive.
    PatchConstant,
}

impl SignatureKind {
    pub const ALL: [Self; 3] = [Self::Input, Self::Output, Self::PatchConstant];

    /// The place in the pipeline that decides what semantics mean in this signature. `None` if the
    /// stage has no such signature.
    pub fn point(self, stage: Stage) -> Option<SignaturePoint> {
        use SignaturePoint as Point;
        let points = match stage {
            Stage::Vertex => [Some(Point::VSIn), Some(Point::VSOut), None],
            Stage::Pixel => [Some(Point::PSIn), Some(Point::PSOut), None],
            Stage::Geometry => [Some(Point::GSVIn), Some(Point::GSOut), None],
            Stage::Hull => [Some(Point::HSCPIn), Some(Point::HSCPOut), Some(Point::PCOut)],
            Stage::Domain => [Some(Point::DSCPIn), Some(Point::DSOut), Some(Point::DSIn)],
            Stage::Mesh => [None, Some(Point::MSOut), Some(Point::MSPOut)],
            _ => [None; 3],
        };
        points[self as usize]
    }

    /// Whether the stage reads this signature, rather than writing it.
    pub fn is_input(self, stage: Stage) -> bool {
        self == Self::Input || (self == Self::PatchConstant && stage == Stage::Domain)
    }

    /// What a message calls one of its elements.
    pub fn noun(self, stage: Stage) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::PatchConstant if stage == Stage::Mesh => "primitive output",
            Self::PatchConstant => "patch constant",
        }
    }
}

/// The elements of each [`SignatureKind`], by their ids.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signatures([Vec<Element>; 3]);

impl Signatures {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }
}

impl Index<SignatureKind> for Signatures {
    type Output = Vec<Element>;

    fn index(&self, kind: SignatureKind) -> &Vec<Element> {
        &self.0[kind as usize]
    }
}

impl IndexMut<SignatureKind> for Signatures {
    fn index_mut(&mut self, kind: SignatureKind) -> &mut Vec<Element> {
        &mut self.0[kind as usize]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Element {
    /// The semantic without its index.
    pub name: String,
    /// The semantic's index in each row. There are from 1 to 32.
    pub indices: Vec<u32>,
    /// From 1 to 4.
    pub columns: u8,
    pub component: ComponentType,
    pub interpolation: InterpolationMode,
    pub stream: u8,
    /// The first row and column. `None` until it is packed, and if it takes no place.
    pub start: Option<(u8, u8)>,
    /// A value of `SemanticKind`: `Arbitrary` wherever the hardware gives it no meaning.
    pub kind: u8,
    pub interpretation: Interpretation,
    /// The columns that the code accesses, counted from the element's first.
    pub used_mask: u8,
    /// The columns that it accesses with a variable row.
    pub dynamic_mask: u8,
}

impl Element {
    pub fn is(&self, kind: SemanticKind) -> bool {
        u32::from(self.kind) == kind.number()
    }

    pub fn is_depth(&self) -> bool {
        use SemanticKind::{Depth, DepthGreaterEqual, DepthLessEqual};
        [Depth, DepthLessEqual, DepthGreaterEqual].into_iter().any(|kind| self.is(kind))
    }

    /// Whether a pixel shader with this input runs once for each sample.
    pub fn is_per_sample(&self) -> bool {
        use InterpolationMode::{LinearNoperspectiveSample, LinearSample};
        matches!(self.interpolation, LinearSample | LinearNoperspectiveSample)
            || self.is(SemanticKind::SampleIndex)
    }

    pub fn is_float(&self) -> bool {
        use ComponentType::{F16, F32, SNormF16, SNormF32, UNormF16, UNormF32};
        matches!(self.component, F16 | F32 | SNormF16 | UNormF16 | SNormF32 | UNormF32)
    }

    pub fn has_16_bits(&self) -> bool {
        use ComponentType::{F16, I16, SNormF16, U16, UNormF16};
        matches!(self.component, I16 | U16 | F16 | SNormF16 | UNormF16)
    }

    pub fn row_count(&self) -> u8 {
        self.indices.len() as u8
    }

    /// A bit for each of its columns, counted from its first.
    pub fn mask(&self) -> u8 {
        (1 << self.columns) - 1
    }

    /// The rows that it takes in the grid.
    pub fn rows(&self) -> Range<u8> {
        match self.start {
            Some((row, _)) => row..row + self.row_count(),
            None => 0..0,
        }
    }

    /// The number in the grid of one of its scalars, if it has a place.
    pub fn scalar(&self, row: u8, column: u8) -> Option<u8> {
        let (first_row, first_column) = self.start?;
        Some((first_row + row) * COLUMNS + first_column + column)
    }
}

/// Names it for a message, as HLSL would: "`TEXCOORD1`".
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.indices.first() {
            Some(index @ 1..) => write!(f, "`{}{index}`", self.name),
            _ => write!(f, "`{}`", self.name),
        }
    }
}

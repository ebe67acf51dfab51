//! The semantics of a shader's inputs and outputs: what each may be, and where it may appear.

use super::{List, OpId, Table, Text, keywords};
use crate::{Stage, Version};

keywords! {
    /// A place where a stage takes or gives values with semantics. The names are DXC's.
    SignaturePoint {
        VSIn "VSIn",
        VSOut "VSOut",
        /// What a hull shader's patch constant function takes besides control points.
        PCIn "PCIn",
        /// What a hull shader takes besides control points.
        HSIn "HSIn",
        HSCPIn "HSCPIn",
        HSCPOut "HSCPOut",
        /// The patch constants that a hull shader gives.
        PCOut "PCOut",
        /// The patch constants that a domain shader takes.
        DSIn "DSIn",
        DSCPIn "DSCPIn",
        DSOut "DSOut",
        /// The vertices that a geometry shader takes.
        GSVIn "GSVIn",
        /// What a geometry shader takes besides vertices.
        GSIn "GSIn",
        GSOut "GSOut",
        PSIn "PSIn",
        PSOut "PSOut",
        CSIn "CSIn",
        MSIn "MSIn",
        MSOut "MSOut",
        /// What a mesh shader gives for each primitive.
        MSPOut "MSPOut",
        ASIn "ASIn",
    }
}

impl SignaturePoint {
    pub fn stage(self) -> Stage {
        match self {
            Self::VSIn | Self::VSOut => Stage::Vertex,
            Self::PCIn | Self::HSIn | Self::HSCPIn | Self::HSCPOut | Self::PCOut => Stage::Hull,
            Self::DSIn | Self::DSCPIn | Self::DSOut => Stage::Domain,
            Self::GSVIn | Self::GSIn | Self::GSOut => Stage::Geometry,
            Self::PSIn | Self::PSOut => Stage::Pixel,
            Self::CSIn => Stage::Compute,
            Self::MSIn | Self::MSOut | Self::MSPOut => Stage::Mesh,
            Self::ASIn => Stage::Amplification,
        }
    }
}

keywords! {
    /// What a semantic is at one signature point.
    Interpretation {
        /// An element like a user's own, whatever its name.
        Arbitrary "arbitrary",
        /// An element that the hardware reads or writes.
        SystemValue "system_value",
        /// An element that the hardware makes up if the stage before does not give it.
        Generated "generated",
        ClipOrCull "clip_or_cull",
        TessFactor "tess_factor",
        /// A render target, whose row is its index.
        Target "target",
        /// An element without a row or a column.
        NotPacked "not_packed",
        /// An element without a row or a column, which is read by an op of its own.
        Shadow "shadow",
        /// No element at all. It is read by an op of its own.
        NotInSignature "not_in_signature",
    }
}

/// A system value such as `SV_Position`, or the one entry that stands for the user's own semantics.
#[derive(Clone, Debug, PartialEq)]
pub struct Semantic {
    pub name: Text,
    /// Its value in the enum [`Semantic::ENUM`].
    pub kind: u8,
    pub doc: Text,
    /// The usual spelling of a system value. Empty for the user's own semantics.
    pub hlsl: Text,
    pub since: Version,
    /// Values of `ComponentType`. Empty if any will do.
    pub types: List<u8>,
    /// The columns that an element must have, if that is fixed.
    pub columns: Option<u8>,
    /// The op that reads it where it has no place in a signature.
    pub op: Option<OpId>,
    pub part_values: List<PartValue>,
    pub uses: List<SemanticUse>,
}

/// The number of a system value in a container's signature parts.
#[derive(Clone, Debug, PartialEq)]
pub struct PartValue {
    /// The value of `TessellatorDomain` for which this holds, or `None` for all.
    pub domain: Option<u8>,
    /// One for each row. The last stands for any further rows.
    pub rows: List<u32>,
}

/// A point at which a semantic may appear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SemanticUse {
    pub point: SignaturePoint,
    pub interpretation: Interpretation,
    /// The values of `ShaderFlag` that an element at this point sets.
    pub shader_flags: u64,
}

impl Semantic {
    pub const ENUM: &str = "SemanticKind";
    /// What the name of every system value starts with, in any case.
    pub const PREFIX: &str = "SV_";

    pub fn at(&self, point: SignaturePoint) -> Option<&SemanticUse> {
        self.uses.iter().find(|known| known.point == point)
    }

    pub fn part_value(&self, domain: Option<u8>, row: usize) -> u32 {
        let fits = |value: &&PartValue| value.domain.is_none() || value.domain == domain;
        let Some(PartValue { rows, .. }) = self.part_values.iter().find(fits) else { return 0 };
        rows.get(row).or(rows.last()).copied().unwrap_or(0)
    }

    /// Each interpretation that it has, with the points at which it has it.
    pub fn interpretations(
        &self,
    ) -> impl Iterator<Item = (Interpretation, impl Iterator<Item = SignaturePoint>)> {
        let points = |wanted| {
            let uses = self.uses.iter().filter(move |known| known.interpretation == wanted);
            uses.map(|known| known.point)
        };
        Interpretation::ALL
            .iter()
            .filter(move |&&interpretation| points(interpretation).next().is_some())
            .map(move |&interpretation| (interpretation, points(interpretation)))
    }
}

#[doc(hidden)]
impl Table {
    /// The semantic that a name without its index stands for, in any case. `None` for a name that
    /// starts with `SV_` and is no system value.
    pub fn semantic(&self, name: &str) -> Option<&Semantic> {
        let prefix = name.get(..Semantic::PREFIX.len());
        let is_system_value =
            prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(Semantic::PREFIX));
        let wanted = if is_system_value { name } else { "" };
        self.semantics.iter().find(|semantic| semantic.hlsl.eq_ignore_ascii_case(wanted))
    }
}

//! What code is compiled for: a DXIL version and a shader stage.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use crate::keywords;
use crate::text::{joined, parse_decimal};

/// DXIL version 1.N, which is the same thing as shader model 6.N.
///
/// ```
/// # use dxtab_table::Version;
/// let version = Version::from_shader_model("6.4").unwrap();
/// assert_eq!(version.to_string(), "1.4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(u8);

impl Version {
    /// DXIL 1.0, shader model 6.0.
    pub const FIRST: Self = Self(0);
    /// The newest version that Microsoft has released. It rises with dxtab's releases.
    pub const NEWEST_RELEASED: Self = Self(9);
    /// The newest version that tables and triples may name, unless a table declares a later one.
    /// It rises with dxtab's releases.
    pub const NEWEST: Self = Self(10);
    /// The last version that a table can declare. A container has four bits for the minor number,
    /// and keeps the greatest value for libraries that are yet to be linked.
    #[doc(hidden)]
    pub const LAST: Self = Self(14);
    /// The first version with native 16-bit types.
    pub const NATIVE_16_BIT: Self = Self(2);
    /// The first version in which ops take vectors.
    pub const VECTORS: Self = Self(9);

    /// DXIL 1.`minor`, which is shader model 6.`minor`. Lowering refuses one that its table lacks.
    pub const fn from_minor(minor: u8) -> Self {
        Self(minor)
    }

    /// The N of DXIL 1.N and of shader model 6.N.
    pub const fn minor(self) -> u8 {
        self.0
    }

    /// Reads a known DXIL version, such as `1.4`.
    pub fn from_dxil(text: &str) -> Option<Self> {
        Self::from_dxil_up_to(text, Self::NEWEST)
    }

    #[doc(hidden)]
    pub fn from_dxil_up_to(text: &str, newest: Self) -> Option<Self> {
        Self::read_minor(text.strip_prefix("1.")?, newest)
    }

    /// Reads a known shader model, such as `6.4`.
    pub fn from_shader_model(text: &str) -> Option<Self> {
        Self::read_minor(text.strip_prefix("6.")?, Self::NEWEST)
    }

    /// Displays as `6.N`.
    pub fn shader_model(self) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "6.{}", self.0))
    }

    /// Every known version, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        Self::up_to(Self::NEWEST)
    }

    /// Every version that some table could declare.
    #[doc(hidden)]
    pub fn possible() -> impl DoubleEndedIterator<Item = Self> + Clone {
        Self::up_to(Self::LAST)
    }

    pub(crate) fn up_to(newest: Self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..=newest.0).map(Self)
    }

    fn read_minor(text: &str, newest: Self) -> Option<Self> {
        let version = Self(parse_decimal(text)?);
        if version > newest {
            return None;
        }
        Some(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

keywords! {
    /// A shader stage, with the name that triples and tables use. `stage as u32` is its number in
    /// DXIL.
    #[non_exhaustive]
    Stage {
        Pixel "pixel",
        Vertex "vertex",
        Geometry "geometry",
        Hull "hull",
        Domain "domain",
        Compute "compute",
        Library "library",
        RayGeneration "raygeneration",
        Intersection "intersection",
        AnyHit "anyhit",
        ClosestHit "closesthit",
        Miss "miss",
        Callable "callable",
        Mesh "mesh",
        Amplification "amplification",
        Node "node",
    }
}

impl Stage {
    /// The first version that has the stage.
    #[doc(hidden)]
    pub fn first_version(self) -> Version {
        match self {
            Self::Pixel
            | Self::Vertex
            | Self::Geometry
            | Self::Hull
            | Self::Domain
            | Self::Compute => Version::FIRST,
            Self::Mesh | Self::Amplification => Version::from_minor(5),
            Self::Node => Version::from_minor(8),
            _ => Version::from_minor(3),
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of stages. It displays as their names, with commas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StageSet(u32);

impl StageSet {
    /// No stage.
    pub const NONE: Self = Self(0);
    /// Every stage.
    pub const ALL: Self = Self((1 << Stage::ALL.len()) - 1);

    /// The set in which bit N stands for the stage numbered N.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// The inverse of [`from_bits`](Self::from_bits).
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether `stage` is in the set.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u32) != 0
    }

    /// Whether the set has no stage.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The stages in either set.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The stages in both sets.
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The stages that are not in `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The stages, in the order of their numbers.
    pub fn iter(self) -> impl Iterator<Item = Stage> + Clone {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }
}

impl From<Stage> for StageSet {
    fn from(stage: Stage) -> Self {
        Self(1 << stage as u32)
    }
}

impl fmt::Display for StageSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(self.iter()))
    }
}

/// A version and a stage, as a triple names them.
///
/// ```
/// # use dxtab_table::{Stage, Target, Version};
/// let target: Target = "dxil-pc-shadermodel6.6-compute".parse()?;
/// assert_eq!(target, Target::new(Version::from_minor(6), Stage::Compute));
/// # Ok::<(), dxtab_table::TripleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The DXIL version.
    pub version: Version,
    /// The stage of the whole module.
    pub stage: Stage,
}

impl Target {
    /// The target with this version and stage.
    pub const fn new(version: Version, stage: Stage) -> Self {
        Self { version, stage }
    }
}

impl Default for Target {
    /// A library for the newest released shader model.
    fn default() -> Self {
        Self::new(Version::NEWEST_RELEASED, Stage::Library)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dxil-pc-shadermodel{}-{}", self.version.shader_model(), self.stage)
    }
}

/// Why a triple names no DXIL target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the triple `{triple:.80}` {kind}")]
pub struct TripleError {
    triple: String,
    kind: TripleErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum TripleErrorKind {
    #[error("is not of the form `dxil-pc-shadermodel6.6-compute`")]
    Form,
    #[error("names no shader model from 6.0 to {}", newest.shader_model())]
    Model { newest: Version },
    #[error("ends in none of the stages: {}", StageSet::ALL)]
    Stage,
    #[error("has a DXIL version 1.N and a shader model 6.N that differ in N")]
    Mismatch,
}

impl FromStr for Target {
    type Err = TripleError;

    fn from_str(triple: &str) -> Result<Self, TripleError> {
        Self::parse_up_to(triple, Version::NEWEST)
    }
}

impl Target {
    /// Reads a triple for tables whose newest version is `newest`.
    #[doc(hidden)]
    pub fn parse_up_to(triple: &str, newest: Version) -> Result<Self, TripleError> {
        Self::parse(triple, newest).map_err(|kind| TripleError { triple: triple.into(), kind })
    }

    fn parse(triple: &str, newest: Version) -> Result<Self, TripleErrorKind> {
        let (front, rest) = triple.split_once("-shadermodel").ok_or(TripleErrorKind::Form)?;
        let (architecture, _vendor) = front.split_once('-').unwrap_or((front, ""));
        let suffix = architecture.strip_prefix("dxil").ok_or(TripleErrorKind::Form)?;
        let (model, stage) = rest.split_once('-').unwrap_or((rest, ""));
        let version = match model.strip_prefix("6.") {
            Some("x") => Some(Version::NEWEST_RELEASED),
            Some(minor) => Version::read_minor(minor, newest),
            None => None,
        };
        let version = version.ok_or(TripleErrorKind::Model { newest })?;
        let stage = Stage::from_name(stage).ok_or(TripleErrorKind::Stage)?;

        // The architecture may repeat the version, as `dxilv1.6` does.
        let stated =
            suffix.strip_prefix('v').and_then(|text| Version::from_dxil_up_to(text, newest));
        if !suffix.is_empty() && stated != Some(version) {
            return Err(TripleErrorKind::Mismatch);
        }
        Ok(Self { version, stage })
    }
}

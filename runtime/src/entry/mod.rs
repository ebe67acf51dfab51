//! The one model of an entry point: a function that the GPU starts, with its stage and the
//! attributes that the stage needs. The `entry-points` pass reads it from the module, once.

mod stage;
pub(crate) mod subobjects;

use std::fmt;

use dxtab_table::{Diagnostic, Stage, StageSet};
use rustc_hash::FxHashMap;

pub(crate) use self::stage::{Geometry, Hull, Mesh, StageState, tag};
use crate::container::RootSignature;
use crate::enums::ShaderFlag;
use crate::ir::{Global, Module, Node};
use crate::root_signature;
use crate::signature::{self, Signatures};

/// DXIL's list of entry points. A record has the function, its name, its signatures, the module's
/// resources, and a list of properties.
pub(crate) const RECORDS: &str = "dx.entryPoints";

/// The attribute that makes a function an entry point, and names its stage.
pub(crate) const STAGE: &str = "hlsl.shader";
pub(crate) const THREADS: &str = "hlsl.numthreads";
pub(crate) const WAVE_SIZE: &str = "hlsl.wavesize";

/// What the input states. Whether the GPU can do that is for DXIL output to check.
#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub function: Global,
    pub stage: Stage,
    /// The threads of a group along X, Y and Z.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    /// `None` leaves the choice to the GPU.
    pub denormal_mode: Option<DenormalMode>,
    pub signatures: Signatures,
    pub state: Option<StageState>,
    pub root_signature: Option<RootSignature>,
    /// Whether the depth and stencil tests come before a pixel shader, whatever it does.
    pub has_early_depth: bool,
    /// The size of a ray's payload, or of a callable shader's parameter.
    pub payload_bytes: Option<u32>,
    /// The size of a hit's attributes.
    pub attribute_bytes: Option<u32>,
}

/// `[WaveSize(min, max, preferred)]`, with 0 for what is left out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}

impl WaveSize {
    /// The least and the greatest number of lanes.
    pub fn lanes(self) -> [u32; 2] {
        [self.min, self.max.max(self.min)]
    }
}

/// As HLSL writes the attribute.
impl fmt::Display for WaveSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.max, self.preferred) {
            (0, 0) => write!(f, "WaveSize({})", self.min),
            (max, 0) => write!(f, "WaveSize({},{max})", self.min),
            (max, preferred) => write!(f, "WaveSize({},{max},{preferred})", self.min),
        }
    }
}

/// What happens to denormal 32-bit floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DenormalMode {
    Preserve,
    FlushToZero,
}

impl DenormalMode {
    /// The function attribute that states it.
    pub const ATTRIBUTE: &str = "fp32-denorm-mode";

    /// The value of that attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Preserve => "preserve",
            Self::FlushToZero => "ftz",
        }
    }

    /// The mode that a function states.
    pub fn of(module: &Module<'_>, function: Global) -> Option<Self> {
        let name = module.attribute(function, Self::ATTRIBUTE)?;
        [Self::Preserve, Self::FlushToZero].into_iter().find(|mode| mode.name() == name)
    }
}

pub(crate) fn is_entry_point(module: &Module<'_>, function: Global) -> bool {
    module.has_attribute(function, STAGE)
}

/// The letters that a target profile such as `vs_6_0` starts with, if the stage has one.
pub(crate) fn profile(stage: Stage) -> Option<&'static str> {
    match stage {
        Stage::Pixel => Some("ps"),
        Stage::Vertex => Some("vs"),
        Stage::Geometry => Some("gs"),
        Stage::Hull => Some("hs"),
        Stage::Domain => Some("ds"),
        Stage::Compute => Some("cs"),
        Stage::Library => Some("lib"),
        Stage::Mesh => Some("ms"),
        Stage::Amplification => Some("as"),
        _ => None,
    }
}

type NodesByFunction<'m, 'a> = FxHashMap<Global, Node<'m, 'a>>;

/// The nodes in which a module states something about an entry point.
pub(crate) struct Statements<'m, 'a> {
    records: NodesByFunction<'m, 'a>,
    signatures: NodesByFunction<'m, 'a>,
    root_signatures: NodesByFunction<'m, 'a>,
}

impl<'m, 'a> Statements<'m, 'a> {
    pub fn find(module: &'m Module<'a>) -> Self {
        let by_function = |list| {
            module.nodes(list).filter_map(|node| Some((node.item(0)?.global()?, node))).collect()
        };
        Self {
            records: by_function(RECORDS),
            signatures: by_function(signature::read::LLVM_LIST),
            root_signatures: by_function(root_signature::read::LLVM_LIST),
        }
    }
}

impl EntryPoint {
    /// Reads all that a module says of a function that [`is_entry_point`].
    pub fn read(
        module: &Module<'_>,
        function: Global,
        statements: &Statements<'_, '_>,
    ) -> Result<Self, Diagnostic> {
        let mut entry_point = Self::from_attributes(module, function)?;
        let record = statements.records.get(&function);
        if let Some(node) = statements.signatures.get(&function) {
            entry_point.signatures = signature::read::signatures(&node.items()[1..])?;
        } else if let Some(lists) = record.and_then(|record| record.item(2)) {
            entry_point.signatures = signature::read::signatures(&lists.items())?;
        }
        if let Some(properties) = record.and_then(|record| record.item(4)) {
            entry_point.add_properties(properties)?;
        }
        if let Some(&node) = statements.root_signatures.get(&function) {
            entry_point.root_signature = Some(root_signature::read::from_elements(node)?);
        } else if let Some(node) = module.nodes(root_signature::read::DXIL_LIST).next() {
            entry_point.root_signature = Some(root_signature::read::from_bytes(node)?);
        }
        Ok(entry_point)
    }

    fn add_properties(&mut self, properties: Node<'_, '_>) -> Result<(), Diagnostic> {
        let flags = properties.tag(tag::FLAGS).and_then(|it| it.module.as_u64(it.value()?));
        self.has_early_depth =
            flags.unwrap_or(0) & ShaderFlag::ForceEarlyDepthStencil.number() != 0;
        self.state = StageState::read(self.stage, properties)?;
        self.payload_bytes = properties.tag(tag::PAYLOAD_BYTES).and_then(Node::number);
        self.attribute_bytes = properties.tag(tag::ATTRIBUTE_BYTES).and_then(Node::number);
        Ok(())
    }

    pub fn patch_constant_function(&self) -> Option<Global> {
        match self.state? {
            StageState::Hull(hull) => Some(hull.patch_constant_function),
            _ => None,
        }
    }

    /// Reads only what the function's attributes say.
    pub fn from_attributes(module: &Module<'_>, function: Global) -> Result<Self, Diagnostic> {
        let attribute = |name| module.attribute(function, name);
        Ok(Self {
            function,
            stage: read_stage(attribute(STAGE).unwrap_or_default())?,
            threads: attribute(THREADS).map(read_threads).transpose()?,
            wave_size: attribute(WAVE_SIZE).map(read_wave_size).transpose()?,
            denormal_mode: DenormalMode::of(module, function),
            signatures: Signatures::default(),
            state: None,
            root_signature: None,
            has_early_depth: false,
            payload_bytes: None,
            attribute_bytes: None,
        })
    }
}

fn read_stage(name: &str) -> Result<Stage, Diagnostic> {
    Stage::from_name(name).ok_or_else(|| {
        Diagnostic::error(format!("`{name}` is not a shader stage"))
            .help(format!("the stages are {}", StageSet::ALL))
    })
}

fn read_threads(text: &str) -> Result<[u32; 3], Diagnostic> {
    match numbers(text).as_deref() {
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err(Diagnostic::error(format!("`numthreads({text})` does not give three counts"))),
    }
}

fn read_wave_size(text: &str) -> Result<WaveSize, Diagnostic> {
    match numbers(text).as_deref() {
        Some(&[min]) => Ok(WaveSize { min, max: 0, preferred: 0 }),
        Some(&[min, max]) => Ok(WaveSize { min, max, preferred: 0 }),
        Some(&[min, max, preferred]) => Ok(WaveSize { min, max, preferred }),
        _ => Err(Diagnostic::error(format!("`WaveSize({text})` does not give one to three sizes"))),
    }
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

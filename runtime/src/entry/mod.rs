//! The one model of an entry point: a function that the GPU starts, with its stage and the
//! attributes that the stage needs. The `entry-points` pass reads it from the module, once.
//!
//! The facts come from two places. Clang gives the stage, the thread counts and the wave size as
//! attributes of the function:
//!
//! ```llvm
//! define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1"
//! ```
//!
//! The signatures, the root signature and a [`StageState`] are in metadata, either in LLVM's lists
//! or in DXIL's `!dx.entryPoints`.

mod shader_flags;
mod stage;
pub(crate) mod subobjects;

use std::fmt;

use dxtab_table::{Diagnostic, Stage, StageSet};
use rustc_hash::FxHashMap;

pub(crate) use self::shader_flags::ShaderFlags;
pub(crate) use self::stage::{Geometry, Hull, Mesh, StageState, tag};
use crate::container::RootSignature;
use crate::enums::ShaderFlag;
use crate::ir::{Global, Module, Node};
use crate::root_signature;
use crate::signature::{self, Signatures};

/// DXIL's list of entry points. A record has the function, its name, its signatures, the module's
/// resources, and a list of properties.
pub(crate) const RECORDS: &str = "dx.entryPoints";

/// The positions of the operands in such a record.
pub(crate) mod operand {
    pub const FUNCTION: usize = 0;
    pub const SIGNATURES: usize = 2;
    pub const RESOURCES: usize = 3;
    pub const PROPERTIES: usize = 4;
    pub const COUNT: usize = 5;
}

/// The attribute that makes a function an entry point, and names its stage.
pub(crate) const STAGE: &str = "hlsl.shader";
pub(crate) const THREADS: &str = "hlsl.numthreads";
pub(crate) const WAVE_SIZE: &str = "hlsl.wavesize";

/// An entry point as the input describes it. DXIL output checks whether Direct3D allows it.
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

/// The shader flags in a record's list of properties.
pub(crate) fn shader_flags(properties: Node<'_, '_>) -> ShaderFlags {
    let value = properties.tag(tag::FLAGS).and_then(Node::value);
    let bits = value.and_then(|value| properties.module.as_u64(value));
    ShaderFlags::from_bits(bits.unwrap_or(0))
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

/// The metadata nodes that describe entry points, indexed by function.
pub(crate) struct EntryMetadata<'m, 'a> {
    records: NodesByFunction<'m, 'a>,
    signatures: NodesByFunction<'m, 'a>,
    root_signatures: NodesByFunction<'m, 'a>,
}

impl<'m, 'a> EntryMetadata<'m, 'a> {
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
        metadata: &EntryMetadata<'_, '_>,
    ) -> Result<Self, Diagnostic> {
        let mut entry_point = Self::from_attributes(module, function)?;
        let record = metadata.records.get(&function);
        if let Some(node) = metadata.signatures.get(&function) {
            entry_point.signatures = signature::read::signatures(&node.items()[1..])?;
        } else if let Some(lists) = record.and_then(|record| record.item(operand::SIGNATURES)) {
            entry_point.signatures = signature::read::signatures(&lists.items())?;
        }
        if let Some(properties) = record.and_then(|record| record.item(operand::PROPERTIES)) {
            entry_point.add_properties(properties)?;
        }
        if let Some(&node) = metadata.root_signatures.get(&function) {
            entry_point.root_signature = Some(root_signature::read::from_elements(node)?);
        } else if let Some(node) = module.nodes(root_signature::read::DXIL_LIST).next() {
            entry_point.root_signature = Some(root_signature::read::from_bytes(node)?);
        }
        Ok(entry_point)
    }

    fn add_properties(&mut self, properties: Node<'_, '_>) -> Result<(), Diagnostic> {
        self.has_early_depth =
            shader_flags(properties).contains(ShaderFlag::ForceEarlyDepthStencil);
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

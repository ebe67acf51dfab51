//! The one model of an entry point: a function that the GPU starts, with its stage and the
//! attributes that the stage needs. The `entry-points` pass reads it from the module, once.

use std::fmt;

use dxtab_table::{Diagnostic, Stage, StageSet};

use crate::ir::{Global, Module};

/// The attribute that makes a function an entry point, and names its stage.
const STAGE: &str = "hlsl.shader";
const THREADS: &str = "hlsl.numthreads";
const WAVE_SIZE: &str = "hlsl.wavesize";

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
}

/// `[WaveSize(min, max, preferred)]`, with 0 for what is left out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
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

    fn from_name(name: &str) -> Option<Self> {
        [Self::Preserve, Self::FlushToZero].into_iter().find(|mode| mode.name() == name)
    }
}

pub(crate) fn is_entry_point(module: &Module<'_>, function: Global) -> bool {
    module.has_attribute(function, STAGE)
}

impl EntryPoint {
    /// Reads the attributes of a function that [`is_entry_point`].
    pub fn read(module: &Module<'_>, function: Global) -> Result<Self, Diagnostic> {
        let attribute = |name| module.attribute(function, name);
        Ok(Self {
            function,
            stage: read_stage(attribute(STAGE).unwrap_or_default())?,
            threads: attribute(THREADS).map(read_threads).transpose()?,
            wave_size: attribute(WAVE_SIZE).map(read_wave_size).transpose()?,
            denormal_mode: attribute(DenormalMode::ATTRIBUTE).and_then(DenormalMode::from_name),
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

//! What DXIL says about a shader besides its code. The metadata and the container both state it.

use crate::Version;
use crate::entry::WaveSize;
use crate::resource::Resources;

#[derive(Debug)]
pub(super) struct Shader {
    pub name: Vec<u8>,
    pub version: Version,
    pub validator: Version,
    pub threads: [u32; 3],
    pub wave_size: Option<WaveSize>,
    /// A set of `ShaderFlag`s.
    pub flags: u64,
    /// The optional features that the GPU must have, as the SFI0 part numbers them.
    pub features: u64,
    pub groupshared_bytes: u32,
    pub resources: Resources,
}

//! The `SFI0` part: the optional features that the GPU must have.

use super::bytes::{Reader, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FeatureInfo {
    /// Direct3D's `D3D_SHADER_REQUIRES_*` bits.
    pub bits: u64,
}

impl FeatureInfo {
    pub fn write(self) -> Vec<u8> {
        self.bits.to_le_bytes().into()
    }

    pub fn read(data: &[u8]) -> Result<Self> {
        Ok(Self { bits: u64::from_le_bytes(Reader::new(data).array()?) })
    }
}

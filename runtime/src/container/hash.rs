//! The `HASH` part: the name by which debuggers and caches know a shader.

use md5::{Digest, Md5};

use super::bytes::{Append, Reader, Result};
use crate::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShaderHash {
    /// Whether the hash covers the source, rather than the bitcode alone.
    pub includes_source: bool,
    pub md5: [u8; 16],
}

impl ShaderHash {
    /// The first validator that knows the part.
    pub const SINCE: Version = Version::from_minor(5);

    pub fn of(bitcode: &[u8]) -> Self {
        Self { includes_source: false, md5: Md5::digest(bitcode).into() }
    }

    pub fn write(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.word(self.includes_source.into());
        out.extend(self.md5);
        out
    }

    pub fn read(data: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(data);
        let flags = reader.word()?;
        let md5 = reader.array()?;
        Ok(Self { includes_source: flags & 1 != 0, md5 })
    }
}

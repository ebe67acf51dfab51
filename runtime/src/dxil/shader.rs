//! What DXIL says about a shader besides its code. The metadata and the container both state it.

use std::fmt;

use super::flags::ShaderFlags;
use crate::Version;
use crate::enums::ResourceClass;
use crate::resource::Properties;

#[derive(Debug)]
pub(super) struct Shader {
    pub(super) name: Vec<u8>,
    pub(super) version: Version,
    pub(super) validator: Version,
    pub(super) threads: [u32; 3],
    pub(super) wave_size: Option<WaveSize>,
    pub(super) flags: ShaderFlags,
    pub(super) groupshared_bytes: u32,
    /// In order of class, space and register. A record's id is its place within its class.
    pub(super) records: Vec<Record>,
}

impl Shader {
    pub(super) fn records_of(&self, class: ResourceClass) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(move |record| record.range.class == class)
    }
}

/// `[WaveSize(min, max, preferred)]`, with 0 for what is left out.
#[derive(Clone, Copy, Debug)]
pub(super) struct WaveSize {
    pub(super) min: u32,
    pub(super) max: u32,
    pub(super) preferred: u32,
}

/// A resource that the shader uses, or an array of them.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub(super) name: Vec<u8>,
    pub(super) range: Range,
    pub(super) properties: Properties,
    pub(super) has_wide_atomics: bool,
}

/// Names the resource for a message: "`Out` at u1 in space 2".
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*String::from_utf8_lossy(&self.name) {
            "" => f.write_str("the resource")?,
            name => write!(f, "`{name}`")?,
        }
        let Range { class, space, first, .. } = self.range;
        write!(f, " at {}{first} in space {space}", ['t', 'u', 'b', 's'][class as usize])
    }
}

/// The registers that a resource is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Range {
    pub(super) class: ResourceClass,
    pub(super) space: u32,
    pub(super) first: u32,
    /// `u32::MAX` for an unbounded array.
    pub(super) last: u32,
}

impl Range {
    pub(super) fn count(self) -> Option<u32> {
        (self.last != u32::MAX).then(|| self.last - self.first + 1)
    }
}

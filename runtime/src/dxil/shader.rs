//! What DXIL says about a shader besides its code. The metadata and the container both state it.

use std::fmt;

use super::flags::ShaderFlags;
use crate::resource::Resource;
use crate::{ResourceClass, ResourceKind, Version};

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

/// What kind of resource a handle is for: the two words that annotate it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Properties {
    pub(super) kind: ResourceKind,
    /// The first word without the kind.
    pub(super) bits: u32,
    /// The format of a typed resource, a stride, a cbuffer's size or a kind of feedback.
    pub(super) detail: u32,
}

impl Properties {
    pub(super) const UAV: u32 = 1 << 12;
    pub(super) const RASTERIZER_ORDERED: u32 = 1 << 13;
    pub(super) const GLOBALLY_COHERENT: u32 = 1 << 14;
    pub(super) const COUNTER: u32 = 1 << 15;
    pub(super) const COMPARISON: u32 = Self::COUNTER;

    pub(super) fn from_words([first, detail]: [u32; 2]) -> Option<Self> {
        let kind = ResourceKind::from_number(first & 0xFF)?;
        Some(Self { kind, bits: first & !0xFF, detail })
    }

    pub(super) fn of(resource: &Resource) -> Self {
        let [first, detail] = resource.properties();
        Self { kind: resource.kind(), bits: first & !0xFF, detail }
    }

    pub(super) fn words(self) -> [u32; 2] {
        [self.kind as u32 | self.bits, self.detail]
    }

    pub(super) fn class(self) -> ResourceClass {
        match self.kind {
            ResourceKind::CBuffer => ResourceClass::CBuffer,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if self.has(Self::UAV) => ResourceClass::UAV,
            _ => ResourceClass::SRV,
        }
    }

    pub(super) fn has(self, bit: u32) -> bool {
        self.bits & bit != 0
    }

    /// The format of a typed buffer or a texture.
    pub(super) fn format(self) -> Option<Format> {
        let [component, count, samples, _] = self.detail.to_le_bytes().map(u32::from);
        let is_typed = self.kind <= ResourceKind::TypedBuffer;
        is_typed.then_some(Format { component, count, samples })
    }

    pub(super) fn stride(self) -> Option<u32> {
        (self.kind == ResourceKind::StructuredBuffer).then_some(self.detail)
    }

    pub(super) fn is_raw_or_structured(self) -> bool {
        matches!(self.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    /// A `ComponentType`.
    pub(super) component: u32,
    pub(super) count: u32,
    pub(super) samples: u32,
}

impl Format {
    pub(super) fn word(self) -> u32 {
        self.component | self.count << 8 | self.samples << 16
    }
}

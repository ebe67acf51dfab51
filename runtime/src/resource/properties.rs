//! The two words of `%dx.types.ResourceProperties`, which annotate a handle.

use super::{Contents, Resource};
use crate::enums::{ResourceClass, ResourceKind};

/// What kind of resource a handle is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Properties {
    pub kind: ResourceKind,
    /// The first word without the kind.
    pub bits: u32,
    /// The format of a typed resource, a stride, a cbuffer's size or a kind of feedback.
    pub detail: u32,
}

impl Properties {
    pub const UAV: u32 = 1 << 12;
    pub const RASTERIZER_ORDERED: u32 = 1 << 13;
    pub const GLOBALLY_COHERENT: u32 = 1 << 14;
    pub const COUNTER: u32 = 1 << 15;
    pub const COMPARISON: u32 = Self::COUNTER;

    pub fn from_words([first, detail]: [u32; 2]) -> Option<Self> {
        let kind = ResourceKind::from_number(first & 0xFF)?;
        Some(Self { kind, bits: first & !0xFF, detail })
    }

    pub fn of(resource: &Resource) -> Self {
        let (kind, align, detail) = match resource.contents {
            Contents::Typed { component, count } => {
                let format = Format { component: component.number(), count, samples: 0 };
                (ResourceKind::TypedBuffer, 1, format.word())
            }
            Contents::Raw => (ResourceKind::RawBuffer, 1, 0),
            Contents::Structured { stride, align } => {
                (ResourceKind::StructuredBuffer, align, stride)
            }
            Contents::Constants { size } => (ResourceKind::CBuffer, 1, size),
        };
        let bit = |holds: bool, bit: u32| if holds { bit } else { 0 };
        let bits = align.ilog2().min(15) << 8
            | bit(resource.class == ResourceClass::UAV, Self::UAV)
            | bit(resource.rasterizer_ordered, Self::RASTERIZER_ORDERED)
            | bit(resource.has_counter, Self::COUNTER);
        Self { kind, bits, detail }
    }

    pub fn words(self) -> [u32; 2] {
        [self.kind as u32 | self.bits, self.detail]
    }

    pub fn class(self) -> ResourceClass {
        match self.kind {
            ResourceKind::CBuffer => ResourceClass::CBuffer,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if self.has(Self::UAV) => ResourceClass::UAV,
            _ => ResourceClass::SRV,
        }
    }

    pub fn has(self, bit: u32) -> bool {
        self.bits & bit != 0
    }

    /// The format of a typed buffer or a texture.
    pub fn format(self) -> Option<Format> {
        let [component, count, samples, _] = self.detail.to_le_bytes().map(u32::from);
        let is_typed = self.kind <= ResourceKind::TypedBuffer;
        is_typed.then_some(Format { component, count, samples })
    }

    pub fn stride(self) -> Option<u32> {
        (self.kind == ResourceKind::StructuredBuffer).then_some(self.detail)
    }

    pub fn is_raw_or_structured(self) -> bool {
        matches!(self.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    /// A `ComponentType`.
    pub component: u32,
    pub count: u32,
    pub samples: u32,
}

impl Format {
    pub fn word(self) -> u32 {
        self.component | self.count << 8 | self.samples << 16
    }
}

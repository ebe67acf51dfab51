//! The resources that a lowered module binds, as DXIL's metadata and handles describe them.

use std::fmt;

use crate::{ComponentType, ResourceClass, ResourceKind};

/// What a resource holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    /// `Buffer<T>`: elements of one to four components.
    Typed { component: ComponentType, count: u32 },
    /// `ByteAddressBuffer`.
    Raw,
    /// `StructuredBuffer<T>`. The alignment is 1 unless `T` is a struct.
    Structured { stride: u32, align: u32 },
    /// A cbuffer of this many bytes.
    Constants { size: u32 },
}

/// A resource or an array of them. A module's list is sorted by class and id, and no two
/// of a class overlap.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    /// With LLVM's escapes left in. Empty if the module gives none.
    pub name: String,
    pub class: ResourceClass,
    /// The range id: counted from 0 in each class, by space and register.
    pub id: u32,
    pub space: u32,
    pub register: u32,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    pub contents: Contents,
    pub rasterizer_ordered: bool,
    pub has_counter: bool,
    /// Whether a 64-bit atomic operation is done on it.
    pub has_wide_atomics: bool,
}

impl Resource {
    pub fn kind(&self) -> ResourceKind {
        match self.contents {
            Contents::Typed { .. } => ResourceKind::TypedBuffer,
            Contents::Raw => ResourceKind::RawBuffer,
            Contents::Structured { .. } => ResourceKind::StructuredBuffer,
            Contents::Constants { .. } => ResourceKind::CBuffer,
        }
    }

    /// The two words of `%dx.types.ResourceProperties`.
    pub fn properties(&self) -> [u32; 2] {
        let (align, second) = match self.contents {
            Contents::Typed { component, count } => (1, component as u32 | count << 8),
            Contents::Raw => (1, 0),
            Contents::Structured { stride, align } => (align, stride),
            Contents::Constants { size } => (1, size),
        };
        let first = self.kind() as u32
            | align.ilog2().min(15) << 8
            | u32::from(self.class == ResourceClass::UAV) << 12
            | u32::from(self.rasterizer_ordered) << 13
            | u32::from(self.has_counter) << 15;
        [first, second]
    }

    /// Its range as HLSL names registers: `u2 to u5 in space 1`.
    pub fn registers(&self) -> String {
        let letter = match self.class {
            ResourceClass::SRV => 't',
            ResourceClass::UAV => 'u',
            _ => 'b',
        };
        let rest = match self.count {
            Some(1) => String::new(),
            Some(_) => format!(" to {letter}{}", self.last_register()),
            None => " and up".into(),
        };
        format!("{letter}{}{rest} in space {}", self.register, self.space)
    }

    /// The last register of its range.
    pub fn last_register(&self) -> u32 {
        self.count.map_or(u32::MAX, |count| self.register + (count - 1))
    }
}

/// How a message refers to it.
impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => f.write_str("an unnamed resource"),
            name => write!(f, "`{name}`"),
        }
    }
}

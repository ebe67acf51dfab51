//! The resources that a lowered module binds, as DXIL's metadata and handles describe them.

#![allow(dead_code)]

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ResourceClass {
    Srv,
    Uav,
    CBuffer,
    Sampler,
}

/// What a resource holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    /// `Buffer<T>`: elements of one to four components, of this `ComponentType`.
    Typed { component: u32, count: u32 },
    /// `ByteAddressBuffer`.
    Raw,
    /// `StructuredBuffer<T>`. The alignment is 1 unless `T` is a struct that states more.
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
    /// Its `ResourceKind`.
    pub fn kind(&self) -> u32 {
        match self.contents {
            Contents::Typed { .. } => 10,
            Contents::Raw => 11,
            Contents::Structured { .. } => 12,
            Contents::Constants { .. } => 13,
        }
    }

    /// The last register of its range.
    pub fn last_register(&self) -> u32 {
        self.count.map_or(u32::MAX, |count| self.register + (count - 1))
    }
}

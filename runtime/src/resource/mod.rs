//! The resources that a lowered module binds, as DXIL's metadata and handles describe them.

mod properties;

use std::fmt;

pub(crate) use properties::{Format, Properties};

use crate::enums::{ComponentType, ResourceClass};
use crate::ir::{Type, TypeData, Types};

/// The address space of groupshared memory.
pub(crate) const GROUPSHARED: u32 = 3;
/// The address space of a cbuffer's members.
pub(crate) const CBUFFER_SPACE: u32 = 2;
/// The bytes in a row of a cbuffer.
pub(crate) const CBUFFER_ROW: u64 = 16;

/// The keys of a record's list of extra facts, in metadata.
pub(crate) mod tag {
    pub const COMPONENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_KIND: u32 = 2;
    pub const WIDE_ATOMICS: u32 = 3;
}

/// The type in a buffer's handle, if it is the type of an element.
pub(crate) fn element_type(types: &Types<'_>, handle: Type) -> Option<Type> {
    match &types[handle] {
        TypeData::Target { name, types, .. }
            if name == "dx.TypedBuffer" || name == "dx.RawBuffer" =>
        {
            types.first().copied().filter(|element| !matches!(*element, Type::I8 | Type::VOID))
        }
        _ => None,
    }
}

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
}

impl Resource {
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

//! The one model of a resource: a buffer, texture or sampler that a shader is given.
//!
//! For HLSL's `RWTexture2D<float4> images[4] : register(u2, space1)`, the [`Resource`] has
//!
//! - a [`Range`]: the class UAV, space 1, and four registers from 2;
//! - [`Properties`]: the kind `Texture2D`, whose [`Contents`] are four `F32` components.
//!
//! The `handles` pass fills it in, from clang's intrinsics and from the input's own `dx.op` calls
//! and metadata. Every output is written from it.

mod list;
pub(crate) mod nodes;
mod properties;
mod range;
pub(crate) mod record;

pub(crate) use list::{Resource, Resources};
pub(crate) use properties::{Contents, Properties};
pub(crate) use range::{Range, RangeStart};

use crate::enums::ResourceClass;
use crate::ir::{Type, TypeData, Types};

/// The address space of groupshared memory.
pub(crate) const GROUPSHARED: u32 = 3;
/// The address space of a cbuffer's members.
pub(crate) const CBUFFER_SPACE: u32 = 2;
/// The bytes in a row of a cbuffer.
pub(crate) const CBUFFER_ROW: u64 = 16;

/// The classes, in the order of their numbers and of their lists in metadata.
pub(crate) const CLASSES: [ResourceClass; 4] =
    [ResourceClass::SRV, ResourceClass::UAV, ResourceClass::CBuffer, ResourceClass::Sampler];

/// The type in a buffer's or a texture's handle, if it is the type of an element.
pub(crate) fn element_type(types: &Types<'_>, handle: Type) -> Option<Type> {
    let TypeData::Target { types: arguments, ints, .. } = &types[handle] else {
        return None;
    };
    // A cbuffer has contents but no elements. Its handle is the only one that has a type argument
    // and no integer arguments.
    if ints.is_empty() {
        return None;
    }
    arguments.first().copied().filter(|element| !matches!(*element, Type::I8 | Type::VOID))
}

//! What one of naga's expressions stands for.

use dxtab_runtime::builder::{Place, Resource, Value};

#[derive(Clone)]
pub(crate) enum Operand {
    /// A number, a composite, or the handle of a texture, sampler or acceleration structure.
    Value(Value),
    /// A pointer into function, private or workgroup memory.
    Place(Place),
    /// A pointer into a storage buffer, a uniform buffer or the immediates.
    Buffer(BufferPointer),
    BindingArray(BindingArray),
    /// A pointer to a ray query.
    RayQuery(RayQuery),
}

/// Buffers are accessed by byte offsets, since WGSL lays them out in a way that HLSL cannot
/// express.
#[derive(Clone)]
pub(crate) struct BufferPointer {
    pub handle: Value,
    /// The constant part of the offset.
    pub offset: u32,
    /// The rest of it: indices, each with its stride.
    pub indices: Vec<(Value, u32)>,
    /// Whether indices are clamped. The GPU itself checks those into storage buffers.
    pub restricts_indexing: bool,
}

impl BufferPointer {
    pub fn start_of(handle: Value, restricts_indexing: bool) -> Self {
        Self { handle, offset: 0, indices: Vec::new(), restricts_indexing }
    }

    pub fn offset_by(&self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self.clone() }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum BindingArray {
    /// Textures or acceleration structures.
    Handles(Resource),
    Buffers {
        resource: Resource,
        restricts_indexing: bool,
    },
    Samplers(SamplerSlots),
}

/// Samplers are reached through a buffer, which holds their indices in the sampler heap.
#[derive(Clone, Copy)]
pub(crate) struct SamplerSlots {
    pub heap: Resource,
    /// The handle of the bind group's buffer of indices.
    pub index_buffer: Value,
    /// The element of that buffer for the first sampler.
    pub first: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct RayQuery {
    /// The number by which the ops refer to the query.
    pub handle: Value,
    /// Its progress, which is tracked so that a misuse can be made harmless.
    pub state: Place,
}

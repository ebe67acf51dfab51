//! Declares the module's globals, and the extra resources through which wgpu binds them.
//!
//! | In WGSL | In DXIL |
//! |---|---|
//! | `var<private>` | a local of the entry point |
//! | `var<workgroup>` | groupshared memory |
//! | `var<uniform>`, `var<immediate>` | a cbuffer |
//! | `var<storage>` | a byte-address buffer, with a cbuffer of offsets if it has a dynamic one |
//! | a texture | a texture |
//! | a sampler | an element of the sampler heap, whose index a buffer of the bind group holds |

use dxtab_runtime::builder::{Access, Registers, Resource, ResourceType, Uniformity, Value};
use dxtab_runtime::sema::Element;
use naga::back::hlsl::{BindTarget, SamplerIndexBufferKey};
use naga::{AddressSpace, GlobalVariable, MemoryDecorations, StorageAccess, TypeInner};

use crate::error::{Error, Result, unsupported};
use crate::images::image_type;
use crate::operand::{BindingArray, BufferPointer, Operand, SamplerSlots};
use crate::shorthand::Shorthand;
use crate::translator::{SharedResource, Translator};

/// The samplers in each of the two arrays that cover the sampler heap.
const SAMPLER_HEAP_SIZE: u32 = 2048;
const WORD_BYTES: u32 = 4;
/// The cbuffer of special constants has three words. In a vertex shader the first two are the first
/// vertex and the first instance. In a compute shader they are the numbers of workgroups.
const SPECIAL_CONSTANT_COUNT: u32 = 3;

/// With `fake_missing_bindings`, a resource that has no group and binding gets
/// one of these register spaces.
mod fake_space {
    /// naga's HLSL back end uses this space too.
    pub const SAMPLER_INDICES: u8 = 255;
    pub const SPECIAL_CONSTANTS: u8 = 254;
    pub const IMMEDIATES: u8 = 253;
}

fn single_register(target: BindTarget) -> Registers {
    Registers::single(target.register, target.space.into())
}

fn name_of(global: &GlobalVariable) -> &str {
    global.name.as_deref().unwrap_or("global")
}

impl Translator<'_, '_, '_> {
    /// Declares each global that the entry point uses. Workgroup memory is not yet cleared.
    pub fn declare_globals(&mut self) -> Result<()> {
        for (handle, global) in self.shader.module.global_variables.iter() {
            if !self.shader.info[handle].is_empty() {
                self.globals[handle.index()] = Some(self.declare_global(global)?);
            }
        }
        Ok(())
    }

    pub fn declare_global(&mut self, global: &GlobalVariable) -> Result<Operand> {
        match global.space {
            // With all calls inlined, a private variable is a local of the entry point.
            AddressSpace::Private => {
                let initial = global.init.map(|init| self.constant(init)).transpose()?;
                self.local_variable(global.ty, initial)
            }
            AddressSpace::WorkGroup => {
                let ty = self.data_type(global.ty)?;
                Ok(Operand::Place(self.f.module().groupshared(name_of(global), ty)?))
            }
            AddressSpace::Immediate => {
                let configured = self.shader.options.immediates_target;
                let target = self.target_or_fake(
                    configured,
                    fake_space::IMMEDIATES,
                    0,
                    "immediates_target",
                )?;
                let ty = self.constant_buffer_type(self.inner(global.ty));
                let resource =
                    self.f.module().resource(name_of(global), ty, single_register(target))?;
                Ok(Operand::Buffer(BufferPointer::start_of(self.f.handle(resource)?, true)))
            }
            AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Handle => {
                self.declare_bound(global)
            }
            other => unsupported(format!("the address space {other:?}")),
        }
    }

    /// Declares a global that has a group and a binding.
    fn declare_bound(&mut self, global: &GlobalVariable) -> Result<Operand> {
        let Some(binding) = global.binding else {
            return unsupported(format!("`{}`, which has no binding,", name_of(global)));
        };
        let target = self.bind_target(binding)?;
        let mut registers = single_register(target);
        let mut inner = self.inner(global.ty);
        let mut is_array = false;
        if let TypeInner::BindingArray { base, size } = *inner {
            registers.count = target.binding_array_size.or(self.length(size)?);
            inner = self.inner(base);
            is_array = true;
        }

        let array = if let TypeInner::Sampler { comparison } = *inner {
            let slots = self.sampler_slots(binding.group, target.register, comparison)?;
            BindingArray::Samplers(slots)
        } else {
            let ty = self.resource_type(global, inner)?;
            let resource = self.f.module().resource(name_of(global), ty, registers)?;
            if global.space == AddressSpace::Handle {
                BindingArray::Handles(resource)
            } else {
                let is_uniform = global.space == AddressSpace::Uniform;
                let restricts_indexing = is_uniform && target.restrict_indexing;
                BindingArray::Buffers { resource, restricts_indexing }
            }
        };
        if is_array {
            return Ok(Operand::BindingArray(array));
        }
        // A single binding is treated as the first of an array.
        let mut operand = self.binding_at(array, 0_u32.into(), Uniformity::Uniform)?;
        if let Operand::Buffer(pointer) = &mut operand
            && let AddressSpace::Storage { .. } = global.space
            && let Some(index) = target.dynamic_storage_buffer_offsets_index
        {
            let offset = self.dynamic_offset(binding.group, index)?;
            pointer.indices.push((offset, 1));
        }
        Ok(operand)
    }

    fn resource_type(&self, global: &GlobalVariable, inner: &TypeInner) -> Result<ResourceType> {
        match (global.space, inner) {
            (AddressSpace::Uniform, _) => Ok(self.constant_buffer_type(inner)),
            (AddressSpace::Storage { access }, _) => {
                let access = if !access.contains(StorageAccess::STORE) {
                    Access::Read
                } else if global.memory_decorations.contains(MemoryDecorations::COHERENT) {
                    Access::GloballyCoherent
                } else {
                    Access::ReadWrite
                };
                Ok(ResourceType::ByteAddressBuffer(access))
            }
            (_, &TypeInner::Image { dim, arrayed, class }) => image_type(dim, arrayed, class),
            (_, TypeInner::AccelerationStructure { .. }) => Ok(ResourceType::AccelerationStructure),
            _ => unsupported(format!("a binding of the type {inner:?}")),
        }
    }

    fn constant_buffer_type(&self, contents: &TypeInner) -> ResourceType {
        ResourceType::ConstantBuffer { bytes: contents.size(self.shader.module.to_ctx()) }
    }

    /// One of the bindings in an array.
    pub fn binding_at(
        &mut self,
        array: BindingArray,
        index: Value,
        uniformity: Uniformity,
    ) -> Result<Operand> {
        Ok(match array {
            BindingArray::Handles(resource) => {
                Operand::Value(self.f.handle_at(resource, index, uniformity)?)
            }
            BindingArray::Buffers { resource, restricts_indexing } => {
                let handle = self.f.handle_at(resource, index, uniformity)?;
                Operand::Buffer(BufferPointer::start_of(handle, restricts_indexing))
            }
            BindingArray::Samplers(SamplerSlots { heap, index_buffer, first }) => {
                let slot = self.f.add(index, first)?;
                let slot = self.f.resource_element(index_buffer, slot)?;
                let heap_index = self.f.read(slot)?;
                Operand::Value(self.f.handle_at(heap, heap_index, uniformity)?)
            }
        })
    }

    fn sampler_slots(&mut self, group: u32, first: u32, comparison: bool) -> Result<SamplerSlots> {
        let options = self.shader.options;
        let heaps = &options.sampler_heap_target;
        let (name, ty, target) = if comparison {
            (
                "nagaComparisonSamplerHeap",
                ResourceType::ComparisonSampler,
                heaps.comparison_samplers,
            )
        } else {
            ("nagaSamplerHeap", ResourceType::Sampler, heaps.standard_samplers)
        };
        let registers = Registers { count: Some(SAMPLER_HEAP_SIZE), ..single_register(target) };
        let heap =
            self.shared_resource(SharedResource::SamplerHeap { comparison }, name, ty, registers)?;

        let configured = options.sampler_buffer_binding_map.get(&SamplerIndexBufferKey { group });
        let field = "sampler_buffer_binding_map";
        let target =
            self.target_or_fake(configured.copied(), fake_space::SAMPLER_INDICES, group, field)?;
        let name = format!("nagaGroup{group}SamplerIndexArray");
        let ty = ResourceType::StructuredBuffer(Access::Read, Element::UInt.into());
        let indices = self.shared_resource(
            SharedResource::SamplerIndices { group },
            &name,
            ty,
            single_register(target),
        )?;
        Ok(SamplerSlots { heap, index_buffer: self.f.handle(indices)?, first })
    }

    /// The offset that the application gives a storage buffer when it binds the group.
    fn dynamic_offset(&mut self, group: u32, index: u32) -> Result<Value> {
        let Some(target) = self.shader.options.dynamic_storage_buffer_offsets_targets.get(&group)
        else {
            return Err(Error::MissingTarget("dynamic_storage_buffer_offsets_targets"));
        };
        let name = format!("dynamicBufferOffsets{group}");
        let ty = ResourceType::ConstantBuffer { bytes: target.size.saturating_mul(WORD_BYTES) };
        let registers = Registers::single(target.register, target.space.into());
        let offsets =
            self.shared_resource(SharedResource::DynamicOffsets { group }, &name, ty, registers)?;
        self.read_word(offsets, index)
    }

    pub fn special_constant(&mut self, index: u32) -> Result<Value> {
        let configured = self.shader.options.special_constants_binding;
        let field = "special_constants_binding";
        let target = self.target_or_fake(configured, fake_space::SPECIAL_CONSTANTS, 0, field)?;
        let ty = ResourceType::ConstantBuffer { bytes: SPECIAL_CONSTANT_COUNT * WORD_BYTES };
        let constants = self.shared_resource(
            SharedResource::SpecialConstants,
            "nagaConstants",
            ty,
            single_register(target),
        )?;
        self.read_word(constants, index)
    }

    /// One `uint` of a cbuffer that holds nothing else.
    fn read_word(&mut self, cbuffer: Resource, index: u32) -> Result<Value> {
        let handle = self.f.handle(cbuffer)?;
        let place =
            self.f.resource_bytes(handle, index.saturating_mul(WORD_BYTES), Element::UInt)?;
        Ok(self.f.read(place)?)
    }

    /// Declares a resource the first time that it is asked for.
    fn shared_resource(
        &mut self,
        key: SharedResource,
        name: &str,
        ty: ResourceType,
        registers: Registers,
    ) -> Result<Resource> {
        if let Some(&known) = self.shared_resources.get(&key) {
            return Ok(known);
        }
        let resource = self.f.module().resource(name, ty, registers)?;
        self.shared_resources.insert(key, resource);
        Ok(resource)
    }

    fn bind_target(&self, binding: naga::ResourceBinding) -> Result<BindTarget> {
        let options = self.shader.options;
        match (options.binding_map.get(&binding), u8::try_from(binding.group)) {
            (Some(&target), _) => Ok(target),
            (None, Ok(space)) if options.fake_missing_bindings => {
                Ok(BindTarget { space, register: binding.binding, ..BindTarget::default() })
            }
            (None, _) => Err(Error::MissingBinding(binding)),
        }
    }

    /// The target that `field` of the options gives. If there is none and the options allow it,
    /// this makes one up from `space` and `register`.
    fn target_or_fake(
        &self,
        configured: Option<BindTarget>,
        space: u8,
        register: u32,
        field: &'static str,
    ) -> Result<BindTarget> {
        match configured {
            Some(target) => Ok(target),
            None if self.shader.options.fake_missing_bindings => {
                Ok(BindTarget { space, register, ..BindTarget::default() })
            }
            None => Err(Error::MissingTarget(field)),
        }
    }
}

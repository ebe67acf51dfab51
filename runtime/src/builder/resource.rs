//! Buffers, textures and samplers: declaring them, making their handles, and the places in them.

use dxtab_table::model::{self, Native};

use super::module::Owner;
use super::types::Definition;
use super::value::numeric;
use super::{DataType, Error, FunctionBuilder, ModuleBuilder, Place, Value};
use crate::enums::{ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType};
use crate::ir::{self, ConstData, Flags, GlobalData, GlobalKind, Linkage};
use crate::resource::{Contents, Properties, Range};
use crate::resources::handle_type;
use crate::sema::{Element, Type};

/// The most components, and the most bits, in an element of a typed buffer or a texture.
const MAX_COMPONENTS: u16 = 4;
const MAX_ELEMENT_BITS: u16 = 128;

/// What a shader may do with a buffer or a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// It is only read, through a `t` register.
    Read,
    /// It is read and written, through a `u` register.
    ReadWrite,
    /// The same, and writes are visible to other groups: `globallycoherent`.
    GloballyCoherent,
    /// The same as `ReadWrite`, and overlapping pixels access it in order: a rasterizer-ordered
    /// view.
    RasterizerOrdered,
}

/// The range that the floats in a writable texture are stored in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Normalization {
    /// They are stored as floats, or they are not floats at all.
    #[default]
    None,
    /// From 0 to 1: `unorm`.
    Unsigned,
    /// From -1 to 1: `snorm`.
    Signed,
}

/// What sort of resource something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceType {
    /// Bytes. Values of any type can be put at any offset that is aligned for them.
    ByteAddressBuffer(Access),
    /// Elements of one type.
    StructuredBuffer(Access, DataType),
    /// A cbuffer.
    ConstantBuffer {
        /// Its size.
        bytes: u32,
    },
    /// A texture or a typed buffer.
    Typed {
        /// Which of them, such as [`ResourceKind::Texture2D`].
        kind: ResourceKind,
        /// What a shader may do with it.
        access: Access,
        /// What the GPU converts an element to: a scalar, or a vector of up to four.
        element: Type,
        /// How the element is stored.
        normalization: Normalization,
    },
    /// A `SamplerState`.
    Sampler,
    /// A `SamplerComparisonState`.
    ComparisonSampler,
    /// What rays are traced through.
    AccelerationStructure,
    /// A record of where another texture was sampled, for sampler feedback. The kind is
    /// `FeedbackTexture2D` or `FeedbackTexture2DArray`.
    Feedback(ResourceKind, SamplerFeedbackType),
}

/// Where a resource, or an array of them, is bound. Its type decides the class of the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Registers {
    /// The register space.
    pub space: u32,
    /// The first register.
    pub first: u32,
    /// 1 for a single resource, and `None` for an unbounded array.
    pub count: Option<u32>,
}

impl Registers {
    /// The one register of a resource that is not an array.
    pub fn single(register: u32, space: u32) -> Self {
        Self { space, first: register, count: Some(1) }
    }
}

/// Whether an index into an array of resources is the same in all lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Uniformity {
    /// It is, which lets the GPU be quicker.
    Uniform,
    /// It may differ, as with `NonUniformResourceIndex`.
    NonUniform,
}

/// A resource or an array of them. It takes its registers only if the shader uses it.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    owner: Owner,
    handle_type: DataType,
    registers: Registers,
    /// The address of the string that holds its name.
    name: ir::Value,
}

impl ModuleBuilder<'_> {
    /// Declares a resource, or an array of them.
    ///
    /// ```
    /// # use dxtab_runtime::builder::*;
    /// # use dxtab_runtime::enums::ResourceKind;
    /// # use dxtab_runtime::sema::Element;
    /// # let mut module = ModuleBuilder::new("dxil-pc-shadermodel6.0-compute".parse().unwrap());
    /// let image = ResourceType::Typed {
    ///     kind: ResourceKind::Texture2D,
    ///     access: Access::ReadWrite,
    ///     element: Element::Float.into(),
    ///     normalization: Normalization::None,
    /// };
    /// let image = module.resource("Image", image, Registers::single(0, 0))?;
    /// module.compute_shader("main", [1, 1, 1], |f| {
    ///     let handle = f.handle(image)?;
    ///     let corner = f.zero(Element::UInt.vector(2))?;
    ///     let texel = f.resource_element(handle, corner)?;
    ///     f.write(texel, 0.5_f32)
    /// })?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If DXIL has no such resource, or no such registers.
    pub fn resource(
        &mut self,
        name: &str,
        ty: ResourceType,
        registers: Registers,
    ) -> Result<Resource, Error> {
        let handle_type = self.handle_type(ty)?;
        let Registers { space, first, count } = registers;
        // Whether a range is valid does not depend on its class.
        let range = Range::new(ResourceClass::SRV, space, first, count.unwrap_or(u32::MAX));
        if count == Some(0) || range.is_none() {
            return Err(Error::new(format!("`{name}` has no valid range of registers")));
        }
        let bytes: Vec<u8> = name.bytes().chain([0]).collect();
        let string_type = self.module.types.array(ir::Type::I8, bytes.len() as u64);
        let init = Some(self.module.constant(string_type, ConstData::Bytes(bytes.into())));
        let kind = GlobalKind::Variable { init, constant: true };
        let mut string = GlobalData::new(".name", string_type, kind);
        string.linkage = Linkage::Private;
        let string = self.module.add_global(string);
        Ok(Resource {
            owner: self.owner,
            handle_type,
            registers,
            name: self.module.address_of(string),
        })
    }

    /// The type of a handle for such a resource, for a parameter or a result.
    ///
    /// # Errors
    ///
    /// If DXIL has no such resource.
    pub fn handle_type(&mut self, ty: ResourceType) -> Result<DataType, Error> {
        let (properties, element) = self.properties(ty)?;
        // Only a valid combination of class, kind and contents survives being encoded and decoded.
        if Properties::from_words(self.facts_table(), properties.words()) != Some(properties) {
            let kind = properties.kind.name();
            return Err(Error::new(format!("a `{kind}` cannot be this sort of resource")));
        }
        let ir_type = handle_type::with_properties(&mut self.module.types, properties, element);
        self.define_type(Definition::Handle(ty), ir_type)
    }

    /// The properties of a resource, and the type of an element if it has elements.
    fn properties(&mut self, ty: ResourceType) -> Result<(Properties, Option<ir::Type>), Error> {
        use ResourceClass::{CBuffer, SRV, Sampler, UAV};
        let properties = match ty {
            ResourceType::ByteAddressBuffer(access) => {
                view(access, ResourceKind::RawBuffer, Contents::Bytes)
            }
            ResourceType::StructuredBuffer(access, element) => {
                let stored = self.stored_type(element)?;
                let contents = handle_type::structured_contents(&self.module.types, stored);
                let contents = contents.map_err(Error::invalid)?;
                return Ok((view(access, ResourceKind::StructuredBuffer, contents), Some(stored)));
            }
            ResourceType::Typed { kind, access, element, normalization } => {
                let contents = typed_contents(element, normalization)?;
                return Ok((view(access, kind, contents), Some(self.numeric_ir_type(element)?)));
            }
            ResourceType::ConstantBuffer { bytes } => {
                Properties::new(CBuffer, ResourceKind::CBuffer, Contents::Constants { size: bytes })
            }
            ResourceType::Sampler | ResourceType::ComparisonSampler => Properties {
                comparison: ty == ResourceType::ComparisonSampler,
                ..Properties::new(Sampler, ResourceKind::Sampler, Contents::Nothing)
            },
            ResourceType::AccelerationStructure => {
                Properties::new(SRV, ResourceKind::RTAccelerationStructure, Contents::Nothing)
            }
            ResourceType::Feedback(kind, feedback) => {
                Properties::new(UAV, kind, Contents::Feedback { kind: feedback as u32 })
            }
        };
        Ok((properties, None))
    }
}

/// The properties of a shader resource view or an unordered access view.
fn view(access: Access, kind: ResourceKind, contents: Contents) -> Properties {
    let class = if access == Access::Read { ResourceClass::SRV } else { ResourceClass::UAV };
    Properties {
        globally_coherent: access == Access::GloballyCoherent,
        rasterizer_ordered: access == Access::RasterizerOrdered,
        ..Properties::new(class, kind, contents)
    }
}

fn typed_contents(element: Type, normalization: Normalization) -> Result<Contents, Error> {
    let count = element.lanes().unwrap_or(1);
    let fits =
        count <= MAX_COMPONENTS && count * u16::from(element.element().bits()) <= MAX_ELEMENT_BITS;
    let component = match (element.element(), normalization) {
        (Element::Half, Normalization::Unsigned) => Some(ComponentType::UNormF16),
        (Element::Half, Normalization::Signed) => Some(ComponentType::SNormF16),
        (Element::Float, Normalization::Unsigned) => Some(ComponentType::UNormF32),
        (Element::Float, Normalization::Signed) => Some(ComponentType::SNormF32),
        (Element::Bool, _) | (_, Normalization::Unsigned | Normalization::Signed) => None,
        (number, Normalization::None) => Some(component_type(number)),
    };
    match component {
        Some(component) if fits => Ok(Contents::typed(component, count as u8, 0)),
        _ => Err(Error::new(format!("a texture or typed buffer cannot hold such a `{element}`"))),
    }
}

pub(super) fn component_type(element: Element) -> ComponentType {
    match element {
        Element::Bool => ComponentType::I1,
        Element::Int16 => ComponentType::I16,
        Element::UInt16 => ComponentType::U16,
        Element::Int => ComponentType::I32,
        Element::Int64 => ComponentType::I64,
        Element::UInt64 => ComponentType::U64,
        Element::Half => ComponentType::F16,
        Element::Float => ComponentType::F32,
        Element::Double => ComponentType::F64,
        _ => ComponentType::U32,
    }
}

/// A handle is a value that the op methods take. It may be passed to functions and blocks.
impl FunctionBuilder<'_, '_> {
    /// The handle of a resource, or of the first in an array.
    ///
    /// # Errors
    ///
    /// If the resource is another module's.
    pub fn handle(&mut self, resource: Resource) -> Result<Value, Error> {
        self.handle_at(resource, 0, Uniformity::Uniform)
    }

    /// The handle of one in an array of resources.
    ///
    /// # Errors
    ///
    /// If the resource is another module's, or the index is not an `int` or a `uint`.
    pub fn handle_at(
        &mut self,
        resource: Resource,
        index: impl Into<Value>,
        uniformity: Uniformity,
    ) -> Result<Value, Error> {
        if resource.owner != self.parent.owner {
            return Err(Error::new("the resource belongs to another module"));
        }
        let index = self.resource_index(index.into(), uniformity)?;
        let Registers { space, first, count } = resource.registers;
        let space = self.parent.module.i32(space);
        let first = self.parent.module.i32(first);
        let count = self.parent.module.i32(count.unwrap_or(u32::MAX));
        let ty = self.parent.ir_type(resource.handle_type)?;
        let operands = [space, first, count, index, resource.name];
        let handle = self.call_native(Native::HandleFromBinding, ty, &operands)?;
        Ok(self.value(resource.handle_type, handle))
    }

    /// The handle at an index in the descriptor heap of resources, or of samplers. Lowering
    /// refuses it before shader model 6.6.
    ///
    /// # Errors
    ///
    /// If DXIL has no such resource, or the index is not an `int` or a `uint`.
    pub fn handle_from_heap(
        &mut self,
        ty: ResourceType,
        index: impl Into<Value>,
        uniformity: Uniformity,
    ) -> Result<Value, Error> {
        let handle_type = self.parent.handle_type(ty)?;
        let index = self.resource_index(index.into(), uniformity)?;
        let ir_type = self.parent.ir_type(handle_type)?;
        let handle = self.call_native(Native::HandleFromHeap, ir_type, &[index])?;
        Ok(self.value(handle_type, handle))
    }

    fn resource_index(&mut self, index: Value, uniformity: Uniformity) -> Result<ir::Value, Error> {
        let index = self.index_operand(index)?;
        if uniformity == Uniformity::Uniform || index.is_const() {
            return Ok(index);
        }
        self.call_native(Native::NonUniformIndex, ir::Type::I32, &[index])
    }

    /// The place of an element of a structured or typed buffer, or of a texel in the first mip
    /// level. A texel's position is a vector, whose last lane is the layer in an array texture.
    ///
    /// # Errors
    ///
    /// If the resource has no elements, or the position does not have its number of `int`s or
    /// `uint`s.
    pub fn resource_element(
        &mut self,
        handle: Value,
        position: impl Into<Value>,
    ) -> Result<Place, Error> {
        let position = position.into();
        let (access, ty, coordinates) = match self.resource_type(handle)? {
            ResourceType::StructuredBuffer(access, element) => (access, element, 1),
            ResourceType::Typed { kind, access, element, .. } => {
                let facts = self.parent.facts_table().resource_kind(kind as u8);
                (access, element.into(), facts.map_or(1, |facts| facts.coordinates))
            }
            _ => return Err(Error::new("the resource has no elements")),
        };
        let position = if coordinates == 1 {
            self.index_operand(position)?
        } else {
            let is_signed = numeric(position)?.element().is_signed();
            let word = if is_signed { Element::Int } else { Element::UInt };
            self.typed_operand(position, word.vector(coordinates.into()), "the position")?
        };
        self.place_in_resource(handle, position, ty, access)
    }

    /// The place of a value at a byte offset in a byte-address buffer or a cbuffer. The offset
    /// must be a multiple of the size of the value's scalars, and the value has no padding but
    /// what aligns those.
    ///
    /// # Errors
    ///
    /// If the resource is of another sort, or the offset is not an `int` or a `uint`.
    pub fn resource_bytes(
        &mut self,
        handle: Value,
        offset: impl Into<Value>,
        ty: impl Into<DataType>,
    ) -> Result<Place, Error> {
        let access = match self.resource_type(handle)? {
            ResourceType::ByteAddressBuffer(access) => access,
            ResourceType::ConstantBuffer { .. } => Access::Read,
            _ => {
                return Err(Error::new("only a byte-address buffer or a cbuffer has byte offsets"));
            }
        };
        let offset = self.index_operand(offset.into())?;
        self.place_in_resource(handle, offset, ty.into(), access)
    }

    /// The place that lies `index` times `stride` bytes after one from
    /// [`resource_bytes`](Self::resource_bytes). In a cbuffer this gives better code than a
    /// computed offset does, since it shows which lanes of a row are read.
    ///
    /// # Errors
    ///
    /// If the index is not an `int` or a `uint`.
    pub fn advance(
        &mut self,
        place: Place,
        index: impl Into<Value>,
        stride: u32,
    ) -> Result<Place, Error> {
        self.check_scope(place.owner)?;
        let index = self.index_operand(index.into())?;
        let step = self.parent.module.types.array(ir::Type::I8, stride.into());
        let address = self.cursor().gep(step, place.address, &[index], Flags::NONE);
        Ok(Place { is_writable: place.is_writable, ..self.place(place.ty, address) })
    }

    fn place_in_resource(
        &mut self,
        handle: Value,
        position: ir::Value,
        ty: DataType,
        access: Access,
    ) -> Result<Place, Error> {
        self.parent.stored_type(ty)?;
        let handle = self.operand(handle)?;
        let address = self.call_native(Native::GetPointer, ir::Type::PTR, &[handle, position])?;
        Ok(Place { is_writable: access != Access::Read, ..self.place(ty, address) })
    }

    fn resource_type(&self, handle: Value) -> Result<ResourceType, Error> {
        match handle.ty.and_then(|ty| self.parent.definition(ty)) {
            Some(&Definition::Handle(ty)) => Ok(ty),
            _ => Err(Error::new("expected the handle of a resource")),
        }
    }

    /// A handle as an op takes it, if `value` is one that the builder has made.
    pub(super) fn handle_for_op(
        &mut self,
        value: Value,
        wanted: &model::Ty,
    ) -> Result<Option<ir::Value>, Error> {
        if !wanted.is_handle() || self.resource_type(value).is_err() {
            return Ok(None);
        }
        let op_type = self.parent.table_type(wanted)?;
        let handle = self.operand(value)?;
        self.call_native(Native::CastHandle, op_type, &[handle]).map(Some)
    }

    fn call_native(
        &mut self,
        native: Native,
        result: ir::Type,
        operands: &[ir::Value],
    ) -> Result<ir::Value, Error> {
        let cursor = self.cursor();
        let params: Vec<ir::Type> = operands.iter().map(|&it| cursor.type_of(it)).collect();
        let function = self.parent.native(native, result, &params)?;
        Ok(self.cursor().call(function, operands))
    }
}

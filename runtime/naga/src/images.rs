//! Textures: their types, and sampling, loading, storing and asking for their sizes.

use dxtab_runtime::builder::{Access, Normalization, Place, ResourceType, Value};
use dxtab_runtime::enums::ResourceKind;
use dxtab_runtime::sema::{Element, Type};
use naga::{Expression, Handle, ImageClass, ImageDimension, ImageQuery, SampleLevel};
use naga::{Scalar, StorageFormat, TypeInner};

use crate::error::{Result, unsupported};
use crate::shorthand::{Function, Shorthand, clamp, from_lanes, with_element};
use crate::translator::Translator;
use crate::types::element;

/// The field of `GetDimensions` that holds the number of mip levels, or of samples.
const LEVELS_OR_SAMPLES: u32 = 3;

pub(crate) fn image_type(
    dim: ImageDimension,
    arrayed: bool,
    class: ImageClass,
) -> Result<ResourceType> {
    let image = ImageInfo { dim, arrayed, class };
    let kind = match (dim, arrayed, image.is_multisampled()) {
        (ImageDimension::D1, false, _) => ResourceKind::Texture1D,
        (ImageDimension::D1, true, _) => ResourceKind::Texture1DArray,
        (ImageDimension::D2, false, false) => ResourceKind::Texture2D,
        (ImageDimension::D2, true, false) => ResourceKind::Texture2DArray,
        (ImageDimension::D2, false, true) => ResourceKind::Texture2DMS,
        (ImageDimension::D2, true, true) => ResourceKind::Texture2DMSArray,
        (ImageDimension::D3, ..) => ResourceKind::Texture3D,
        (ImageDimension::Cube, false, _) => ResourceKind::TextureCube,
        (ImageDimension::Cube, true, _) => ResourceKind::TextureCubeArray,
    };
    let (access, normalization) = match class {
        ImageClass::Storage { format, .. } => (Access::ReadWrite, normalization(format)),
        _ => (Access::Read, Normalization::None),
    };
    Ok(ResourceType::Typed { kind, access, element: image.texel_type()?, normalization })
}

fn normalization(format: StorageFormat) -> Normalization {
    use StorageFormat as F;
    match format {
        F::R8Unorm | F::Rg8Unorm | F::Rgba8Unorm | F::Bgra8Unorm | F::Rgb10a2Unorm => {
            Normalization::Unsigned
        }
        F::R16Unorm | F::Rg16Unorm | F::Rgba16Unorm => Normalization::Unsigned,
        F::R8Snorm | F::Rg8Snorm | F::Rgba8Snorm => Normalization::Signed,
        F::R16Snorm | F::Rg16Snorm | F::Rgba16Snorm => Normalization::Signed,
        _ => Normalization::None,
    }
}

/// Such a texture holds scalars, since loading vectors from it would need an optional feature.
fn has_one_channel(format: StorageFormat) -> bool {
    use StorageFormat as F;
    matches!(format, F::R8Unorm | F::R8Snorm | F::R8Uint | F::R8Sint)
        || matches!(format, F::R16Unorm | F::R16Snorm | F::R16Uint | F::R16Sint | F::R16Float)
        || matches!(format, F::R32Uint | F::R32Sint | F::R32Float | F::R64Uint)
}

#[derive(Clone, Copy)]
struct ImageInfo {
    dim: ImageDimension,
    arrayed: bool,
    class: ImageClass,
}

impl ImageInfo {
    fn is_multisampled(self) -> bool {
        matches!(
            self.class,
            ImageClass::Sampled { multi: true, .. } | ImageClass::Depth { multi: true }
        )
    }

    fn texel_type(self) -> Result<Type> {
        Ok(match self.class {
            ImageClass::Sampled { kind, .. } => element(Scalar { kind, width: 4 })?.vector(4),
            ImageClass::Depth { .. } => Element::Float.into(),
            ImageClass::Storage { format, .. } if has_one_channel(format) => {
                element(format.into())?.into()
            }
            ImageClass::Storage { format, .. } => element(format.into())?.vector(4),
            ImageClass::External => return unsupported("an external texture"),
        })
    }

    /// The number of components in its size, without the layers.
    fn dimension_count(self) -> u32 {
        match self.dim {
            ImageDimension::D1 => 1,
            ImageDimension::D2 | ImageDimension::Cube => 2,
            ImageDimension::D3 => 3,
        }
    }

    /// The number of components in a texel offset.
    fn offset_count(self) -> usize {
        if self.dim == ImageDimension::Cube { 0 } else { self.dimension_count() as usize }
    }
}

/// Fills `N` operands of an op, leaving the rest unused.
fn padded<const N: usize>(values: &[Value]) -> [Value; N] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or(Value::UNUSED))
}

/// The first fields of what an op yields, as a value of this type.
fn from_fields(f: &mut Function<'_>, result: Value, ty: Type) -> Result<Value> {
    let mut lanes = Vec::new();
    for index in 0..ty.lanes().unwrap_or(1) {
        let field = f.member(result, index.into())?;
        lanes.push(f.convert(field, ty.element())?);
    }
    Ok(from_lanes(f, &lanes)?)
}

/// The operands that all the sampling ops start with.
struct Sampling {
    texture: Value,
    sampler: Value,
    coordinates: [Value; 4],
    offsets: [Value; 3],
}

impl Translator<'_, '_, '_> {
    fn image(&self, image: Handle<Expression>) -> Result<ImageInfo> {
        match *self.type_of(image) {
            TypeInner::Image { dim, arrayed, class } => Ok(ImageInfo { dim, arrayed, class }),
            ref other => unsupported(format!("a texture of the type {other:?}")),
        }
    }

    /// The lanes of a coordinate and then the layer, all of type `element`.
    fn coordinates(
        &mut self,
        coordinate: Value,
        layer: Option<Handle<Expression>>,
        element: Element,
    ) -> Result<Vec<Value>> {
        let mut lanes = self.f.members(coordinate)?;
        if let Some(layer) = layer {
            lanes.push(self.value(layer)?);
        }
        for lane in &mut lanes {
            *lane = self.f.convert(*lane, element)?;
        }
        Ok(lanes)
    }

    pub fn image_sample(&mut self, expression: &Expression) -> Result<Value> {
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = *expression
        else {
            return unsupported(format!("the expression {expression:?}"));
        };
        let info = self.image(image)?;
        let texture = self.value(image)?;
        let mut coordinate = self.value(coordinate)?;
        if clamp_to_edge {
            coordinate = self.clamp_to_edge(texture, coordinate)?;
        }
        let offsets = match self.optional_value(offset)? {
            Some(offset) => self.f.members(offset)?,
            None => vec![0.into(); info.offset_count()],
        };
        let sampling = Sampling {
            texture,
            sampler: self.value(sampler)?,
            coordinates: padded(&self.coordinates(coordinate, array_index, Element::Float)?),
            offsets: padded(&offsets),
        };
        let reference = self.optional_value(depth_ref)?;
        let texel = info.texel_type()?;
        let (result, ty) = match (gather, reference) {
            (Some(channel), _) => {
                let gathered =
                    self.gather(&sampling, channel as u32, reference, texel.element())?;
                (gathered, texel.element().vector(4))
            }
            (None, Some(reference)) => {
                (self.sample_and_compare(&sampling, level, reference)?, texel)
            }
            (None, None) => (self.sample(&sampling, level, texel.element())?, texel),
        };
        from_fields(self.f, result, ty)
    }

    /// Keeps a coordinate half a texel from each edge, so that filtering does not wrap around.
    fn clamp_to_edge(&mut self, texture: Value, coordinate: Value) -> Result<Value> {
        let dimensions = self.f.ops().get_dimensions(texture, 0)?;
        let size = from_fields(self.f, dimensions, Element::UInt.vector(2))?;
        let size = with_element(self.f, size, Element::Float)?;
        let low = self.f.div(0.5, size)?;
        let high = self.f.sub(1.0, low)?;
        Ok(clamp(self.f, coordinate, low, high)?)
    }

    fn sample(&mut self, sampling: &Sampling, level: SampleLevel, ty: Element) -> Result<Value> {
        let &Sampling { texture, sampler, coordinates: [c0, c1, c2, c3], offsets: [o0, o1, o2] } =
            sampling;
        let no_clamp = Value::UNUSED;
        let level = match level {
            SampleLevel::Auto => {
                let ops = self.f.ops();
                return Ok(ops.sample(texture, sampler, c0, c1, c2, c3, o0, o1, o2, no_clamp, ty)?);
            }
            SampleLevel::Bias(bias) => {
                let bias = self.value(bias)?;
                // WGSL clamps a bias to this range, and Direct3D allows no other.
                let bias = clamp(self.f, bias, -16.0, 15.99)?;
                let ops = self.f.ops();
                return Ok(ops.sample_bias(
                    texture, sampler, c0, c1, c2, c3, o0, o1, o2, bias, no_clamp, ty,
                )?);
            }
            SampleLevel::Gradient { x, y } => {
                let [x0, x1, x2] = self.gradient(x)?;
                let [y0, y1, y2] = self.gradient(y)?;
                return Ok(self.f.ops().sample_grad(
                    texture, sampler, c0, c1, c2, c3, o0, o1, o2, x0, x1, x2, y0, y1, y2, no_clamp,
                    ty,
                )?);
            }
            SampleLevel::Zero => 0.0_f32.into(),
            SampleLevel::Exact(level) => self.value(level)?,
        };
        // A depth texture's level is an integer.
        let level = self.f.convert(level, Element::Float)?;
        Ok(self.f.ops().sample_level(texture, sampler, c0, c1, c2, c3, o0, o1, o2, level, ty)?)
    }

    fn gradient(&mut self, gradient: Handle<Expression>) -> Result<[Value; 3]> {
        let gradient = self.value(gradient)?;
        Ok(padded(&self.f.members(gradient)?))
    }

    fn sample_and_compare(
        &mut self,
        sampling: &Sampling,
        level: SampleLevel,
        reference: Value,
    ) -> Result<Value> {
        let &Sampling { texture, sampler, coordinates: [c0, c1, c2, c3], offsets: [o0, o1, o2] } =
            sampling;
        let ops = self.f.ops();
        let ty = Element::Float;
        Ok(match level {
            SampleLevel::Auto => ops.sample_cmp(
                texture,
                sampler,
                c0,
                c1,
                c2,
                c3,
                o0,
                o1,
                o2,
                reference,
                Value::UNUSED,
                ty,
            )?,
            SampleLevel::Zero => ops.sample_cmp_level_zero(
                texture, sampler, c0, c1, c2, c3, o0, o1, o2, reference, ty,
            )?,
            other => return unsupported(format!("a comparison at the level {other:?}")),
        })
    }

    fn gather(
        &mut self,
        sampling: &Sampling,
        channel: u32,
        reference: Option<Value>,
        ty: Element,
    ) -> Result<Value> {
        let &Sampling { texture, sampler, coordinates: [c0, c1, c2, c3], offsets: [o0, o1, _] } =
            sampling;
        let ops = self.f.ops();
        Ok(match reference {
            Some(reference) => ops.texture_gather_cmp(
                texture, sampler, c0, c1, c2, c3, o0, o1, channel, reference, ty,
            )?,
            None => ops.texture_gather(texture, sampler, c0, c1, c2, c3, o0, o1, channel, ty)?,
        })
    }

    /// `level` is a mip level, or in a multisampled texture the index of a sample.
    pub fn image_load(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        level: Option<Handle<Expression>>,
    ) -> Result<Value> {
        let info = self.image(image)?;
        let ty = info.texel_type()?;
        if let ImageClass::Storage { .. } = info.class {
            let place = self.texel(image, coordinate, layer)?;
            let texel = self.f.read(place)?;
            if ty.lanes().is_some() {
                return Ok(texel);
            }
            // WGSL fills the channels that a format lacks with 0, 0 and 1.
            return Ok(self.f.vector(&[texel, 0.into(), 0.into(), 1.into()])?);
        }
        let texture = self.value(image)?;
        let coordinate = self.value(coordinate)?;
        let [x, y, z] = padded(&self.coordinates(coordinate, layer, Element::Int)?);
        let level = self.optional_value(level)?.unwrap_or(0.into());
        let none = Value::UNUSED;
        let loaded =
            self.f.ops().texture_load(texture, level, x, y, z, none, none, none, ty.element())?;
        from_fields(self.f, loaded, ty)
    }

    pub fn image_store(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        value: Handle<Expression>,
    ) -> Result<()> {
        let place = self.texel(image, coordinate, layer)?;
        let value = self.value(value)?;
        // For a format with one channel, this takes the first lane.
        let texel = self.f.convert(value, self.image(image)?.texel_type()?)?;
        Ok(self.f.write(place, texel)?)
    }

    /// The place of a texel in a storage texture.
    pub fn texel(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
    ) -> Result<Place> {
        let texture = self.value(image)?;
        let coordinate = self.value(coordinate)?;
        let lanes = self.coordinates(coordinate, layer, Element::Int)?;
        let position = from_lanes(self.f, &lanes)?;
        Ok(self.f.resource_element(texture, position)?)
    }

    pub fn image_query(&mut self, image: Handle<Expression>, query: ImageQuery) -> Result<Value> {
        let info = self.image(image)?;
        let texture = self.value(image)?;
        let level = match query {
            ImageQuery::Size { level: Some(level) } => self.value(level)?,
            _ if info.is_multisampled() => Value::UNUSED,
            _ => 0.into(),
        };
        let dimensions = self.f.ops().get_dimensions(texture, level)?;
        let field = match query {
            ImageQuery::Size { .. } => {
                let ty = match info.dimension_count() {
                    1 => Element::UInt.into(),
                    count => Element::UInt.vector(count as u16),
                };
                return from_fields(self.f, dimensions, ty);
            }
            // The number of layers follows the size.
            ImageQuery::NumLayers if info.arrayed => info.dimension_count(),
            ImageQuery::NumLayers => return unsupported("the layers of a texture that has none"),
            ImageQuery::NumLevels | ImageQuery::NumSamples => LEVELS_OR_SAMPLES,
        };
        let count = self.f.member(dimensions, field)?;
        Ok(self.f.convert(count, Element::UInt)?)
    }
}

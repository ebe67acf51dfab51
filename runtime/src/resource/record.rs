//! A resource as an entry of `!dx.resources`. LLVM text and DXIL both have this form:
//!
//! ```text
//! id, symbol, name, space, first register, count, then by class:
//!   SRV      kind, samples, tags
//!   UAV      kind, globally coherent, has counter, rasterizer ordered, tags
//!   CBuffer  size, tags
//!   Sampler  comparison, tags
//! ```

use dxtab_table::{Table, model};

use super::{Contents, Properties, Range, Resource};
use crate::enums::{ComponentType, ResourceClass, ResourceKind};

/// The keys in a record's list of tags.
mod tag {
    pub const COMPONENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_KIND: u32 = 2;
    pub const WIDE_ATOMICS: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}

/// An operand of a record.
#[derive(Clone, Debug)]
pub(crate) enum Field {
    /// An `i32`.
    Number(u32),
    /// An `i1`.
    Flag(bool),
    Text(Vec<u8>),
    /// Stands for the resource's variable. Only its type says how many components an element has.
    Symbol {
        components: u8,
    },
    /// A list, which is written as `null` if it is empty.
    List(Vec<Field>),
}

impl Field {
    fn number(&self) -> Option<u32> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Flag(flag) => Some(flag.into()),
            _ => None,
        }
    }
}

pub(crate) fn write(resource: &Resource) -> Vec<Field> {
    let Resource { range, properties, .. } = *resource;
    let (components, samples) = match properties.contents {
        Contents::Typed { count, samples, .. } => (count, samples),
        _ => (1, 0),
    };
    let mut fields = vec![
        Field::Number(resource.id),
        Field::Symbol { components },
        Field::Text(resource.name.clone()),
        Field::Number(range.space),
        Field::Number(range.stated_first()),
        Field::Number(range.count.unwrap_or(u32::MAX)),
    ];
    let kind = Field::Number(properties.kind as u32);
    match range.class {
        ResourceClass::SRV => fields.extend([kind, Field::Number(samples.into())]),
        ResourceClass::UAV => fields.extend([
            kind,
            Field::Flag(properties.globally_coherent),
            Field::Flag(properties.has_counter),
            Field::Flag(properties.rasterizer_ordered),
        ]),
        ResourceClass::CBuffer => fields.push(Field::Number(properties.facts().size)),
        ResourceClass::Sampler => fields.push(Field::Number(properties.comparison.into())),
    }
    fields.push(Field::List(tags(resource)));
    fields
}

fn tags(resource: &Resource) -> Vec<Field> {
    let properties = resource.properties;
    let is_srv = properties.class == ResourceClass::SRV;
    let contents_tag = match properties.contents {
        Contents::Typed { component, .. } => Some([tag::COMPONENT_TYPE, component as u32]),
        Contents::Structured { stride, .. } => Some([tag::STRIDE, stride]),
        Contents::Feedback { kind } => Some([tag::FEEDBACK_KIND, kind]),
        // The validator wants a component type of a tbuffer and of an acceleration structure too.
        // These are the ones that DXC gives.
        Contents::Constants { .. } if is_srv => {
            Some([tag::COMPONENT_TYPE, ComponentType::U32 as u32])
        }
        Contents::Nothing if is_srv => Some([tag::COMPONENT_TYPE, ComponentType::I32 as u32]),
        Contents::Bytes | Contents::Constants { .. } | Contents::Nothing => None,
    };
    let mut tags = Vec::new();
    if let Some([key, value]) = contents_tag {
        tags.extend([Field::Number(key), Field::Number(value)]);
    }
    if resource.has_wide_atomics {
        tags.extend([Field::Number(tag::WIDE_ATOMICS), Field::Number(1)]);
    }
    if properties.reorder_coherent {
        tags.extend([Field::Number(tag::REORDER_COHERENT), Field::Flag(true)]);
    }
    tags
}

/// `None` if the fields are not a record of this class.
pub(crate) fn read(table: &Table, class: ResourceClass, fields: &[Field]) -> Option<Resource> {
    let [id, symbol, Field::Text(name), space, first, count, class_fields @ .., Field::List(tags)] =
        fields
    else {
        return None;
    };
    let components = match *symbol {
        Field::Symbol { components } => components,
        _ => 1,
    };
    let class_fields: Vec<u32> = class_fields.iter().map(Field::number).collect::<Option<_>>()?;
    let mut properties = match (class, &class_fields[..]) {
        (ResourceClass::SRV, &[kind, samples]) => {
            let samples = samples.try_into().ok()?;
            let contents = read_contents(table, kind, tags, components, samples)?;
            Properties::new(class, ResourceKind::from_number(kind)?, contents)
        }
        (ResourceClass::UAV, &[kind, globally_coherent, has_counter, rasterizer_ordered]) => {
            let contents = read_contents(table, kind, tags, components, 0)?;
            Properties {
                globally_coherent: globally_coherent != 0,
                has_counter: has_counter != 0,
                rasterizer_ordered: rasterizer_ordered != 0,
                ..Properties::new(class, ResourceKind::from_number(kind)?, contents)
            }
        }
        (ResourceClass::CBuffer, &[size]) => {
            Properties::new(class, ResourceKind::CBuffer, Contents::Constants { size })
        }
        (ResourceClass::Sampler, &[comparison]) => Properties {
            comparison: comparison == 1,
            ..Properties::new(class, ResourceKind::Sampler, Contents::Nothing)
        },
        _ => return None,
    };
    properties.reorder_coherent = tag_value(tags, tag::REORDER_COHERENT) == Some(1);
    // Encoding and decoding the properties checks that the class can have this kind.
    if Properties::from_words(table, properties.words())?.class != class {
        return None;
    }
    Some(Resource {
        name: name.clone(),
        id: id.number()?,
        range: Range::new(class, space.number()?, first.number()?, count.number()?)?,
        properties,
        has_wide_atomics: tag_value(tags, tag::WIDE_ATOMICS) == Some(1),
        handle_type: None,
    })
}

fn read_contents(
    table: &Table,
    kind: u32,
    tags: &[Field],
    components: u8,
    samples: u8,
) -> Option<Contents> {
    Some(match table.resource_kind(kind.try_into().ok()?)?.contents {
        model::Contents::Typed => {
            let component = ComponentType::from_number(tag_value(tags, tag::COMPONENT_TYPE)?)?;
            Contents::typed(component, components, samples)
        }
        model::Contents::Bytes => Contents::Bytes,
        model::Contents::Structured => {
            Contents::Structured { stride: tag_value(tags, tag::STRIDE)?, alignment: 1 }
        }
        // A tbuffer's record does not have its size.
        model::Contents::Constants => Contents::Constants { size: 0 },
        model::Contents::Feedback => {
            Contents::Feedback { kind: tag_value(tags, tag::FEEDBACK_KIND)? }
        }
        model::Contents::Nothing => Contents::Nothing,
    })
}

fn tag_value(tags: &[Field], key: u32) -> Option<u32> {
    let (pairs, _) = tags.as_chunks();
    let [_, value] = pairs.iter().find(|[tag, _]| tag.number() == Some(key))?;
    value.number()
}

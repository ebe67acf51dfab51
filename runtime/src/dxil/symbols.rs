//! The type that stands for each resource, in its record and as a library's variable.
//!
//! The validator counts the components of a texture's element in it, and reflection finds a
//! buffer's variables through it.

use dxtab_table::model::Scalar;

use super::module::{Type, TypeId};
use super::output::Output;
use crate::reflection::{DataType, Reflection, StructId};
use crate::resource::{Contents, Properties, Resource};

/// The type of one of the resources in a range.
pub(super) fn element_type(
    output: &mut Output,
    resource: &Resource,
    reflection: &Reflection,
) -> TypeId {
    if let Some(&id) = reflection.resources.get(&resource.range.start()) {
        return reflected_struct(output, id, reflection);
    }
    let (name, contents) = default_contents(output, resource.properties);
    output.named_struct(&name, vec![contents])
}

/// `element`, or an array of it if the resource is one. An unbounded array has no elements.
pub(super) fn whole_type(output: &mut Output, resource: &Resource, element: TypeId) -> TypeId {
    match resource.range.count {
        Some(1) => element,
        count => output.module.intern_type(Type::Array { len: count.unwrap_or(0).into(), element }),
    }
}

fn reflected_struct(output: &mut Output, id: StructId, reflection: &Reflection) -> TypeId {
    if let Some(&known) = output.reflected_structs.get(&id) {
        return known;
    }
    let data = &reflection.structs[id];
    let fields = data.fields.iter().map(|field| data_type(output, field, reflection)).collect();
    let ty = output.new_struct(&data.name, fields);
    output.reflected_structs.insert(id, ty);
    ty
}

fn data_type(output: &mut Output, ty: &DataType, reflection: &Reflection) -> TypeId {
    let ty = match *ty {
        DataType::Int(bits) => Type::Int(bits),
        DataType::Half => Type::Half,
        DataType::Float => Type::Float,
        DataType::Double => Type::Double,
        DataType::Vector(ref element, len) => {
            Type::Vector { len, element: data_type(output, element, reflection) }
        }
        DataType::Array(ref element, len) => {
            Type::Array { len, element: data_type(output, element, reflection) }
        }
        DataType::Struct(id) => return reflected_struct(output, id, reflection),
    };
    output.module.intern_type(ty)
}

/// A name and a type for what a resource holds, where only its properties are known.
fn default_contents(output: &mut Output, properties: Properties) -> (String, TypeId) {
    let module = &mut output.module;
    let kind = properties.kind.name();
    match properties.contents {
        Contents::Typed { component, count, .. } => {
            let scalar = Contents::scalar(component);
            let element = module.intern_type(match scalar {
                Scalar::Int(bits) => Type::Int(bits.into()),
                Scalar::F16 => Type::Half,
                Scalar::Float(_) => Type::Float,
            });
            if count <= 1 {
                return (format!("{kind}.{scalar}"), element);
            }
            let vector = module.intern_type(Type::Vector { len: count.into(), element });
            (format!("{kind}.v{count}{scalar}"), vector)
        }
        Contents::Structured { stride: bytes, .. } | Contents::Constants { size: bytes } => {
            let unit = if bytes.is_multiple_of(4) { 4 } else { 2 };
            let element = module.intern_type(Type::Int(unit * 8));
            let len = bytes.div_ceil(unit).into();
            (format!("{kind}.{bytes}"), module.intern_type(Type::Array { len, element }))
        }
        Contents::Bytes | Contents::Feedback { .. } | Contents::Nothing => {
            (kind.into(), module.intern_type(Type::Int(32)))
        }
    }
}

//! Reads and writes `!dx.resources`, which lists a module's resources by class.

use super::catalog::{Catalog, Entry, Source};
use crate::ir::{Md, MdData, Module, Type, Value, escape};
use crate::pass::Context;
use crate::pass::table_types::ir_scalar;
use crate::resource::record::{self, Field};
use crate::resource::{CLASSES, Contents, Resource, Resources, nodes};

/// Enters the resources that the input lists. In a shader they stay, used or not.
pub(super) fn read(module: &Module<'_>, cx: &mut Context<'_>, catalog: &mut Catalog) {
    for record in nodes::all(module) {
        let Some(resource) = record.resource(cx.table) else {
            cx.report.add(record.invalid());
            continue;
        };
        catalog.add(Entry {
            name: resource.name,
            id: resource.id,
            has_wide_atomics: resource.has_wide_atomics,
            ..Entry::new(Source::Record, Some(resource.range), resource.properties)
        });
    }
}

pub(super) fn write(module: &mut Module<'_>, resources: &Resources) {
    if resources.all().is_empty() {
        module.metadata.named.shift_remove(nodes::LIST);
        return;
    }
    let lists = CLASSES.map(|class| {
        let mut records = Vec::new();
        for resource in resources.of_class(class) {
            records.push(write_field(module, resource, &Field::List(record::write(resource))));
        }
        list_or_null(module, records)
    });
    let lists = module.metadata.tuple(lists.into());
    module.metadata.named.insert(nodes::LIST.into(), vec![lists]);
}

fn write_field(module: &mut Module<'_>, resource: &Resource, field: &Field) -> Md {
    let data = match field {
        Field::Number(number) => MdData::Value(module.i32(*number)),
        Field::Flag(flag) => MdData::Value(module.bool(*flag)),
        Field::Text(text) => MdData::String(escape(text).into()),
        Field::Symbol { .. } => MdData::Value(symbol(module, resource)),
        Field::List(fields) => {
            let items = fields.iter().map(|field| write_field(module, resource, field)).collect();
            return list_or_null(module, items);
        }
    };
    module.metadata.add(data)
}

/// A pointer says nothing of what it points at, so an element that is a vector stands for itself.
fn symbol(module: &mut Module<'_>, resource: &Resource) -> Value {
    let ty = match resource.properties.contents {
        Contents::Typed { component, count: count @ 2.., .. } => {
            let scalar = ir_scalar(&mut module.types, Contents::scalar(component));
            module.types.vector(scalar, count.into())
        }
        _ => Type::PTR,
    };
    module.undef(ty)
}

fn list_or_null(module: &mut Module<'_>, items: Vec<Md>) -> Md {
    if items.is_empty() { module.metadata.add(MdData::Null) } else { module.metadata.tuple(items) }
}

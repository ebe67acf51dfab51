//! Reads and writes `!dx.resources`, which lists a module's resources by class.

use dxtab_table::Diagnostic;

use super::catalog::{Catalog, Entry, Source};
use crate::ir::{Md, MdData, Module, Type, TypeData, Value, escape, unescape};
use crate::pass::table_types::ir_scalar;
use crate::pass::{Context, shape};
use crate::resource::record::{self, Field};
use crate::resource::{CLASSES, Contents, Resource, Resources};

const NAME: &str = "dx.resources";
/// The most components in an element of a typed buffer or a texture.
const MAX_COMPONENTS: u64 = 4;

/// Enters the resources that the input lists. They stay, whether they are used or not.
pub(super) fn read(module: &Module<'_>, cx: &mut Context<'_>, catalog: &mut Catalog) {
    let Some(&lists) = module.metadata.list(NAME).first() else {
        return;
    };
    for (class, &list) in CLASSES.into_iter().zip(module.metadata.items(lists)) {
        for (position, &node) in module.metadata.items(list).iter().enumerate() {
            let fields = module.metadata.items(node).iter().map(|&item| read_field(module, item));
            let Some(resource) = record::read(cx.table, class, &fields.collect::<Vec<_>>()) else {
                let class = class.name();
                let message = format!("{class} record {position} of `!{NAME}` is not valid");
                cx.report.add(Diagnostic::error(message));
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
}

fn read_field(module: &Module<'_>, item: Md) -> Field {
    match &module.metadata[item] {
        MdData::String(text) => Field::Text(unescape(text).into_owned()),
        &MdData::Value(value) => match module.as_u64(value) {
            Some(number) => Field::Number(number as u32),
            None => Field::Symbol { components: components_of_symbol(module, value) },
        },
        // Only numbers are read from a list, so a node that holds itself does no harm.
        _ => {
            let number = |&item: &Md| module.as_u64(module.metadata.as_value(item)?);
            let numbers = module.metadata.items(item).iter().map_while(number);
            Field::List(numbers.map(|number| Field::Number(number as u32)).collect())
        }
    }
}

/// A symbol is a variable, or an undefined value. Its type is that of the element, perhaps as the
/// first field of a struct, and perhaps in an array.
fn components_of_symbol(module: &Module<'_>, symbol: Value) -> u8 {
    let ty = match (module.as_global(symbol), symbol.as_const()) {
        (Some(variable), _) => module[variable].ty,
        (None, Some(constant)) => module.constants.ty(constant),
        (None, None) => return 1,
    };
    let mut element = shape::innermost(&module.types, ty);
    if let TypeData::Struct { .. } = module.types[element] {
        element = module.types.member(element, 0).unwrap_or(element);
    }
    let count = match module.types.vector_len(element) {
        Some(len) => len.into(),
        None => module.types.leaf_count(element),
    };
    count.clamp(1, MAX_COMPONENTS) as u8
}

pub(super) fn write(module: &mut Module<'_>, resources: &Resources) {
    if resources.all().is_empty() {
        return;
    }
    let lists = CLASSES.map(|class| {
        let records = resources
            .of_class(class)
            .iter()
            .map(|resource| write_field(module, resource, &Field::List(record::write(resource))));
        let records = records.collect();
        list_or_null(module, records)
    });
    let lists = module.metadata.tuple(lists.into());
    module.metadata.named.insert(NAME.into(), vec![lists]);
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

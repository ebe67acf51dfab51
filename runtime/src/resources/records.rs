//! Writes `!dx.resources`, which says what each range id stands for, in the form that DXIL has.

use crate::Diagnostic;
use crate::enums::ResourceClass;
use crate::ir::{Md, MdData, Module, Type, Value};
use crate::pass::Context;
use crate::resource::{Contents, Properties, Resource, tag};

pub(super) fn write(module: &mut Module<'_>, cx: &mut Context<'_>) {
    if cx.resources.is_empty() {
        return;
    }
    if !module.metadata.list("dx.resources").is_empty() {
        let error =
            Diagnostic::error("the module binds resources, but already has `!dx.resources`");
        return cx
            .report
            .add(error.help("their range ids would clash; link modules before lowering them"));
    }
    let classes =
        [ResourceClass::SRV, ResourceClass::UAV, ResourceClass::CBuffer, ResourceClass::Sampler];
    let lists = classes.map(|class| {
        let resources = cx.resources.iter().filter(|resource| resource.class == class);
        let records = resources.map(|resource| record(module, resource)).collect();
        list_or_null(module, records)
    });
    let node = module.metadata.tuple(lists.into());
    module.metadata.named.insert("dx.resources".into(), vec![node]);
}

fn record(module: &mut Module<'_>, resource: &Resource) -> Md {
    let (id, symbol) = (module.i32(resource.id), module.undef(Type::PTR));
    let mut items = nodes(module, [id, symbol]);
    items.push(module.metadata.add(MdData::String(resource.name.clone().into())));
    items.extend(numbers(
        module,
        &[resource.space, resource.register, resource.count.unwrap_or(u32::MAX)],
    ));
    match (resource.contents, resource.class) {
        (Contents::Constants { size }, _) => items.extend(numbers(module, &[size])),
        (_, ResourceClass::UAV) => {
            let is_coherent = false;
            let flags = [is_coherent, resource.has_counter, resource.rasterizer_ordered]
                .map(|flag| module.bool(flag));
            items.extend(numbers(module, &[Properties::of(resource).kind.number()]));
            items.extend(nodes(module, flags));
        }
        _ => {
            let sample_count = 0;
            items.extend(numbers(module, &[Properties::of(resource).kind.number(), sample_count]));
        }
    }
    let tags = match resource.contents {
        Contents::Typed { component, .. } => {
            numbers(module, &[tag::COMPONENT_TYPE, component as u32])
        }
        Contents::Structured { stride, .. } => numbers(module, &[tag::STRIDE, stride]),
        Contents::Raw | Contents::Constants { .. } => Vec::new(),
    };
    items.push(list_or_null(module, tags));
    module.metadata.tuple(items)
}

fn nodes(module: &mut Module<'_>, values: impl IntoIterator<Item = Value>) -> Vec<Md> {
    values.into_iter().map(|value| module.metadata.add(MdData::Value(value))).collect()
}

fn numbers(module: &mut Module<'_>, numbers: &[u32]) -> Vec<Md> {
    let values: Vec<Value> = numbers.iter().map(|&number| module.i32(number)).collect();
    nodes(module, values)
}

fn list_or_null(module: &mut Module<'_>, items: Vec<Md>) -> Md {
    if items.is_empty() { module.metadata.add(MdData::Null) } else { module.metadata.tuple(items) }
}

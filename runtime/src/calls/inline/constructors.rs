//! Has each entry point call the functions in `llvm.global_ctors`, since no loader will.

use crate::entry::is_entry_point;
use crate::ir::{ConstData, Global, Module, Value};
use crate::pass::{Context, edit};

pub(super) fn call_from_entry_points<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let Some(list) = module.find_global("llvm.global_ctors") else { return };
    let entry_points: Vec<Global> =
        module.functions().filter(|&function| is_entry_point(module, function)).collect();
    if entry_points.is_empty() {
        return;
    }

    let constructors = constructors_by_priority(module, list);
    module.remove_global(list);
    for entry_point in entry_points {
        edit(module, cx, entry_point, |b| {
            // In a function with debug information, a call needs a location.
            let located = b.body.insts().find(|&inst| b.body[inst].origin.location.is_some());
            if let Some(inst) = located {
                b.origin = b.body[inst].origin;
            }
            for &(_, constructor) in &constructors {
                b.call(constructor, &[]);
            }
        });
    }
}

fn constructors_by_priority(module: &Module<'_>, list: Global) -> Vec<(u64, Global)> {
    let Some(initializer) = module[list].initializer() else { return Vec::new() };
    let mut constructors = Vec::new();
    for &item in members(module, initializer) {
        if let [priority, function, ..] = *members(module, item)
            && let Some(priority) = module.as_u64(priority)
            && let Some(function) = module.as_global(function)
            && module[function].is_function()
            && let (_, []) = module.types.signature(module[function].ty)
        {
            constructors.push((priority, function));
        }
    }
    constructors.sort_by_key(|&(priority, _)| priority);
    constructors
}

fn members<'m>(module: &'m Module<'_>, constant: Value) -> &'m [Value] {
    module.const_data(constant).map_or(&[], ConstData::parts)
}

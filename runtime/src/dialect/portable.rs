//! Drops what only LLVM 23 can read, wherever that changes no meaning. LLVM 22 can then read the
//! lowered module, unless it still has vectors in memory.

use cranelift_entity::SecondaryMap;

use crate::ir::{
    Attribute, AttributeValue, CastOp, ConstData, Flags, Module, Op, Type, TypeData, Value,
};
use crate::pass::Context;

/// Drops the attributes and flags that are new in LLVM 23. They only promise something to an
/// optimizer, so the code is right without them.
pub(super) fn drop_new_promises(module: &mut Module<'_>) {
    for function in module.functions().collect::<Vec<_>>() {
        let attributes = &module.attributes[module[function].attrs.function];
        if attributes.iter().any(is_new_promise) {
            let mut kept = attributes.to_vec();
            kept.retain(|attribute| !is_new_promise(attribute));
            module[function].attrs.function = module.attributes.list(&kept);
        }
    }
    module.edit_bodies(|_, body| {
        let is_conversion = |op| matches!(op, Op::Cast(CastOp::UiToFp | CastOp::SiToFp));
        for inst in body.find_all(is_conversion) {
            body[inst].flags -= Flags::FAST;
        }
    });
}

fn is_new_promise(attribute: &Attribute<'_>) -> bool {
    let AttributeValue::Arguments(arguments) = &attribute.value else { return false };
    attribute.name == "memory" && arguments.contains("target_mem:")
}

/// Drops `ve` from the data layout of a lowered module, if no size or offset depends on it.
///
/// ```llvm
/// target datalayout = "e-m:e-ve-p:32:32"
/// ```
///
/// becomes
///
/// ```llvm
/// target datalayout = "e-m:e-p:32:32"
/// ```
pub(crate) fn shorten_layout<'a>(module: &mut Module<'a>, _: &mut Context<'a>) {
    let Some(layout) = &module.data_layout else { return };
    let kept: Vec<&str> = layout.split('-').filter(|&part| part != "ve").collect();
    let shortened = kept.join("-");
    if shortened != *layout && !has_vectors_in_memory(module) {
        module.data_layout = Some(shortened.into());
    }
}

fn has_vectors_in_memory(module: &Module<'_>) -> bool {
    let mut has_vector = SecondaryMap::<Type, bool>::new();
    for ty in module.types.all() {
        let data = &module.types[ty];
        has_vector[ty] =
            matches!(data, TypeData::Vector { .. }) || data.parts().any(|part| has_vector[part]);
    }

    let mut in_memory: Vec<Type> = module.variables().map(|variable| module[variable].ty).collect();
    for function in module.functions() {
        for &attrs in &module[function].attrs.params {
            for attribute in &module.attributes[attrs] {
                if let AttributeValue::Type(pointee) = attribute.value {
                    in_memory.push(pointee);
                }
            }
        }
    }
    for (_, body) in module.bodies() {
        for (inst, data) in body.unordered() {
            match data.op {
                Op::Alloca { ty, .. } | Op::Gep(ty) => in_memory.push(ty),
                Op::Load(_) | Op::AtomicRmw(..) => in_memory.push(data.ty),
                Op::Store(_) => in_memory.push(module.type_of(body, body.operand(inst, 0))),
                _ => {}
            }
            for operand in body.operands(inst) {
                add_indexed_types(module, operand, &mut in_memory);
            }
        }
    }
    for init in module.variables().filter_map(|variable| module[variable].initializer()) {
        add_indexed_types(module, init, &mut in_memory);
    }
    in_memory.into_iter().any(|ty| has_vector[ty])
}

/// Adds the element types of the `getelementptr`s in a constant.
fn add_indexed_types(module: &Module<'_>, value: Value, types: &mut Vec<Type>) {
    let Some(data) = module.const_data(value) else { return };
    if let ConstData::Expr { op: Op::Gep(element), .. } = *data {
        types.push(element);
    }
    for &part in data.parts() {
        add_indexed_types(module, part, types);
    }
}

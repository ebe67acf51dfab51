//! Drops what only LLVM 23 can read, wherever that changes no meaning. LLVM 22 then reads the
//! lowered module, unless it still has vectors in memory.

use crate::ir::{
    Attribute, AttributeValue, CastOp, ConstData, Flags, Module, Op, Type, TypeData, Value,
};
use crate::pass::Context;

/// Drops the promises that are new in LLVM 23. Code is always right without a promise.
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
        let is_flagged = |op, flags: Flags| {
            matches!(op, Op::Cast(CastOp::UiToFp | CastOp::SiToFp))
                && flags & Flags::FAST != Flags::NONE
        };
        let flagged = body.unordered().filter(|(_, data)| is_flagged(data.op, data.flags));
        for inst in flagged.map(|(inst, _)| inst).collect::<Vec<_>>() {
            body[inst].flags = body[inst].flags.without(Flags::FAST);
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
    let mut has_vector = vec![false; module.types.all().len()];
    let index = |ty: Type| ty.as_u32() as usize;
    for ty in module.types.all() {
        let data = &module.types[ty];
        has_vector[index(ty)] = matches!(data, TypeData::Vector { .. })
            || data.parts().any(|part| has_vector[index(part)]);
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
            in_memory.extend(body.operands(inst).flat_map(|it| indexed_types(module, it)));
        }
    }
    for init in module.variables().filter_map(|variable| module[variable].initializer()) {
        in_memory.extend(indexed_types(module, init));
    }
    in_memory.into_iter().any(|ty| has_vector[index(ty)])
}

/// The element types of the `getelementptr`s in a constant.
fn indexed_types(module: &Module<'_>, value: Value) -> Vec<Type> {
    let Some(data) = module.const_data(value) else { return Vec::new() };
    let mut types: Vec<Type> =
        data.parts().iter().flat_map(|&part| indexed_types(module, part)).collect();
    if let ConstData::Expr { op: Op::Gep(element), .. } = *data {
        types.push(element);
    }
    types
}

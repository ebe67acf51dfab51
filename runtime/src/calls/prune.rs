//! Removes the functions and variables that nothing can reach.
//!
//! Clang leaves the bodies of inlined helpers behind, and they may do what cannot be lowered, such
//! as taking a handle as a parameter.

use cranelift_entity::SecondaryMap;

use crate::ir::{Const, ConstData, Global, Linkage, Module, Value};
use crate::pass::Context;
use crate::pass::shape;

pub(crate) fn is_entry_point(module: &Module<'_>, function: Global) -> bool {
    module.has_attribute(function, "hlsl.shader")
}

/// Whether a global stays although nothing in the module uses it.
pub(super) fn is_root(module: &Module<'_>, cx: &Context<'_>, global: Global) -> bool {
    use Linkage::{AvailableExternally, LinkOnce, LinkOnceOdr};
    let data = &module[global];
    let is_optional = matches!(data.linkage, LinkOnce | LinkOnceOdr | AvailableExternally);
    let is_exported = !data.is_local() && !data.is_hidden() && !is_optional;
    if data.is_function() {
        is_entry_point(module, global)
            || data.is_declaration()
            || is_exported && cx.settings.keep_exports
    } else {
        // A handle is not stored in the output, so there is nothing for others to read.
        let leaves = || shape::leaves(&module.types, data.ty).into_iter();
        is_exported
            && !data.is_declaration()
            && !leaves().all(|leaf| shape::is_handle(&module.types, leaf))
    }
}

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let (mut pending, optional): (Vec<Global>, Vec<Global>) =
        module.globals().partition(|&global| is_root(module, cx, global));
    if optional.is_empty() {
        return;
    }
    let mut is_reached = SecondaryMap::<Global, bool>::new();
    let mut is_seen = SecondaryMap::<Const, bool>::new();
    let mut values: Vec<Value> = Vec::new();
    while let Some(global) = pending.pop() {
        if std::mem::replace(&mut is_reached[global], true) {
            continue;
        }
        values.extend(module[global].initializer());
        if let Some(body) = module.body(global) {
            for inst in body.insts().filter(|&inst| !body[inst].op.is_debug()) {
                pending.extend(body[inst].op.callee());
                values.extend(body.operands(inst).filter(|value| value.is_const()));
            }
        }
        while let Some(constant) = values.pop().and_then(Value::as_const) {
            if !std::mem::replace(&mut is_seen[constant], true) {
                match module.constants.data(constant) {
                    ConstData::Global(used) => pending.push(*used),
                    data => values.extend(data.parts()),
                }
            }
        }
    }
    let unreached: Vec<Global> =
        optional.into_iter().filter(|&global| !is_reached[global]).collect();
    if !unreached.is_empty() {
        unreached.into_iter().for_each(|global| module.remove_global(global));
        drop_debug_records_of_removed(module);
    }
}

fn drop_debug_records_of_removed(module: &mut Module<'_>) {
    if module.metadata.list("llvm.dbg.cu").is_empty() {
        return;
    }
    let mut is_gone = SecondaryMap::<Const, bool>::new();
    for constant in module.constants.all() {
        is_gone[constant] = match module.constants.data(constant) {
            ConstData::Global(global) => !module[*global].is_live(),
            data => {
                data.parts().iter().filter_map(|part| part.as_const()).any(|part| is_gone[part])
            }
        };
    }
    module.edit_bodies(|_, body| {
        let names_removed = |&inst: &_| {
            body.operands(inst).filter_map(Value::as_const).any(|constant| is_gone[constant])
        };
        for record in body.insts().filter(names_removed).collect::<Vec<_>>() {
            body.remove(record);
        }
    });
}

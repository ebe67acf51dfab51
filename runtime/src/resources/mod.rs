//! Lowers resources: bindings, handles, and every access to a buffer or cbuffer.
//!
//! Afterwards no `target("dx.*")` value and no resource intrinsic is left, and the context lists
//! the module's resources. A handle is made last, since its properties and its register depend
//! on how the whole module uses it; until then the call that binds it stands in for it.

mod accesses;
mod atomics;
mod bindings;
mod cbuffers;
mod globals;
mod handle_type;
mod handles;
mod merges;
mod packing;
mod raw;
mod records;
mod registers;
mod sunk;
mod typed;

use self::bindings::Bindings;
use self::cbuffers::Members;
use crate::Diagnostic;
use crate::ir::{Global, Module};
use crate::pass::Context;
use crate::pass::{each_body, shape};
use dxtab_table::model::Native;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    if !module.types.all().any(|ty| shape::is_handle(&module.types, ty))
        && intrinsics(module, cx).is_empty()
    {
        return;
    }
    let holders = globals::localize(module, cx);
    let mut bindings = Bindings::new(cx.struct_type(module, "dx.types.Handle"));
    each_body(module, cx, |b| bindings.collect(b));
    let slots = holders.forward(module, cx, &mut bindings);
    let members = Members::take(module, &slots);
    each_body(module, cx, |b| {
        merges::run(b, &mut bindings);
        accesses::run(b, &mut bindings, &members);
    });
    registers::assign(module, cx, &mut bindings);
    handles::create(module, cx, &bindings);

    cx.resources = bindings.into_resources();
    if cx.settings.keep_exports {
        records::write(module, cx);
    }
    if !cx.report.has_errors() {
        refuse_handle_parameters(module, cx);
    }
    if !cx.report.has_errors() {
        intrinsics(module, cx).into_iter().for_each(|function| module.remove_global(function));
    }
}

/// Finds those that no access has complained of, since nothing uses them.
fn refuse_handle_parameters(module: &Module<'_>, cx: &mut Context<'_>) {
    for (function, _) in module.bodies() {
        let mut parts = module.types[module[function].ty].parts();
        if parts.any(|ty| shape::contains(&module.types, ty, shape::is_handle)) {
            let name = module[function].name();
            let error =
                Diagnostic::error(format!("`{name}` is exported, but takes or gives a handle"));
            cx.report.at_global(module, function, error.help(accesses::UNTRACEABLE));
        }
    }
}

/// The declarations of the intrinsics that take or give a handle or its index.
fn intrinsics(module: &Module<'_>, cx: &Context<'_>) -> Vec<Global> {
    let is_ours = |&function: &Global| {
        cx.native(function).is_some_and(|native| {
            let mut parts = module.types[module[function].ty].parts();
            native == Native::NonUniformIndex || parts.any(|ty| shape::is_handle(&module.types, ty))
        })
    };
    module.functions().filter(is_ours).collect()
}

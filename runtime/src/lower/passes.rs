//! The passes, in order. The head of each one's module says what holds after it.

use crate::calls::{builtins, check_ops, entry_points, inline, library_calls, prune, stages};
use crate::ir::{Body, Module};
use crate::memory::{flatten, orderings, statics, tidy, trace, wide_fields};
use crate::pass::{Context, Stop, dead_code};
use crate::resources::{accesses, bindings, rules};
use crate::values::{common, declarations, fold, freeze, leftovers, legalize, scalarize, simplify};
use crate::{dialect, flow, handles};

pub(super) const PASSES: &[Pass] = &[
    // Bring the input into one form, and find out what it is.
    on_module("dialect", dialect::run),
    on_module("entry-points", entry_points::run),
    on_module("stages", stages::run),
    on_module("library-handles", handles::library::run),
    on_module("prune", prune::run),
    // Remove calls, until each handle and pointer stays within one function.
    on_module("builtins", builtins::run),
    on_module("library-calls", library_calls::run),
    on_module("inline", inline::run),
    on_module("fold-branches", flow::constants::run),
    // Turn local memory into values, and each pointer into an object and an offset.
    on_module("tidy", tidy::run),
    on_module("trace-pointers", trace::run),
    on_module("promote-statics", statics::run),
    on_module("fold-promoted-branches", flow::constants::run),
    // Turn the use of resources into ops.
    on_module("check-ops", check_ops::run),
    on_module("orderings", orderings::run),
    on_module("access-rules", rules::run),
    on_module("bindings", bindings::run),
    on_module("accesses", accesses::run),
    // Lay out the memory that is left as arrays of scalars.
    on_module("prune-variables", prune::run),
    on_module("split-wide-fields", wide_fields::run),
    on_module("flatten", flatten::run),
    // Bring values and control flow into the forms that DXIL has.
    on_function("scalarize", |module, body, cx, caches| {
        scalarize::run(module, body, cx, &mut caches.scalarize)
    }),
    on_function("freeze", |module, body, _, _| {
        freeze::run(module, body);
        Ok(())
    }),
    on_function("simplify", |module, body, cx, _| {
        simplify::run(module, body, cx);
        Ok(())
    }),
    on_function("fold", |module, body, cx, caches| {
        fold::run(module, body, cx, &mut caches.fold);
        Ok(())
    }),
    on_function("legalize", |module, body, cx, _| legalize::run(module, body, cx)),
    on_function("shape-flow", |module, body, cx, _| {
        flow::shapes::run(module, body, cx);
        Ok(())
    }),
    on_function("join-blocks", |_, body, _, _| {
        flow::chains::run(body);
        Ok(())
    }),
    on_function("dead-code", |module, body, cx, _| {
        dead_code::run(module, body, cx);
        Ok(())
    }),
    // Give the resources that are still used their registers, and clean up.
    on_module("handles", handles::run),
    on_function("common-subexpressions", |module, body, cx, _| {
        common::run(module, body, cx);
        Ok(())
    }),
    on_module("prune-unused", prune::run),
    on_function("leftovers", |module, body, cx, _| {
        leftovers::check(module, body, cx);
        Ok(())
    }),
    on_module("declarations", declarations::run),
    on_module("data-layout", dialect::portable::shorten_layout),
];

/// The names of the passes, in the order in which they run. Passes come and go between releases.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

pub(super) struct Pass {
    pub name: &'static str,
    pub work: Work,
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    Module(ModulePass),
    /// Neighbouring passes of this kind all run on one function before the next function is taken,
    /// so that it stays in the processor's cache.
    Function(FunctionPass),
}

type ModulePass = for<'a> fn(&mut Module<'a>, &mut Context<'a>);
type FunctionPass =
    for<'a> fn(&mut Module<'a>, &mut Body, &mut Context<'a>, &mut Caches) -> Result<(), Stop>;

/// What the passes on functions work out once for a module.
#[derive(Default)]
pub(super) struct Caches {
    scalarize: scalarize::Cache,
    fold: fold::Cache,
}

const fn on_module(name: &'static str, run: ModulePass) -> Pass {
    Pass { name, work: Work::Module(run) }
}

const fn on_function(name: &'static str, run: FunctionPass) -> Pass {
    Pass { name, work: Work::Function(run) }
}

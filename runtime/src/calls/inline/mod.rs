//! Inlines the calls that handles and pointers go through, or for DXIL output every call.
//!
//! Afterwards a function that touches a handle is not called from within the module, and one that
//! takes or gives a pointer is called only if it is recursive. Outside a library, the entry points
//! run the module's constructors.

mod graph;
mod splice;

use rustc_hash::FxHashSet;

use self::graph::CallGraph;
use crate::calls::prune;
use crate::ir::{ConstData, Global, Module};
use crate::pass::Context;
use crate::pass::{Refusal, edit};
use crate::{Stage, limits};

/// The passes that follow need room too.
const MOST_GROWTH: u64 = limits::GROWTH as u64 / 2;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    if cx.target.stage != Stage::Library {
        call_constructors(module, cx);
    }
    let Some(graph) = CallGraph::new(module, cx) else { return };

    // A function whose calls are all inlined goes away, so only the others are expanded.
    let addressed =
        module.constants.all().filter_map(|constant| match module.constants.data(constant) {
            ConstData::Global(global) => Some(*global),
            _ => None,
        });
    let roots = module.functions().filter(|&function| prune::is_root(module, cx, function));
    let mut pending: Vec<Global> = roots.chain(addressed).collect();
    let (mut done, mut growth) = (FxHashSet::default(), 0_u64);
    while let Some(function) = pending.pop() {
        if !done.insert(function) {
            continue;
        }
        edit(module, cx, function, |b| {
            let mut calls: Vec<_> = b.body.calls().collect();
            let inlined = calls
                .iter()
                .filter_map(|&(call, callee)| Some((call, graph.inlined_size(callee)?)));
            let mut totals = inlined.map(|(call, size)| {
                growth = growth.saturating_add(size);
                (call, growth)
            });
            if let Some((call, _)) = totals.find(|&(_, total)| total > MOST_GROWTH) {
                let refusal =
                    Refusal::new(format!("inlining would add over {MOST_GROWTH} instructions"));
                pending.clear();
                return b.refuse(
                    call,
                    refusal.help("call the largest helpers from fewer places, or in a loop"),
                );
            }
            // From last to first, so that splitting a block moves each instruction once.
            while let Some((call, callee)) = calls.pop() {
                match graph.inlined_size(callee) {
                    Some(_) => splice::inline(b, call, callee, &mut calls),
                    None if b.module[callee].is_declaration() => {}
                    None => pending.push(callee),
                }
            }
        });
    }
    prune::run(module, cx);
}

/// Has each entry point call `llvm.global_ctors`, which nothing else would.
fn call_constructors<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let Some(list) = module.find_global("llvm.global_ctors") else { return };
    let entries: Vec<_> =
        module.functions().filter(|&function| prune::is_entry_point(module, function)).collect();
    if entries.is_empty() {
        return;
    }
    let parts = |value| module.const_data(value).map_or(&[][..], ConstData::parts);
    let items = module[list].initializer().map_or(&[][..], parts).iter();
    let items = items.filter_map(|&item| match *parts(item) {
        [priority, function, ..] => Some((module.as_u64(priority)?, module.as_global(function)?)),
        _ => None,
    });
    let is_callable = |function: Global| {
        module[function].is_function() && module.types.signature(module[function].ty).1.is_empty()
    };
    let mut constructors: Vec<_> = items.filter(|&(_, function)| is_callable(function)).collect();
    constructors.sort_by_key(|&(priority, _)| priority);
    module.remove_global(list);
    for entry in entries {
        edit(module, cx, entry, |b| {
            let located = b
                .body
                .insts()
                .map(|inst| b.body[inst].origin)
                .find(|origin| origin.location.is_some());
            b.origin = located.unwrap_or_default();
            for &(_, constructor) in &constructors {
                b.call(constructor, &[]);
            }
        });
    }
}

//! Decides which functions are inlined.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::calls::graph::CallGraph;
use crate::ir::{Body, Global, Module};
use crate::pass::{Context, shape};

pub(super) struct Plan {
    inlined_sizes: SecondaryMap<Global, Option<u64>>,
}

impl Plan {
    /// Also reports the recursive functions that would have to be inlined.
    pub fn new(module: &Module<'_>, cx: &mut Context<'_>, graph: &CallGraph) -> Self {
        let uses_handles = functions_that_use_handles(module, graph);
        let traversal = graph.traverse(module.bodies().map(|(function, _)| function));

        let mut recursive = EntitySet::new();
        for edge in traversal.back_edges {
            recursive.insert(edge.callee);
            if uses_handles.contains(edge.callee) {
                let reason = "a function that uses a resource must be inlined";
                edge.report_recursion(module, &mut cx.report, reason);
            }
        }

        let mut inlined_sizes = SecondaryMap::<Global, Option<u64>>::new();
        for function in traversal.postorder {
            let Some(body) = module.body(function) else { continue };
            let is_possible =
                !recursive.contains(function) && !module.types.is_variadic(module[function].ty);
            let is_wanted = cx.settings.inline_all
                || uses_handles.contains(function)
                || passes_addresses(module, function);
            if is_possible && is_wanted {
                let mut size = body.size() as u64;
                for edge in graph.calls(function) {
                    size = size.saturating_add(inlined_sizes[edge.callee].unwrap_or(0));
                }
                inlined_sizes[function] = Some(size);
            }
        }
        Self { inlined_sizes }
    }

    /// The size of a function with all that is inlined into it, or `None` if it is not inlined.
    pub fn inlined_size(&self, function: Global) -> Option<u64> {
        self.inlined_sizes[function]
    }
}

/// The functions that have a handle in them, or call one that does.
fn functions_that_use_handles(module: &Module<'_>, graph: &CallGraph) -> EntitySet<Global> {
    let mut worklist = Vec::new();
    for (function, body) in module.bodies() {
        if has_handles(module, body) {
            worklist.push(function);
        }
    }
    let mut found = EntitySet::new();
    while let Some(function) = worklist.pop() {
        if found.insert(function) {
            worklist.extend(graph.callers(function));
        }
    }
    found
}

fn has_handles(module: &Module<'_>, body: &Body) -> bool {
    let types = &module.types;
    let signature = types[module[body.function].ty].parts();
    let results = body.insts().map(|inst| body[inst].ty);
    signature.chain(results).any(|ty| shape::is_handle(types, ty))
}

/// Whether a function takes or returns a pointer or a handle, perhaps inside a struct.
fn passes_addresses(module: &Module<'_>, function: Global) -> bool {
    let types = &module.types;
    let mut signature = types[module[function].ty].parts();
    signature.any(|ty| shape::contains(types, ty, shape::is_address))
}

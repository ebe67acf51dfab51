//! Decides which functions are inlined, from the calls between the defined ones.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::ir::{Body, Global, Inst, Module};
use crate::pass::Context;
use crate::pass::{Refusal, edit, shape};

#[derive(Default)]
struct Node {
    /// Each call of a defined function, with the index of its node.
    calls: Vec<(Inst, usize)>,
    callers: Vec<usize>,
    /// Whether calling it cannot be lowered.
    must_inline: bool,
    /// Its instructions with those that are inlined into it; `None` if it stays a function.
    inlined_size: Option<u64>,
}

pub(super) struct CallGraph(IndexMap<Global, Node, FxBuildHasher>);

impl CallGraph {
    /// `None` if no function calls another. Reports the recursion that prevents lowering.
    pub fn new<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) -> Option<Self> {
        let mut nodes: IndexMap<_, _, _> =
            module.bodies().map(|(function, _)| (function, Node::default())).collect();
        for (caller, (_, body)) in module.bodies().enumerate() {
            for (call, callee) in
                body.calls().filter(|&(_, callee)| !module[callee].is_declaration())
            {
                let callee = nodes.get_index_of(&callee)?;
                nodes[caller].calls.push((call, callee));
                nodes[callee].callers.push(caller);
            }
        }
        if nodes.values().all(|node| node.calls.is_empty()) {
            return None;
        }

        let bodies = module.bodies().enumerate();
        let mut pending: Vec<usize> = bodies
            .filter(|(_, (_, body))| touches_handles(module, body))
            .map(|(index, _)| index)
            .collect();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut nodes[index].must_inline, true) {
                pending.extend(&nodes[index].callers);
            }
        }
        let mut graph = Self(nodes);
        graph.measure(module, cx);
        Some(graph)
    }

    pub fn inlined_size(&self, function: Global) -> Option<u64> {
        self.0.get(&function)?.inlined_size
    }

    fn function(&self, index: usize) -> Global {
        *self.0.get_index(index).expect("the index is a node's").0
    }

    /// Visits callees before callers. A function that is called while it is open is recursive.
    fn measure<'a>(&mut self, module: &mut Module<'a>, cx: &mut Context<'a>) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Recursive,
            Closed,
        }
        let mut states = vec![State::New; self.0.len()];
        let mut stack = Vec::new();
        for root in 0..self.0.len() {
            if states[root] == State::New {
                states[root] = State::Open;
                stack.push((root, 0));
            }
            while let Some((index, next)) = stack.pop() {
                let Some(&(call, callee)) = self.0[index].calls.get(next) else {
                    if std::mem::replace(&mut states[index], State::Closed) == State::Open {
                        self.0[index].inlined_size = self.size_if_inlined(module, cx, index);
                    }
                    continue;
                };
                stack.push((index, next + 1));
                match states[callee] {
                    State::New => {
                        states[callee] = State::Open;
                        stack.push((callee, 0));
                    }
                    State::Open => {
                        states[callee] = State::Recursive;
                        if self.0[callee].must_inline {
                            refuse_recursion(
                                module,
                                cx,
                                (self.function(index), call),
                                self.function(callee),
                            );
                        }
                    }
                    State::Recursive | State::Closed => {}
                }
            }
        }
    }

    fn size_if_inlined(&self, module: &Module<'_>, cx: &Context<'_>, index: usize) -> Option<u64> {
        let (function, node, types) = (self.function(index), &self.0[index], &module.types);
        let ty = module[function].ty;
        let passes_addresses =
            types[ty].parts().any(|part| shape::contains(types, part, shape::is_address));
        let is_wanted = cx.settings.inline_all || node.must_inline || passes_addresses;
        if types.is_variadic(ty) || !is_wanted {
            return None;
        }
        let callees = node.calls.iter().filter_map(|&(_, callee)| self.0[callee].inlined_size);
        Some(callees.fold(module.body(function)?.size() as u64, u64::saturating_add))
    }
}

fn touches_handles(module: &Module<'_>, body: &Body) -> bool {
    let types = &module.types;
    let signature = types[module[body.function].ty].parts();
    signature.chain(body.insts().map(|inst| body[inst].ty)).any(|ty| shape::is_handle(types, ty))
}

fn refuse_recursion<'a>(
    module: &mut Module<'a>,
    cx: &mut Context<'a>,
    (caller, call): (Global, Inst),
    callee: Global,
) {
    let refusal = Refusal::new(format!("this call of `{}` is recursive", module[callee].name()));
    let refusal = refusal
        .help("a function that uses a resource must be inlined; turn the recursion into a loop");
    edit(module, cx, caller, |b| b.refuse(call, refusal));
}

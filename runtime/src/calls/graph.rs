//! The calls between the functions that a module defines.

use cranelift_entity::SecondaryMap;
use dxtab_table::Diagnostic;

use crate::ir::{Global, Inst, Module};
use crate::pass::Report;

/// A direct call of a function that has a body.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub caller: Global,
    pub call: Inst,
    pub callee: Global,
}

pub(super) struct CallGraph {
    calls: SecondaryMap<Global, Vec<Edge>>,
    callers: SecondaryMap<Global, Vec<Global>>,
}

/// The result of a depth-first search.
#[derive(Default)]
pub(super) struct Traversal {
    /// The functions that were reached, callees before their callers as far as cycles allow.
    pub postorder: Vec<Global>,
    /// Calls that close a cycle, at most one for each callee. Every cycle has such a callee.
    pub back_edges: Vec<Edge>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unvisited,
    OnStack,
    /// It is finished, or has been found to be recursive.
    Done,
}

impl CallGraph {
    pub fn new(module: &Module<'_>) -> Self {
        let mut graph = Self { calls: SecondaryMap::new(), callers: SecondaryMap::new() };
        for (caller, body) in module.bodies() {
            for (call, callee) in body.calls() {
                if !module[callee].is_declaration() {
                    graph.calls[caller].push(Edge { caller, call, callee });
                    graph.callers[callee].push(caller);
                }
            }
        }
        graph
    }

    pub fn has_calls(&self) -> bool {
        self.calls.values().any(|calls| !calls.is_empty())
    }

    pub fn calls(&self, caller: Global) -> &[Edge] {
        &self.calls[caller]
    }

    pub fn callers(&self, callee: Global) -> &[Global] {
        &self.callers[callee]
    }

    /// Searches depth first from each root in turn.
    pub fn traverse(&self, roots: impl IntoIterator<Item = Global>) -> Traversal {
        let mut traversal = Traversal::default();
        let mut states = SecondaryMap::<Global, State>::new();
        let mut stack = Vec::new();
        for root in roots {
            if states[root] == State::Unvisited {
                states[root] = State::OnStack;
                stack.push((root, self.calls(root).iter()));
            }
            while let Some((function, calls)) = stack.last_mut() {
                let Some(&edge) = calls.next() else {
                    states[*function] = State::Done;
                    traversal.postorder.push(*function);
                    stack.pop();
                    continue;
                };
                match states[edge.callee] {
                    State::Unvisited => {
                        states[edge.callee] = State::OnStack;
                        stack.push((edge.callee, self.calls(edge.callee).iter()));
                    }
                    State::OnStack => {
                        states[edge.callee] = State::Done;
                        traversal.back_edges.push(edge);
                    }
                    State::Done => {}
                }
            }
        }
        traversal
    }
}

impl Edge {
    /// Reports this call as recursive. `reason` says why that cannot be lowered.
    pub fn report_recursion(self, module: &Module<'_>, report: &mut Report<'_>, reason: &str) {
        let name = module[self.callee].name();
        let error = Diagnostic::error(format!("this call of `{name}` is recursive"))
            .help(format!("{reason}; turn the recursion into a loop"));
        let body = module.body(self.caller).expect("a caller has a body");
        report.at_inst(module, body, self.call, error);
    }
}

/// Reports the recursive calls of a lowered module. LLVM's IR can hold them, and DXIL cannot.
pub(crate) fn check_recursion(module: &Module<'_>, report: &mut Report<'_>) {
    let functions = module.bodies().map(|(function, _)| function);
    for edge in CallGraph::new(module).traverse(functions).back_edges {
        edge.report_recursion(module, report, "every function of a DXIL shader must be inlined");
    }
}

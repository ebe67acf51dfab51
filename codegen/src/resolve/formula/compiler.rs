//! The state of compiling one formula: the nodes so far, their places, and the names in scope.

use dxtab_table::model::{EnumId, Node, NodeId, Rule};
use syn::Path;
use syn::spanned::Spanned;

use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::resolve::scope::Scope;
use crate::syntax::Word;
use crate::syntax::tokens::Places;

/// The deepest nesting of expressions and `let`s.
const MAX_DEPTH: usize = 64;

pub(super) struct Compiler<'c> {
    pub cx: &'c Context<'c>,
    pub scope: &'c Scope<'c>,
    pub rule: &'c Rule,
    /// The operands, then the names that are bound around the current place.
    pub locals: Vec<String>,
    /// The enums whose values may be named bare here: those of the op being called.
    pub enums: Vec<EnumId>,
    pub nodes: Vec<Node>,
    /// Where each node is written.
    pub spans: Vec<Span>,
    text: &'c Word,
    places: Places,
    depth: usize,
}

impl<'c> Compiler<'c> {
    pub fn new(cx: &'c Context<'c>, scope: &'c Scope<'c>, rule: &'c Rule, text: &'c Word) -> Self {
        Self {
            cx,
            scope,
            rule,
            locals: rule.params.iter().map(|param| param.name.to_string()).collect(),
            enums: Vec::new(),
            nodes: Vec::new(),
            spans: Vec::new(),
            text,
            places: Places::new(text),
            depth: 0,
        }
    }

    pub fn span(&self, syntax: &impl Spanned) -> Span {
        self.cx.within(self.text, self.places.of(syntax.span()))
    }

    pub fn path_span(&self, path: &Path) -> Span {
        let first = &path.segments[0];
        let last = &path.segments[path.segments.len() - 1];
        let bytes = self.places.between(first.ident.span(), last.ident.span());
        self.cx.within(self.text, bytes)
    }

    pub fn span_of(&self, node: NodeId) -> Span {
        self.spans[usize::from(node)]
    }

    /// The span from the node `first` to the newest. Asking syn for that of a whole tree is slow.
    pub fn through_last(&self, first: NodeId) -> Span {
        Span { end: self.spans[self.spans.len() - 1].end, ..self.span_of(first) }
    }

    pub fn error(&self, syntax: &impl Spanned, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span(syntax), message)
    }

    pub fn push(&mut self, node: Node, span: Span) -> NodeId {
        self.nodes.push(node);
        self.spans.push(span);
        (self.nodes.len() - 1) as NodeId
    }

    /// Runs `inner` one level deeper, unless that is too deep.
    pub fn nested<T>(
        &mut self,
        at: &impl Spanned,
        inner: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.depth == MAX_DEPTH {
            return Err(self
                .error(at, format!("the formula nests more than {MAX_DEPTH} deep"))
                .help("move a part into a rule of its own"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }
}

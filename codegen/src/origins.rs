//! Where the parts of checked tables are written, so that later checks can point at them.

use dxtab_table::model::{Formula, NodeId, Tolerance};
use dxtab_table::source::Source;
use dxtab_table::{Label, Version};

pub use crate::diagnostic::Span;

/// Where a formula is written.
#[derive(Clone, Debug, Default)]
pub struct FormulaOrigin {
    pub whole: Span,
    pub nodes: Vec<Span>,
}

impl FormulaOrigin {
    /// The place of a node, or else of the whole formula.
    pub fn at(&self, node: Option<NodeId>) -> Span {
        node.and_then(|node| self.nodes.get(usize::from(node))).copied().unwrap_or(self.whole)
    }
}

/// Where a rule is written. For an op's `from`, every place is the intrinsic's name.
#[derive(Clone, Debug, Default)]
pub struct RuleOrigin {
    pub signature: Span,
    pub lower: FormulaOrigin,
    pub domain: FormulaOrigin,
}

/// A formula that has no operands.
#[derive(Clone, Debug)]
pub struct ClosedFormula {
    pub formula: Formula,
    pub origin: FormulaOrigin,
}

/// One of an entry's `examples`: `call == expected`.
#[derive(Clone, Debug)]
pub struct Example {
    pub call: ClosedFormula,
    pub expected: ClosedFormula,
    /// The last version that has the entry.
    pub version: Version,
    /// Whether the entry's floats may be inexact.
    pub approximate: bool,
    pub tolerance: Option<Tolerance>,
}

/// The lists of ops, rules and meanings are in the order of those of the table.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    /// The offset at which the spans of each file start, its name and its text.
    pub files: Vec<(usize, String, String)>,
    /// The signature of each op.
    pub ops: Vec<Span>,
    pub rules: Vec<RuleOrigin>,
    pub op_meanings: Vec<FormulaOrigin>,
    pub intrinsic_meanings: Vec<FormulaOrigin>,
    /// The lowering that the meaning is for, and the meaning.
    pub builtin_meanings: Vec<(RuleOrigin, FormulaOrigin)>,
    /// Each builtin that has an entry, with the place of its name.
    pub builtins: Vec<(String, Span)>,
    pub examples: Vec<Example>,
    /// The names that a `let` of some formula binds and nothing uses.
    pub unused_lets: Vec<(String, Span)>,
    /// The formula that was given to [`Loader::formula`](crate::Loader::formula).
    pub formula: Option<ClosedFormula>,
}

impl Origins {
    /// The number of the file that holds `span`, in the order of loading.
    pub fn file_of(&self, span: Span) -> usize {
        self.files.partition_point(|(base, ..)| *base <= span.start) - 1
    }

    pub fn file_named(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|(_, known, _)| known == name)
    }

    pub fn label(&self, span: Span, message: &str) -> Label {
        let (base, name, text) = &self.files[self.file_of(span)];
        Source::new(name, text).label(span.start - base..span.end - base, message)
    }
}

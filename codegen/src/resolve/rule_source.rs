//! Where the parts of a rule are written, for the messages of the checks that come later.

use crate::diagnostic::Span;

#[derive(Default)]
pub(crate) struct RuleSource {
    /// The intrinsic's name, or the signature where one name has several forms.
    pub span: Span,
    /// The span of each node of the formula.
    pub nodes: Vec<Span>,
    /// The span of each node of the domain.
    pub domain: Vec<Span>,
}

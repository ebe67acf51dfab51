//! Parses a formula with syn, resolves its names, and flattens it into nodes.
//!
//! Over the operands `(x, y)`, the formula `FMax(x, y) * 2.0` becomes:
//!
//! ```text
//! 0: Local(0)    1: Local(1)    2: Op(FMax, [0, 1])    3: Float(2.0)    4: Binary(Mul, 2, 3)
//! ```
//!
//! Types come later, when the formula is expanded for each overload.

mod call;
mod compiler;
mod expression;
mod names;
mod pattern;

use dxtab_table::model::{Formula, Rule};
use syn::Block;

use self::compiler::Compiler;
use super::scope::Scope;
use crate::diagnostic::{Checked, Context, Span};
use crate::syntax::{Word, tokens};

pub(crate) struct Compiled {
    pub formula: Formula,
    /// Where each node is written.
    pub spans: Vec<Span>,
}

/// Compiles a formula over the operands and variables of `rule`.
pub(crate) fn compile(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    rule: &Rule,
    text: &Word,
) -> Checked<Compiled> {
    let statements = tokens::parse(cx, text, "formula", Block::parse_within)?;
    let mut compiler = Compiler::new(cx, scope, rule, text);
    compiler.block(&statements, text.span)?;
    let formula = Formula { text: text.trim().to_owned().into(), nodes: compiler.nodes.into() };
    Ok(Compiled { formula, spans: compiler.spans })
}

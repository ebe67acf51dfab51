//! `examples`, and other formulas that have no operands.

use std::ops::Range;

use dxtab_table::model::Rule;

use super::formula;
use crate::diagnostic::{Checked, Context};
use crate::origins::{ClosedFormula, Example, Origins};
use crate::resolve::scope::Scope;
use crate::syntax::Word;

pub(crate) fn closed_formula(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    text: &Word,
) -> Checked<ClosedFormula> {
    let (formula, origin) = formula(cx, scope, &Rule::default(), text)?;
    Ok(ClosedFormula { formula, origin })
}

/// `owner` gives the examples their version and tolerance.
pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &Scope<'_>,
    owner: &Rule,
    examples: &[Word],
    origins: &mut Origins,
) {
    for text in examples {
        let example = example(cx, scope, owner, text);
        if let Some(example) = cx.ok(example) {
            origins.examples.push(example);
        }
    }
}

fn example(cx: &Context<'_>, scope: &Scope<'_>, owner: &Rule, text: &Word) -> Checked<Example> {
    let Some(equals) = text.rfind("==") else {
        return Err(text
            .error("an example is a call, `==` and its result")
            .help("for example \"ctpop(7u32) == 3\""));
    };
    let side = |range: Range<usize>| {
        let side = &text[range.clone()];
        let start = range.end - side.trim_start().len();
        let value = side.trim().to_owned();
        let span = cx.within(text, start..start + value.len());
        closed_formula(cx, scope, &Word { value, span })
    };
    Ok(Example {
        call: side(0..equals)?,
        expected: side(equals + 2..text.len())?,
        version: scope.table.last_of(owner.versions),
        approximate: owner.approximate,
        tolerance: owner.tolerance,
    })
}

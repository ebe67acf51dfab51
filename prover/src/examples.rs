//! Runs an entry's `examples`.

use dxtab_codegen::origins::{Example, Origins};
use dxtab_table::eval::{Denormals, Value, scalars_of};
use dxtab_table::expand::Calls;
use dxtab_table::{Diagnostic, Table};

use crate::comparison::Closeness;
use crate::evaluate::{Evaluation, Evaluator};

/// The meaning must allow the stated result, and the lowering must give it, whatever is left
/// open. It is enough if the call has one of the two.
pub(crate) fn check(table: &Table, origins: &Origins, example: &Example) -> Result<(), Diagnostic> {
    let by_meaning = Evaluator {
        table,
        origins,
        version: example.version,
        calls: Calls::Meaning,
        denormals: Denormals::Preserve,
    };
    let by_lowering = Evaluator { calls: Calls::Lowering, ..by_meaning };
    let meant = by_meaning.evaluate(&example.call, None);
    let lowered = by_lowering.evaluate(&example.call, None);
    let ty = match (&lowered, &meant) {
        (Ok(evaluation), _) | (_, Ok(evaluation)) => &evaluation.ty,
        (Err(error), Err(_)) => return Err(error.clone()),
    };
    let expected = by_meaning.evaluate(&example.expected, Some(ty))?;
    let wrong = |message: String| {
        Err(Diagnostic::error(message).label(origins.label(example.expected.origin.whole, "")))
    };
    if expected.ty != *ty {
        return wrong(format!("the call yields `{ty}`, and this is `{}`", expected.ty));
    }
    let closeness = Closeness::of(example.approximate, example.tolerance);
    let is_expected = |actual: &Vec<Value>| matches(&expected, actual, closeness);
    let call = &example.call.formula.text;
    let stated = expected.text();
    if let Ok(meant) = &meant
        && !meant.outcomes.iter().any(is_expected)
    {
        return wrong(format!("`{call}` means {}, not {stated}", meant.text()));
    }
    if let Ok(lowered) = &lowered
        && !lowered.outcomes.iter().all(is_expected)
    {
        return wrong(format!("`{call}` gives {}, not {stated}", lowered.text()));
    }
    Ok(())
}

fn matches(expected: &Evaluation, actual: &[Value], closeness: Closeness) -> bool {
    let types = scalars_of(&expected.ty).unwrap_or_default();
    expected.outcomes.iter().any(|expected| {
        (0..types.len()).all(|index| closeness.allows(expected[index], actual[index], types[index]))
    })
}

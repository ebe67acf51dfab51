//! `dxtab check`: runs each lowering beside its meaning, and each example. It needs no solver.

use dxtab_codegen::origins::{FormulaOrigin, Origins, Span};
use dxtab_table::eval::{Denormals, Program};
use dxtab_table::expand::{self, Call, Calls};
use dxtab_table::model::Rule;
use dxtab_table::{Diagnostic, Table};

use crate::case::{self, Coverage};
use crate::claim::{Claim, Obstacle, claims, diagnostic_at};
use crate::{examples, inputs, lints, parallel, show};

/// The number of seeded inputs for each case.
const INPUTS: usize = 96;

/// The errors and warnings about the entries of the files from number `first_file` on, in the
/// order of the files.
pub fn check(table: &Table, origins: &Origins, first_file: usize) -> Vec<Diagnostic> {
    let is_wanted = |span: Span| origins.file_of(span) >= first_file;
    let mut diagnostics = Vec::new();
    for ((_, meaning), origin) in table.meanings.ops.iter().zip(&origins.op_meanings) {
        if is_wanted(origin.whole)
            && let Err(error) = check_types(table, origins, meaning, origin)
        {
            diagnostics.push(error);
        }
    }
    for (meaning, origin) in table.meanings.intrinsics.iter().zip(&origins.intrinsic_meanings) {
        // The others are expanded beside their rules.
        if is_wanted(origin.whole)
            && table.rules_named(&meaning.intrinsic).is_empty()
            && let Err(error) = check_types(table, origins, meaning, origin)
        {
            diagnostics.push(error);
        }
    }
    for example in &origins.examples {
        if is_wanted(example.call.origin.whole)
            && let Err(error) = examples::check(table, origins, example)
        {
            diagnostics.push(error);
        }
    }
    for (op, &span) in table.ops.iter().zip(&origins.ops) {
        if is_wanted(span) {
            diagnostics.extend(lints::of_op(origins, op, span));
        }
    }
    for (name, span) in origins.builtins.iter().filter(|(_, span)| is_wanted(*span)) {
        if let Some(builtin) = table.builtin(name) {
            diagnostics.extend(lints::of_builtin(origins, builtin, *span));
        }
    }
    for (name, span) in origins.unused_lets.iter().filter(|(_, span)| is_wanted(*span)) {
        diagnostics.push(lints::unused_let(origins, name, *span));
    }
    let mut claims = claims(table, origins);
    claims.retain(|claim| is_wanted(claim.origin.signature));
    parallel::for_each(&claims, None, check_claim, |found| diagnostics.extend(found));

    let place = |diagnostic: &Diagnostic| {
        let label = diagnostic.labels.first()?;
        Some((origins.file_named(&label.file), label.line, label.column))
    };
    diagnostics.sort_by_key(place);
    diagnostics.dedup_by(|a, b| a.labels == b.labels && a.message == b.message);
    diagnostics
}

fn check_claim(claim: &Claim<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = lints::of_claim(claim);
    if let Err(error) = test(claim) {
        diagnostics.push(error);
    }
    diagnostics
}

/// Expands a meaning for each of its overloads.
fn check_types(
    table: &Table,
    origins: &Origins,
    meaning: &Rule,
    origin: &FormulaOrigin,
) -> Result<(), Diagnostic> {
    let Some(formula) = meaning.formula() else { return Ok(()) };
    for binding in case::bindings(meaning, Coverage::Sample) {
        let Some((args, result)) = case::types(table, meaning, &binding) else { continue };
        let locate = |node, error| {
            let mut note = format!("in the meaning of `{}`", meaning.intrinsic);
            let choices = show::binding(meaning, &binding);
            if !choices.is_empty() {
                note += &format!(" with {}", choices.join(", "));
            }
            diagnostic_at(origins, origin.at(node), error).note(note)
        };
        let version = table.newest_version();
        let call = Call { args: &args, result: &result, version };
        let expansion =
            expand::expand_formula(table, meaning, formula, &binding, call, Calls::Meaning)
                .map_err(|error| locate(error.node, error.error))?;
        Program::of_meaning(table, &expansion, &args, Denormals::Preserve)
            .map_err(|error| locate(None, error))?;
    }
    Ok(())
}

/// Runs a sample of the claim's cases on a sample of inputs.
pub fn test(claim: &Claim<'_>) -> Result<(), Diagnostic> {
    if !claim.has_meaning() {
        return Ok(());
    }
    let mut bindings = case::bindings(&claim.rule, Coverage::Sample);
    // A difference is easiest to read at the usual width.
    bindings.sort_by_key(|binding| binding.types.map(|ty| ty.map(|ty| ty.bits().abs_diff(32))));
    for binding in bindings {
        for case in case::cases(claim.table, &claim.rule, &binding, Coverage::Sample) {
            let comparisons = match claim.comparisons(&case) {
                Ok(comparisons) => comparisons,
                Err(Obstacle::NoMeaning(_)) => continue,
                Err(Obstacle::Error(error)) => return Err(error),
            };
            for comparison in comparisons.iter().filter(|comparison| !comparison.is_identical()) {
                let inputs = inputs::sample(comparison.inputs(), comparison.programs(), INPUTS);
                if let Some(found) = comparison.find_counterexample(inputs) {
                    return Err(claim.refutation(&case, &found));
                }
            }
        }
    }
    Ok(())
}

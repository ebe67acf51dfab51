//! `means`, `examples` and `[intrinsic.*]`: what ops, intrinsics and builtins compute.
//!
//! Only names are resolved here. `dxtab check` expands the meanings and runs them.

mod builtins;
mod examples;
mod intrinsics;
mod ops;

use dxtab_table::model::{Body, Formula, Primitive, Rule, Tolerance};

pub(crate) use self::examples::closed_formula;
use super::formula::compile;
use super::op::OpSource;
use super::rule_source::RuleSource;
use super::scope::Scope;
use crate::diagnostic::{Checked, Context};
use crate::origins::{FormulaOrigin, Origins};
use crate::syntax::{File, Located, ToleranceEntry, Word};

/// This adds the primitives to the scope. So it must run after every lowering is compiled, since
/// those may not call them.
pub(super) fn define<'a>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'a>,
    files: &'a [File],
    ops: &[OpSource<'_>],
    rules: &[RuleSource],
) -> Origins {
    scope.intrinsics.extend(Primitive::ALL.iter().map(|primitive| primitive.name()));
    for file in files {
        scope.intrinsics.extend(file.intrinsics.iter().map(|(name, _)| name.as_str()));
    }
    let mut origins = Origins::default();
    for (base, name, text) in cx.files() {
        origins.files.push((base, name.to_owned(), text.to_owned()));
    }
    ops::define(cx, scope, ops, &mut origins);
    intrinsics::define(cx, scope, files, rules, &mut origins);
    builtins::define(cx, scope, files, &mut origins);
    origins.unused_lets = cx.unused_lets.take();
    origins
}

/// Compiles a formula over the operands of `rule`.
fn formula(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    rule: &Rule,
    text: &Word,
) -> Checked<(Formula, FormulaOrigin)> {
    let compiled = compile(cx, scope, rule, text)?;
    let origin = FormulaOrigin { whole: text.span, nodes: compiled.spans };
    Ok((compiled.formula, origin))
}

/// The rule with the signature of `rule`, and with `means` as its body.
fn definition(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    rule: &Rule,
    means: &Word,
) -> Checked<(Rule, FormulaOrigin)> {
    let (formula, origin) = formula(cx, scope, rule, means)?;
    let definition = Rule {
        doc: "".into(),
        body: Body::Formula(formula),
        domain: None,
        approximate: false,
        tolerance: None,
        ..rule.clone()
    };
    Ok((definition, origin))
}

fn tolerance(entry: Option<&Located<ToleranceEntry>>) -> Checked<Option<Tolerance>> {
    let Some(entry) = entry else { return Ok(None) };
    let part = |number: &Option<Located<f64>>| match number {
        None => Ok(0.0),
        Some(number) if number.is_finite() && number.value >= 0.0 => Ok(number.value),
        Some(number) => Err(number.error("a tolerance is finite, and not negative")),
    };
    Ok(Some(Tolerance { absolute: part(&entry.absolute)?, ulps: part(&entry.ulps)? }))
}

/// The tolerance of a rule or a builtin, which only an `approximate` one may have.
fn tolerance_of_lowering(
    entry: Option<&Located<ToleranceEntry>>,
    approximate: bool,
) -> Checked<Option<Tolerance>> {
    match entry {
        Some(entry) if !approximate => Err(entry
            .error("only an approximate lowering has a tolerance")
            .help("add `approximate = true`")),
        _ => tolerance(entry),
    }
}

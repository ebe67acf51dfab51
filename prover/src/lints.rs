//! Warnings about entries that are well-formed, but can hardly be what their author meant.

use dxtab_codegen::origins::{Origins, Span};
use dxtab_table::Diagnostic;
use dxtab_table::eval::{Denormals, Program};
use dxtab_table::expand::Operand;
use dxtab_table::model::{Body, Builtin, Node, Op, Rule, Type};

use crate::case::{self, Case, Coverage};
use crate::claim::Claim;
use crate::comparison::is_inside;
use crate::inputs;

/// The number of seeded inputs that a domain is tried on.
const INPUTS: usize = 512;

fn warning(origins: &Origins, span: Span, message: String) -> Diagnostic {
    Diagnostic::warning(message).label(origins.label(span, ""))
}

pub(crate) fn of_op(origins: &Origins, op: &Op, span: Span) -> Option<Diagnostic> {
    if op.result != Type::Void || op.has_effect() || op.name.ends_with("Nop") {
        return None;
    }
    let message = format!("`{}` has no result and no effect, so every call is removed", op.name);
    let help = "say `memory = \"any\"`, or if it does nothing, end its name with `Nop`";
    Some(warning(origins, span, message).help(help))
}

pub(crate) fn of_claim(claim: &Claim<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let Body::Formula(formula) = &claim.rule.body else { return warnings };
    if !claim.is_builtin() {
        warnings = unused_operands(claim.origins, &[&claim.rule], claim.origin.lower.whole);
    }
    if formula.nodes.contains(&Node::Undef) {
        warnings.extend(undefined_result(claim));
    }
    if claim.rule.domain.is_some() {
        warnings.extend(empty_domain(claim));
    }
    warnings
}

pub(crate) fn of_builtin(origins: &Origins, builtin: &Builtin, span: Span) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for form in builtin.forms.iter() {
        let lowerings: Vec<_> = form.lowerings.iter().map(|(_, rule)| rule).collect();
        warnings.extend(unused_operands(origins, &lowerings, span));
    }
    warnings
}

pub(crate) fn unused_let(origins: &Origins, name: &str, span: Span) -> Diagnostic {
    warning(origins, span, format!("`{name}` is never used")).help("use it, or remove the `let`")
}

/// The operands that none of `lowerings` uses. Those have one signature.
fn unused_operands(origins: &Origins, lowerings: &[&Rule], span: Span) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let Some(first) = lowerings.first() else { return warnings };
    for (param, index) in first.params.iter().zip(0..) {
        let uses = |rule: &&Rule| {
            rule.formula().is_none_or(|formula| formula.nodes.contains(&Node::Local(index)))
        };
        // A constant operand is often a mere hint, such as whether zero is poison.
        if param.constant || lowerings.iter().any(uses) {
            continue;
        }
        let name = &param.name;
        let message = format!("the lowering of `{}` never uses `{name}`", first.intrinsic);
        let help = format!("if that is meant, start the formula with `let _ = {name};`");
        warnings.push(warning(origins, span, message).help(help));
    }
    warnings
}

fn sample_cases(claim: &Claim<'_>) -> impl Iterator<Item = Case> {
    let bindings = case::bindings(&claim.rule, Coverage::Sample).into_iter();
    bindings.flat_map(|binding| case::cases(claim.table, &claim.rule, &binding, Coverage::Sample))
}

fn undefined_result(claim: &Claim<'_>) -> Option<Diagnostic> {
    let mut cases = sample_cases(claim).peekable();
    cases.peek()?;
    if !cases.all(|case| matches!(case.lowering.result, Some(Operand::Undef(_)))) {
        return None;
    }
    let message = format!("the result of `{}` is always undefined", claim.name());
    Some(warning(claim.origins, claim.origin.lower.whole, message))
}

fn empty_domain(claim: &Claim<'_>) -> Option<Diagnostic> {
    let holds_somewhere = |domain: &Program| {
        inputs::sample(&domain.inputs, [domain], INPUTS).iter().any(|row| is_inside(domain, row))
    };
    let mut cases = sample_cases(claim).peekable();
    cases.peek()?;
    for case in cases {
        let domain = claim.domain(&case, Denormals::Preserve).ok()??;
        if holds_somewhere(&domain) {
            return None;
        }
    }
    let message = format!("the domain of `{}` is never true", claim.name());
    let note = "it holds for none of the inputs that were tried, so nothing tests the lowering";
    Some(warning(claim.origins, claim.origin.domain.whole, message).note(note))
}

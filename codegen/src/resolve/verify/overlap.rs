//! Refuses two forms of an intrinsic that match the same call. Forms have no priorities.

use dxtab_table::expand::{Arg, Binding};
use dxtab_table::model::{Body, Rule, ScalarSet, StaticValue, Type, joined};
use dxtab_table::{Table, Version};

use super::cases::sampled_overloads;
use crate::diagnostic::{Checked, Diagnostic, Span};

/// A call that two forms match.
struct Clash {
    operands: String,
    version: Version,
}

/// Whether some call matches both forms.
pub(crate) fn overlap(table: &Table, rule: &Rule, other: &Rule) -> bool {
    matches!(find_clash(table, rule, other, Span::default()), Ok(Some(_)))
}

pub(super) fn check(
    table: &Table,
    (rule, span): (&Rule, Span),
    (other, other_span): (&Rule, Span),
) -> Checked<()> {
    let Some(Clash { operands, version }) = find_clash(table, rule, other, span)? else {
        return Ok(());
    };
    let whose = |rule: &Rule| match rule.body {
        Body::Direct(op, _) => format!("`{}`", table[op].name),
        _ => "a rule".to_owned(),
    };
    let message = format!(
        "`{}` is lowered twice, by {} and by {}",
        rule.intrinsic,
        whose(rule),
        whose(other)
    );
    Err(Diagnostic::new(span, message)
        .also(other_span, "the other one")
        .note(format!("both match a call with {operands} in DXIL {version}"))
        .help("remove one, or keep them apart by their types or versions"))
}

fn find_clash(table: &Table, rule: &Rule, other: &Rule, span: Span) -> Checked<Option<Clash>> {
    let Some(version) = rule.versions.iter().find(|&version| other.versions.contains(version))
    else {
        return Ok(None);
    };
    if rule.sig.is_empty() || other.sig.is_empty() {
        return Ok(Some(Clash { operands: "any operands".into(), version }));
    }
    if rule.params.len() != other.params.len() {
        return Ok(None);
    }
    // A lane-wise form also matches vectors that its own overloads do not list, so try both ways.
    for (one, two) in [(rule, other), (other, rule)] {
        for binding in sampled_overloads(one, ScalarSet::ALL, span)? {
            if let Some(clash) = clash_at(table, one, binding, two) {
                return Ok(Some(clash));
            }
        }
    }
    Ok(None)
}

/// Whether `other` matches a call of `rule` with this binding.
fn clash_at(table: &Table, rule: &Rule, mut binding: Binding, other: &Rule) -> Option<Clash> {
    // A derived length is checked only after a form is chosen, so it keeps no forms apart.
    let longest = if rule.has_derived_lengths() { 4 } else { 1 };
    let operands = shared_resources(table, rule, other)?;
    (1..=longest).find_map(|lanes| {
        for (var, slot) in rule.lens.iter().zip(&mut binding.lens) {
            if var.derived.is_some() {
                *slot = Some(lanes);
            }
        }
        let args = binding.args(table, rule, &operands)?;
        let result = binding.result(table, rule)?;
        let types = Arg::types(&args);
        let other_binding = Binding::of(table, other, &types, Some(&result))?;
        let version = table.versions().find(|&version| {
            binding.is_overload_of(rule, version) && other_binding.is_overload_of(other, version)
        })?;
        let operands = format!("({})", joined(args.iter().map(|arg| table.spell(&arg.ty))));
        Some(Clash { operands, version })
    })
}

/// For each operand that both forms take as a resource, one that both take. `None` if there is an
/// operand without one.
fn shared_resources(table: &Table, rule: &Rule, other: &Rule) -> Option<Vec<StaticValue>> {
    let pairs = rule.params.iter().zip(other.params.iter());
    let shared = pairs.map(|(one, two)| match (one.ty, two.ty) {
        (Type::Resource(one, _), Type::Resource(two, _)) => {
            let mut members = table[one].members(table);
            members.find(|&member| table[two].contains(member)).map(StaticValue::Resource)
        }
        _ => Some(StaticValue::Unknown),
    });
    shared.collect()
}

//! The meanings of intrinsics, from a rule's `means` and from `[intrinsic.*]`.

use dxtab_table::model::{Rule, ScalarSet, Timeline, TypeSet, Versions};
use rustc_hash::FxHashMap;

use super::{definition, examples, tolerance_of_lowering};
use crate::diagnostic::{Checked, Context};
use crate::origins::{FormulaOrigin, Origins, RuleOrigin};
use crate::resolve::intrinsics;
use crate::resolve::names::Namespace;
use crate::resolve::rule;
use crate::resolve::rule_source::RuleSource;
use crate::resolve::scope::Scope;
use crate::syntax::{File, IntrinsicEntry, RuleEntry, Word};

pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &mut Scope<'_>,
    files: &[File],
    sources: &[RuleSource],
    origins: &mut Origins,
) {
    let mut entries = FxHashMap::default();
    for (name, forms) in files.iter().flat_map(|file| file.rules.iter()) {
        for entry in &forms.0 {
            entries.insert(rule::place(name, forms, entry), entry);
        }
    }
    let mut meanings = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let entry = entries.get(&source.span).copied();
        origins.rules.push(origin(source, entry));
        let Some(entry) = entry else { continue };
        let tolerance = tolerance_of_lowering(entry.tolerance.as_ref(), entry.approximate);
        scope.table.rules.to_mut()[index].tolerance = cx.ok(tolerance).flatten();
        let rule = &scope.table.rules[index];
        examples::define(cx, scope, rule, &entry.examples, origins);
        if let Some(means) = &entry.means {
            let meaning = of_rule(cx, scope, rule, means);
            if let Some(meaning) = cx.ok(meaning) {
                meanings.push(meaning);
            }
        }
    }
    generalise(&mut meanings);

    let mut names = Namespace::default();
    for (name, entry) in files.iter().flat_map(|file| file.intrinsics.iter()) {
        let meaning = names.claim(name.span, name).and_then(|()| of_entry(cx, scope, name, entry));
        if let Some(doc) = &entry.doc {
            let docs = scope.table.meanings.docs.to_mut();
            docs.push((name.to_text(), doc.clone().into()));
        }
        let Some(Some((meaning, origin))) = cx.ok(meaning) else { continue };
        examples::define(cx, scope, &meaning, &entry.examples, origins);
        meanings.push((meaning, origin));
    }
    scope.table.meanings.docs.to_mut().sort();
    // The sort is stable, so a rule's own meaning is found before that of its intrinsic.
    meanings.sort_by(|(a, _), (b, _)| a.intrinsic.cmp(&b.intrinsic));
    for (meaning, origin) in meanings {
        scope.table.meanings.intrinsics.to_mut().push(meaning);
        origins.intrinsic_meanings.push(origin);
    }
}

/// `entry` is `None` for an op's `from`.
fn origin(source: &RuleSource, entry: Option<&RuleEntry>) -> RuleOrigin {
    let place = |text: Option<&Word>| text.map_or(source.span, |text| text.span);
    RuleOrigin {
        signature: place(entry.and_then(|entry| entry.sig.as_ref())),
        lower: FormulaOrigin {
            whole: place(entry.and_then(|entry| entry.lower.as_ref())),
            nodes: source.nodes.clone(),
        },
        domain: FormulaOrigin {
            whole: place(entry.and_then(|entry| entry.domain.as_ref())),
            nodes: source.domain.clone(),
        },
    }
}

fn of_rule(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    rule: &Rule,
    means: &Word,
) -> Checked<(Rule, FormulaOrigin)> {
    if rule.formula().is_none() {
        let message = format!("this needs the rule for `{}` to have a `lower`", rule.intrinsic);
        return Err(means.error(message));
    }
    definition(cx, scope, rule, means)
}

/// `None` if the entry only describes its intrinsic.
fn of_entry(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &IntrinsicEntry,
) -> Checked<Option<(Rule, FormulaOrigin)>> {
    intrinsics::check_spelling(name)?;
    let lacks = |field: &str| name.error(format!("`{name}` needs a `{field}` too"));
    if entry.means.is_none() {
        if entry.sig.is_some() || !entry.overloads.is_empty() || !entry.examples.is_empty() {
            return Err(lacks("means"));
        }
        if scope.table.rules_named(name).is_empty() {
            let known = scope.table.rules.iter().map(|rule| &*rule.intrinsic);
            return Err(cx.unknown(name.span, "intrinsic", name, known));
        }
        return Ok(None);
    }
    let as_rule = RuleEntry {
        sig: Some(entry.sig.clone().ok_or_else(|| lacks("sig"))?),
        overloads: entry.overloads.clone(),
        lower: entry.means.clone(),
        ..RuleEntry::default()
    };
    let (meaning, source) = rule::resolve(cx, scope, name, name.span, &as_rule)?;
    Ok(Some((meaning, origin(&source, Some(&as_rule)).lower)))
}

/// What an intrinsic computes does not depend on the types that DXIL can lower it for. So a
/// meaning that is its intrinsic's only one holds in every version, and for every float or integer.
fn generalise(meanings: &mut [(Rule, FormulaOrigin)]) {
    for forms in meanings.chunk_by_mut(|(a, _), (b, _)| a.intrinsic == b.intrinsic) {
        let [(meaning, _)] = forms else { continue };
        meaning.versions = Versions::ALL;
        for var in meaning.vars.to_mut() {
            let mut types = ScalarSet::NONE;
            for kind in [ScalarSet::FLOAT, ScalarSet::ANY_INT] {
                if !var.ever().scalars.intersection(kind).is_empty() {
                    types = types.union(kind);
                }
            }
            var.types = Timeline::always(TypeSet::scalars(types));
        }
    }
}

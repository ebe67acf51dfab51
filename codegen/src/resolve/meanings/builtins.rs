//! The meanings of builtins.

use dxtab_table::model::{Builtin, BuiltinMeaning, Rule};
use dxtab_table::source_type::ElementSet;

use super::{definition, formula, tolerance_of_lowering};
use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::origins::{FormulaOrigin, Origins, RuleOrigin};
use crate::resolve::builtins::{elements, in_ir};
use crate::resolve::scope::Scope;
use crate::syntax::{BuiltinEntry, Entries, File, TextOr, Word};

type Meaning = (BuiltinMeaning, (RuleOrigin, FormulaOrigin));

pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &mut Scope<'_>,
    files: &[File],
    origins: &mut Origins,
) {
    for (name, entry) in files.iter().flat_map(|file| file.builtins.iter()) {
        let Some(builtin) = scope.table.builtin(name) else { continue };
        origins.builtins.push((name.value.clone(), name.span));
        let meanings = meanings(cx, scope, name, builtin, entry);
        for (meaning, origin) in cx.ok(meanings).unwrap_or_default() {
            scope.table.meanings.builtins.to_mut().push(meaning);
            origins.builtin_meanings.push(origin);
        }
    }
}

/// The formulas of a `lower` or a `means`, with their keys, narrowest first.
fn arms(formulas: Option<&TextOr<Entries<Word>>>) -> Checked<Vec<(ElementSet, &Word)>> {
    let mut arms = Vec::new();
    match formulas {
        None => {}
        Some(TextOr::Text(text)) => arms.push((ElementSet::ANY, text)),
        Some(TextOr::Other(table)) => {
            for (key, text) in table.iter() {
                arms.push((elements(key.span, key)?, text));
            }
        }
    }
    arms.sort_by_key(|(keys, _)| keys.0.count_ones());
    Ok(arms)
}

/// One meaning for each lowering and each formula of `means` that have a key in common.
fn meanings(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    builtin: &Builtin,
    entry: &BuiltinEntry,
) -> Checked<Vec<Meaning>> {
    let arms_of_means = arms(entry.means.as_ref())?;
    let tolerance = tolerance_of_lowering(entry.tolerance.as_ref(), entry.approximate)?;
    if arms_of_means.is_empty() && (entry.approximate || entry.domain.is_some()) {
        let message = format!("`{name}` has a `domain` or is `approximate`, so it needs a `means`");
        return Err(Diagnostic::new(name.span, message));
    }
    let arms_of_lower = arms(entry.lower.as_ref())?;
    let mut meanings: Vec<Meaning> = Vec::new();
    for (form, index) in builtin.forms.iter().zip(0..) {
        for (lowered, lowering) in form.lowerings.iter() {
            let lower =
                arms_of_lower.iter().find(|(keys, _)| keys.intersection(*lowered) == *lowered);
            let lower = lower.map_or(name.span, |(_, text)| text.span);
            let mut left = *lowered;
            for (keys, means) in &arms_of_means {
                let keys = keys.intersection(left);
                if keys.is_empty() {
                    continue;
                }
                left.0 &= !keys.0;
                let (mut definition, origin) = narrowed(cx, scope, lowering, keys, means)?;
                let mut place = RuleOrigin { signature: name.span, ..RuleOrigin::default() };
                place.lower.whole = lower;
                if let Some(text) = &entry.domain {
                    let (domain, origin) = formula(cx, scope, lowering, text)?;
                    definition.domain = Some(domain);
                    place.domain = origin;
                }
                definition.approximate = entry.approximate;
                definition.tolerance = tolerance;
                meanings.push((BuiltinMeaning { form: index, keys, definition }, (place, origin)));
            }
        }
    }
    for (_, means) in arms_of_means {
        if !meanings.iter().any(|(_, (_, origin))| origin.whole == means.span) {
            let message = format!("no overload of `{name}` uses this formula");
            return Err(Diagnostic::new(means.span, message));
        }
    }
    Ok(meanings)
}

fn narrowed(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    lowering: &Rule,
    keys: ElementSet,
    means: &Word,
) -> Checked<(Rule, FormulaOrigin)> {
    let (mut definition, origin) = definition(cx, scope, lowering, means)?;
    if let Some(first) = definition.vars.to_mut().first_mut() {
        first.types = in_ir(keys);
    }
    Ok((definition, origin))
}

//! The meanings of builtins.

use dxtab_table::model::{Builtin, BuiltinMeaning, Rule};
use dxtab_table::source_type::ElementSet;

use super::{definition, formula, tolerance_of_lowering};
use crate::diagnostic::{Checked, Context};
use crate::origins::{FormulaOrigin, Origins, RuleOrigin};
use crate::resolve::builtins::{arms, in_ir};
use crate::resolve::scope::Scope;
use crate::syntax::{BuiltinEntry, File, Word};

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

/// One meaning for each lowering and each formula of `means` that have a key in common.
fn meanings(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    builtin: &Builtin,
    entry: &BuiltinEntry,
) -> Checked<Vec<Meaning>> {
    let arms_of_means = entry.means.as_ref().map_or(Ok(Vec::new()), arms)?;
    let tolerance = tolerance_of_lowering(entry.tolerance.as_ref(), entry.approximate)?;
    if arms_of_means.is_empty() && (entry.approximate || entry.domain.is_some()) {
        let message = format!("`{name}` has a `domain` or is `approximate`, so it needs a `means`");
        return Err(name.error(message));
    }
    let arms_of_lower = entry.lower.as_ref().map_or(Ok(Vec::new()), arms)?;
    let mut meanings: Vec<Meaning> = Vec::new();
    for (form, index) in builtin.forms.iter().zip(0..) {
        for (lowered, lowering) in form.lowerings.iter() {
            let lower =
                arms_of_lower.iter().find(|(keys, _)| keys.intersection(*lowered) == *lowered);
            let lower = lower.map_or(name.span, |(_, text)| text.span);
            let mut uncovered = *lowered;
            for (keys, means) in &arms_of_means {
                let keys = keys.intersection(uncovered);
                if keys.is_empty() {
                    continue;
                }
                uncovered = uncovered.without(keys);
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
            return Err(means.error(message));
        }
    }
    Ok(meanings)
}

/// The meaning with the signature of `lowering`, for just these keys.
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

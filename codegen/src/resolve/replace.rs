//! `replaceable`: lets a later file keep its own rule for an intrinsic that an earlier one has
//! gained since.
//!
//! Without this, each rule added to `ops.toml` would break the extensions that had filled the gap.

use dxtab_table::Table;
use dxtab_table::model::Rule;

use super::rule_source::RuleSource;
use super::verify;
use crate::diagnostic::{Context, Diagnostic};
use crate::syntax::File;

/// Removes each replaceable form that matches a call which a form in a later file matches too.
/// `rules` are in order of their intrinsic, and then of their place.
pub(super) fn remove_replaced(
    cx: &mut Context<'_>,
    table: &Table,
    files: &[File],
    rules: &mut Vec<(Rule, RuleSource)>,
) {
    for name in files.iter().flat_map(|file| &file.replaceable) {
        let mut index = rules.partition_point(|(rule, _)| *rule.intrinsic < *name.as_str());
        if rules.get(index).is_none_or(|(rule, _)| rule.intrinsic != name.as_str()) {
            cx.warn(name.error(format!("there is no rule for `{name}` to replace")));
        }
        while let Some((rule, source)) = rules.get(index)
            && rule.intrinsic == name.as_str()
        {
            let later = rules[index + 1..].iter();
            let mut other_forms = later.take_while(|(other, _)| other.intrinsic == rule.intrinsic);
            let replacement = other_forms.find(|(other, other_source)| {
                cx.are_in_one_file(name.span, source.span)
                    && !cx.are_in_one_file(source.span, other_source.span)
                    && verify::overlap(table, rule, other)
            });
            let Some((_, replacement)) = replacement else {
                index += 1;
                continue;
            };
            cx.warn(
                Diagnostic::new(replacement.span, format!("this replaces a form of `{name}`"))
                    .note("an earlier table lowers the same calls")
                    .help("remove your rule, unless it is meant to differ"),
            );
            rules.remove(index);
        }
    }
}

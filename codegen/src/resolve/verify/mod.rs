//! Checks the rules as a whole: no cycles, no two forms for one call, and well-typed code for
//! every overload in every version.

mod cases;
mod influence;
mod overlap;
mod typing;

use dxtab_table::Table;
use dxtab_table::model::{Node, Rule};
use rustc_hash::FxHashMap;

pub use self::cases::all_overloads;
pub(crate) use self::cases::{MAX_OVERLOADS, samples};
pub(super) use self::overlap::overlap;
pub(crate) use self::typing::check_rule;
use super::rule_source::RuleSource;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};

/// The most forms of one intrinsic or builtin. Each is compared with every other.
pub(super) const MAX_FORMS: usize = 256;
/// The longest chain of rules that call each other.
const MAX_CHAIN: usize = 16;

pub(super) fn rules(cx: &mut Context<'_>, table: &Table, sources: &[RuleSource]) {
    let mut walk = Walk { cx, table, sources, heights: FxHashMap::default(), path: Vec::new() };
    for rule in table.rules.iter() {
        walk.intrinsic(&rule.intrinsic);
    }
}

/// Visits callees before callers, so that an error is reported once, where it is.
struct Walk<'w, 'c> {
    cx: &'w mut Context<'c>,
    table: &'w Table,
    sources: &'w [RuleSource],
    /// The length of the longest chain of calls from each intrinsic; `None` if it is invalid.
    heights: FxHashMap<&'w str, Option<usize>>,
    /// The intrinsics whose callees are being visited.
    path: Vec<&'w str>,
}

impl<'w> Walk<'w, '_> {
    /// Checks the forms of an intrinsic. Returns its height, or `None` if it is invalid.
    fn intrinsic(&mut self, name: &'w str) -> Option<usize> {
        if let Some(&known) = self.heights.get(name) {
            return known;
        }
        let forms = self.table.rules_named(name);
        let first = self.table.rules.partition_point(|rule| &*rule.intrinsic < name);
        let sources = &self.sources[first..first + forms.len()];
        if let Some(extra) = sources.get(MAX_FORMS) {
            let message = format!("`{name}` has more than {MAX_FORMS} forms");
            self.cx.report(Diagnostic::new(extra.span, message));
            self.cx.mark_broken(name);
        }

        let mut has_error = self.cx.is_broken(name);
        let mut height = 0;
        self.path.push(name);
        for index in 0..forms.len().min(MAX_FORMS) {
            let checked = self.form(forms, sources, index);
            match self.cx.ok(checked) {
                Some(own) => height = height.max(own),
                None => has_error = true,
            }
        }
        self.path.pop();

        if has_error {
            self.cx.mark_broken(name);
            self.heights.insert(name, None);
            return None;
        }
        self.heights.insert(name, Some(height));
        Some(height)
    }

    /// Checks one form, also against those before it. Returns its height.
    fn form(&mut self, forms: &'w [Rule], sources: &[RuleSource], index: usize) -> Checked<usize> {
        let rule = &forms[index];
        let source = &sources[index];
        let height = self.callees(rule, source)?;
        check_rule(self.table, rule, source)?;
        for (other, other_source) in forms[..index].iter().zip(sources) {
            overlap::check(self.table, (rule, source.span), (other, other_source.span))?;
        }
        if self.cx.is_exhaustive
            && let Some(warning) = typing::check_rule_exhaustively(self.table, rule, source)?
        {
            self.cx.warn(warning);
        }
        Ok(height)
    }

    fn callees(&mut self, rule: &'w Rule, source: &RuleSource) -> Checked<usize> {
        let formulas = [(rule.formula(), &source.nodes), (rule.domain.as_ref(), &source.domain)];
        let mut height = 0;
        for (formula, spans) in formulas {
            let Some(formula) = formula else { continue };
            for (node, &span) in formula.nodes.iter().zip(spans) {
                if let Node::Rule(callee, _) = node {
                    height = height.max(self.call(callee, span)?);
                }
            }
        }
        Ok(height)
    }

    /// Returns the length of the longest chain that starts with this call.
    fn call(&mut self, callee: &'w str, span: Span) -> Checked<usize> {
        if let Some(start) = self.path.iter().position(|&name| name == callee) {
            let names = self.path[start..].iter().chain([&callee]);
            let cycle: Vec<_> = names.map(|name| format!("`{name}`")).collect();
            let message = format!("rules call each other in a cycle: {}", cycle.join(" -> "));
            return Err(Diagnostic::new(span, message)
                .help("a rule is expanded in place, so it must end in ops"));
        }
        let too_long =
            || Diagnostic::new(span, format!("rules call each other more than {MAX_CHAIN} deep"));
        if self.path.len() > MAX_CHAIN {
            return Err(too_long());
        }
        let height = self.intrinsic(callee).ok_or(Diagnostic::ALREADY_REPORTED)? + 1;
        if height > MAX_CHAIN {
            return Err(too_long());
        }
        Ok(height)
    }
}

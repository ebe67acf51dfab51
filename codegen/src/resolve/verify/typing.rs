//! Shows that a rule is well typed, by expanding it with the interpreter that lowering uses.
//!
//! Every load tries a sample of cases, which is quick and finds most errors. `dxtab check` then
//! tries enough cases to stand for all.

use dxtab_table::expand::{self, Arg, Binding, Call};
use dxtab_table::model::{Formula, Node, Rule, Scalar, ScalarSet, StaticValue, Ty, Type, joined};
use dxtab_table::{Table, Version};

use super::cases::{self, MAX_OVERLOADS, MAX_VALUES};
use super::influence::{Influence, Variable};
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::resolve::rule_source::RuleSource;

/// An address space besides the default one, to try for a pointer that may be in any.
const OTHER_SPACE: u32 = 3;
/// The most cases that are tried for one rule.
const MAX_CASES: usize = 100_000;

/// Expands a rule for each overload, in each version in which the outcome could differ, with a
/// sample of lengths and constants.
pub(crate) fn check_rule(table: &Table, rule: &Rule, source: &RuleSource) -> Checked<()> {
    let Some(mut checker) = Checker::new(table, rule, source) else { return Ok(()) };
    let types = cases::distinct_types(table, rule);
    for binding in cases::sampled_overloads(rule, types, source.span)? {
        checker.each_version(&binding, |version| sampled_operands(table, rule, version))?;
    }
    Ok(())
}

/// Like [`check_rule`], with every case that could differ from another. Returns a warning if
/// those are too many.
pub(crate) fn check_rule_exhaustively(
    table: &Table,
    rule: &Rule,
    source: &RuleSource,
) -> Checked<Option<Diagnostic>> {
    let Some(mut checker) = Checker::new(table, rule, source) else { return Ok(None) };
    let influence = Influence::of(table, rule);
    let operands = |version| distinct_operands(table, rule, &influence, version);
    let per_version: Option<Vec<_>> = table.versions().map(operands).collect();
    let overloads = cases::distinct_overloads(rule, ScalarSet::ALL, &influence);
    let (Some(per_version), Some(overloads)) = (per_version, overloads) else {
        return Ok(Some(too_many_cases(rule, source.span)));
    };
    if per_version.iter().any(|operands| operands.len() * overloads.len() > MAX_CASES) {
        return Ok(Some(too_many_cases(rule, source.span)));
    }

    for binding in &overloads {
        checker
            .each_version(binding, |version| per_version[usize::from(version.minor())].clone())?;
    }
    if !checker.lowers_some_call {
        return Err(Diagnostic::new(source.span, format!("`{}` lowers no call", rule.intrinsic))
            .note("each call is refused, or needs a vector that cannot exist")
            .help("to refuse every call, write `refuse = \"REASON\"` in place of `lower`"));
    }
    Ok(None)
}

fn too_many_cases(rule: &Rule, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("`{}` has too many cases to check them all", rule.intrinsic))
        .note("a call is refused if the formula turns out not to work for it")
        .help(format!(
            "limit a constant with `max.NAME`, to less than {MAX_VALUES}, and a length with \
             `overloads.N`"
        ))
}

/// What is known of each operand of one call.
type Operands = Vec<StaticValue>;

/// Every choice of resources, with nothing known of the other operands.
fn resource_operands(table: &Table, rule: &Rule) -> Option<Vec<Operands>> {
    let mut lists = vec![vec![StaticValue::Unknown; rule.params.len()]];
    for (position, param) in rule.params.iter().enumerate() {
        if let Some(resources) = cases::resources(table, rule, param) {
            lists = cases::combine(&lists, &resources, |list, resource| list[position] = resource)?;
        }
    }
    Some(lists)
}

/// The operands to try: each constant that the rule reads takes each of its samples, one constant
/// at a time.
fn sampled_operands(table: &Table, rule: &Rule, version: Version) -> Vec<Operands> {
    let mut constants = Vec::new();
    for (position, param) in rule.params.iter().enumerate() {
        if param.constant {
            constants.push((position, cases::samples(table, rule, param, version)));
        }
    }
    let is_read = |position: usize| rule.nodes().contains(&Node::Local(position as u16));

    let mut lists = Vec::new();
    for mut operands in resource_operands(table, rule).unwrap_or_default() {
        for (position, values) in &constants {
            if let Some(&first) = values.first() {
                operands[*position] = StaticValue::Constant(first);
            }
        }
        lists.push(operands.clone());
        for (position, values) in constants.iter().filter(|(position, _)| is_read(*position)) {
            for &value in values.iter().skip(1) {
                operands[*position] = StaticValue::Constant(value);
                lists.push(operands.clone());
            }
        }
        if lists.len() > MAX_OVERLOADS {
            break;
        }
    }
    lists
}

/// Every combination of resources and constants that could differ from another. `None` if those
/// are too many.
fn distinct_operands(
    table: &Table,
    rule: &Rule,
    influence: &Influence,
    version: Version,
) -> Option<Vec<Operands>> {
    let mut lists = resource_operands(table, rule)?;
    for (position, param) in rule.params.iter().enumerate().filter(|(_, param)| param.constant) {
        let variable = Variable::Operand(position);
        let is_compared = influence.is_compared(variable);
        // An enum's values need not lie next to the thresholds.
        let values =
            if influence.needs_every_value(variable) || is_compared && param.values.is_some() {
                cases::all_values(table, param, version)?
            } else if is_compared {
                cases::values_near(table, param, version, &influence.thresholds)
            } else {
                cases::samples(table, rule, param, version).into_iter().take(1).collect()
            };
        let choose = |list: &mut Operands, value| list[position] = StaticValue::Constant(value);
        lists = cases::combine(&lists, &values, choose)?;
    }
    Some(lists)
}

struct Checker<'t> {
    table: &'t Table,
    rule: &'t Rule,
    formula: &'t Formula,
    source: &'t RuleSource,
    /// Some case so far had an expansion.
    lowers_some_call: bool,
}

impl<'t> Checker<'t> {
    fn new(table: &'t Table, rule: &'t Rule, source: &'t RuleSource) -> Option<Self> {
        Some(Self { table, rule, formula: rule.formula()?, source, lowers_some_call: false })
    }

    /// Tries an overload in its first version, and in each later one that could differ.
    fn each_version(
        &mut self,
        binding: &Binding,
        operands: impl Fn(Version) -> Vec<Operands>,
    ) -> Checked<()> {
        let mut next_change = Some(self.rule.versions.since);
        for version in self.table.versions() {
            let is_due =
                next_change.is_some_and(|next| next <= version) || self.gains_values(version);
            if !is_due || !binding.is_overload_of(self.rule, version) {
                continue;
            }
            next_change = None;
            for operands in operands(version) {
                let change = self.try_operands(*binding, &operands, version)?;
                next_change = next_change.into_iter().chain(change).min();
            }
        }
        Ok(())
    }

    /// Whether an operand can have a value of its enum in `version` that it could not have before.
    fn gains_values(&self, version: Version) -> bool {
        let enums = self.rule.params.iter().filter_map(|param| param.values);
        enums.flat_map(|id| self.table[id].needs.iter()).any(|need| need.since == version)
    }

    /// Returns the first later version in which the outcome could differ.
    fn try_operands(
        &mut self,
        mut binding: Binding,
        operands: &[StaticValue],
        version: Version,
    ) -> Checked<Option<Version>> {
        let Self { table, rule, .. } = *self;
        if !binding.derive_lengths(table, rule, operands) {
            return Ok(None);
        }
        let (Some(mut args), Some(result)) =
            (binding.args(table, rule, operands), binding.result(table, rule))
        else {
            return Err(Diagnostic::new(self.source.span, "a rule cannot have these types"));
        };
        let change = self.try_call(&binding, Call { args: &args, result: &result, version })?;
        if move_pointers(rule, &mut args) {
            self.try_call(&binding, Call { args: &args, result: &result, version })?;
        }
        Ok(change)
    }

    fn try_call(&mut self, binding: &Binding, call: Call<'_>) -> Checked<Option<Version>> {
        let Self { table, rule, formula, source, .. } = *self;
        let verdict = expand::check(table, rule, formula, binding, call)
            .map_err(|error| self.explain(error, &source.nodes, binding, call))?;
        if let Some(domain) = &rule.domain {
            let test = Call { result: &Ty::Scalar(Scalar::I1), ..call };
            expand::check(table, rule, domain, binding, test)
                .map_err(|error| self.explain(error, &source.domain, binding, call))?;
        }
        self.lowers_some_call |= !verdict.is_refused;
        Ok(verdict.next_change)
    }

    fn explain(
        &self,
        error: expand::FormulaError,
        spans: &[Span],
        binding: &Binding,
        call: Call<'_>,
    ) -> Diagnostic {
        let place = error.node.and_then(|node| spans.get(usize::from(node)));
        let span = place.copied().unwrap_or(self.source.span);
        let error = Diagnostic::from_error(span, error.error).note(self.describe(binding, call));
        let works = |version| {
            expand::check(self.table, self.rule, self.formula, binding, Call { version, ..call })
                .is_ok_and(|verdict| !verdict.is_refused)
        };
        match self.table.versions().find(|&later| later > call.version && works(later)) {
            Some(later) => error.help(format!(
                "it works from DXIL {later}: say so with `since` or `added.\"{later}\"`, or \
                 `match version`"
            )),
            None => error,
        }
    }

    fn describe(&self, binding: &Binding, call: Call<'_>) -> String {
        let mut choices = Vec::new();
        for (var, ty) in self.rule.vars.iter().zip(binding.types) {
            if let Some(ty) = ty {
                choices.push(format!("{} = {ty}", var.name));
            }
        }
        for (var, lanes) in self.rule.lens.iter().zip(binding.lens) {
            if let (None, Some(lanes)) = (&var.derived, lanes) {
                choices.push(format!("{} = {lanes}", var.name));
            }
        }
        for (param, arg) in self.rule.params.iter().zip(call.args) {
            if let Some(value) = arg.constant {
                choices.push(format!("{} = {value}", param.name));
            } else if matches!(param.ty, Type::Resource(..) | Type::AnyPointer(_)) {
                choices.push(format!("{} = {}", param.name, self.table.spell(&arg.ty)));
            }
        }
        choices.push(format!("DXIL {}", call.version));
        format!("while lowering `{}` with {}", self.rule.intrinsic, joined(choices))
    }
}

/// Puts each pointer that may be in any address space in another. Returns whether there was one.
fn move_pointers(rule: &Rule, args: &mut [Arg]) -> bool {
    let mut has_moved = false;
    for (param, arg) in rule.params.iter().zip(args) {
        if let Type::AnyPointer(_) = param.ty {
            arg.ty = Ty::Pointer(OTHER_SPACE);
            has_moved = true;
        }
    }
    has_moved
}

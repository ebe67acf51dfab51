//! The calls that stand for all calls of a rule.
//!
//! A case fixes the types, the lengths, the version and the constant operands, so that the rule
//! has one expansion. Only the other operands are left as inputs.

use dxtab_table::expand::{self, Arg, Binding, Call, Calls, Expansion};
use dxtab_table::matcher::Constant;
use dxtab_table::model::{Node, Param, Rule, Scalar, StaticValue, Ty, Type};
use dxtab_table::{Stage, Table, Target, Version};

/// In a sample, these stand for a long run of integer widths.
const SAMPLE_WIDTHS: [u8; 9] = [1, 2, 8, 16, 24, 32, 33, 63, 64];
/// The most combinations of constant operands that are all tried.
const MAX_CONSTANTS: u64 = 1024;
/// The same for a sample.
const MAX_SAMPLE_CONSTANTS: u64 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Some widths and constants, to be quick.
    Sample,
    /// Every width, and every constant if they are few enough.
    Every,
}

/// One call of a rule, with its lowering.
#[derive(Clone, Debug)]
pub struct Case {
    pub binding: Binding,
    pub args: Vec<Arg>,
    pub result: Ty,
    pub version: Version,
    pub lowering: Expansion,
}

impl Case {
    pub fn call(&self) -> Call<'_> {
        Call { args: &self.args, result: &self.result, version: self.version }
    }
}

/// The choices for the variables of `rule`. A few lengths stand for any.
pub fn bindings(rule: &Rule, coverage: Coverage) -> Vec<Binding> {
    let mut bindings = dxtab_codegen::all_overloads(rule);
    for (index, var) in rule.vars.iter().enumerate() {
        if coverage == Coverage::Sample && var.ever().scalars.iter().count() > SAMPLE_WIDTHS.len() {
            let is_sampled = |ty: Scalar| SAMPLE_WIDTHS.contains(&ty.bits());
            let sample =
                bindings.iter().filter(|binding| binding.types[index].is_some_and(is_sampled));
            let sample: Vec<_> = sample.copied().collect();
            if !sample.is_empty() {
                bindings = sample;
            }
        }
    }
    bindings
}

/// The operands and the result of a call, with no value yet for a constant.
pub fn types(table: &Table, rule: &Rule, binding: &Binding) -> Option<(Vec<Arg>, Ty)> {
    let mut args = Vec::new();
    for param in rule.params.iter() {
        args.push(Arg { ty: binding.instantiate(table, param.ty)?, constant: None });
    }
    Some((args, binding.result(table, rule)?))
}

/// The cases of one overload: one for each distinct lowering that some version gives it, and for
/// each value of the constant operands. Calls that the rule refuses are left out.
pub fn cases(table: &Table, rule: &Rule, binding: &Binding, coverage: Coverage) -> Vec<Case> {
    let mut cases = Vec::new();
    for constants in constants(table, rule, binding, coverage) {
        cases.extend(cases_with(table, rule, *binding, &constants).unwrap_or_default());
    }
    cases
}

fn cases_with(
    table: &Table,
    rule: &Rule,
    mut binding: Binding,
    constants: &[StaticValue],
) -> Option<Vec<Case>> {
    if !binding.derive_lengths(table, rule, constants) {
        return None;
    }
    let formula = rule.formula()?;
    let args = binding.args(table, rule, constants)?;
    let result = binding.result(table, rule)?;
    let mut cases: Vec<Case> = Vec::new();
    let mut next = Some(rule.versions.since);
    for version in table.versions() {
        if next.is_none_or(|next| version < next) || !binding.is_overload_of(rule, version) {
            continue;
        }
        let call = Call { args: &args, result: &result, version };
        let expanded = expand::expand_formula(table, rule, formula, &binding, call, Calls::Code);
        let Ok(lowering) = expanded else { continue };
        next = lowering.next_change;
        let is_same = |case: &Case| {
            case.lowering.steps == lowering.steps && case.lowering.result == lowering.result
        };
        if !cases.iter().any(is_same) {
            let args = args.clone();
            cases.push(Case { binding, args, result: result.clone(), version, lowering });
        }
    }
    Some(cases)
}

/// Whether [`Coverage::Every`] tries every value of the constant operands of an overload.
pub fn covers_constants(table: &Table, rule: &Rule, binding: &Binding) -> bool {
    constant_count(table, rule, binding) <= MAX_CONSTANTS
}

fn constant_count(table: &Table, rule: &Rule, binding: &Binding) -> u64 {
    let mut count: u64 = 1;
    for param in rule.params.iter().filter(|param| param.constant) {
        count = count.saturating_mul(match param.values {
            Some(id) if !table[id].flags => table[id].values.len() as u64,
            _ => greatest(table, param, binding).saturating_add(1),
        });
    }
    count
}

/// The greatest value that a constant operand may have.
fn greatest(table: &Table, param: &Param, binding: &Binding) -> u64 {
    if let Some(id) = param.values {
        return table[id].all_bits();
    }
    let ty = binding.instantiate(table, param.ty).and_then(|ty| ty.elem());
    param.max.map_or(ty.map_or(0, Scalar::mask), u64::from)
}

/// The combinations of values for the constant operands. Each has an entry for every operand.
fn constants(
    table: &Table,
    rule: &Rule,
    binding: &Binding,
    coverage: Coverage,
) -> Vec<Vec<StaticValue>> {
    let limit = if coverage == Coverage::Every { MAX_CONSTANTS } else { MAX_SAMPLE_CONSTANTS };
    let takes_all = constant_count(table, rule, binding) <= limit;
    let newest = table.last_of(rule.versions);
    let target = Target::new(newest, Stage::Library);
    let mut lists = vec![vec![StaticValue::Unknown; rule.params.len()]];
    for (index, param) in rule.params.iter().enumerate() {
        if !param.constant || !matches!(param.ty, Type::Scalar(_) | Type::Var(_)) {
            continue;
        }
        let greatest = greatest(table, param, binding);
        let mut values: Vec<u64> = match param.values {
            Some(id) if !takes_all || !table[id].flags => {
                table[id].values.iter().map(|each| each.value).collect()
            }
            _ if takes_all => (0..=greatest).collect(),
            _ => edge_values(rule, greatest),
        };
        values.retain(|&value| param.check_value(table, "", Constant::Int(value), target).is_ok());
        let mut longer = Vec::new();
        for list in &lists {
            for &value in &values {
                let mut list = list.clone();
                list[index] = StaticValue::Constant(value);
                longer.push(list);
            }
        }
        // If there are too many, keep an evenly spread selection.
        let stride = longer.len().div_ceil(limit as usize).max(1);
        lists = longer.into_iter().step_by(stride).collect();
    }
    lists
}

/// The ends of the range, single bits, and the values that the formula has an arm for.
fn edge_values(rule: &Rule, greatest: u64) -> Vec<u64> {
    let mut values = vec![0, 3, greatest];
    values.extend((0..u64::BITS).map(|bit| 1 << bit).filter(|&bit| bit <= 1024));
    for node in rule.nodes() {
        if let Node::MatchValue(_, arms) = node {
            values.extend(arms.iter().filter_map(|&(low, ..)| u64::try_from(low).ok()));
        }
    }
    values.retain(|&value| value <= greatest);
    values.sort_unstable();
    values.dedup();
    values
}

//! The calls that a rule is tried with: its types, its lengths, and the values of its operands.

use dxtab_table::expand::Binding;
use dxtab_table::matcher::Constant;
use dxtab_table::model::{
    Elem, LenVar, MAX_LANES, Node, Param, Property, ResourceFacts, ResourceProperty, Rule, Scalar,
    ScalarSet, StaticValue, Type, TypeExpr,
};
use dxtab_table::{Stage, Table, Target, Version};

use super::influence::{Influence, Variable};
use crate::diagnostic::{Checked, Diagnostic, Span};

/// The most combinations of types and lengths that one rule may have.
pub(crate) const MAX_OVERLOADS: usize = 20_000;
/// The lengths that stand for "any", besides those that a formula mentions.
const SOME_LENGTHS: [u16; 4] = [1, 2, 3, 5];
/// The most values of an `Imm` operand that are tried one by one.
pub(super) const MAX_VALUES: u64 = 4096;

/// The overloads of a checked rule, with a few lengths to stand for any. Empty if they are too
/// many.
pub fn all_overloads(rule: &Rule) -> Vec<Binding> {
    sampled_overloads(rule, ScalarSet::ALL, Span::default()).unwrap_or_default()
}

/// Every choice of the rule's types among `types`, with a few lengths to stand for any.
pub(super) fn sampled_overloads(
    rule: &Rule,
    types: ScalarSet,
    span: Span,
) -> Checked<Vec<Binding>> {
    let lengths = lengths_near(arm_ends(rule), 1);
    overloads(rule, types, |_| lengths.clone()).ok_or_else(|| {
        Diagnostic::new(
            span,
            format!("`{}` has more than {MAX_OVERLOADS} overloads", rule.intrinsic),
        )
    })
}

/// Enough overloads to stand for all. `None` if they are too many.
pub(super) fn distinct_overloads(
    rule: &Rule,
    types: ScalarSet,
    influence: &Influence,
) -> Option<Vec<Binding>> {
    overloads(rule, types, |index| {
        if influence.needs_every_value(Variable::Length(index)) {
            (1..=MAX_LANES).collect()
        } else {
            // Two lengths of each range show a formula that works for only one.
            lengths_near(influence.thresholds.iter().copied(), 2)
        }
    })
}

/// `any_length` gives the lengths for a variable that lists none. Derived lengths stay open.
fn overloads(
    rule: &Rule,
    types: ScalarSet,
    any_length: impl Fn(usize) -> Vec<u16>,
) -> Option<Vec<Binding>> {
    let mut bindings = vec![Binding::default()];
    for (index, var) in rule.vars.iter().enumerate() {
        let choices: Vec<_> = var.ever().scalars.intersection(types).iter().collect();
        bindings = combine(&bindings, &choices, |binding, ty| binding.types[index] = Some(ty))?;
    }
    for (index, var) in rule.lens.iter().enumerate() {
        let choices = match var {
            LenVar { derived: Some(_), .. } => continue,
            LenVar { lengths, .. } if lengths.is_empty() => any_length(index),
            LenVar { lengths, .. } => lengths.to_vec(),
        };
        bindings =
            combine(&bindings, &choices, |binding, lanes| binding.lens[index] = Some(lanes))?;
    }
    Some(bindings)
}

/// Each of `cases` with each of `choices`. `None` if those are too many.
pub(super) fn combine<Case: Clone, Choice: Copy>(
    cases: &[Case],
    choices: &[Choice],
    choose: impl Fn(&mut Case, Choice),
) -> Option<Vec<Case>> {
    if cases.len() * choices.len() > MAX_OVERLOADS {
        return None;
    }
    let mut varied = Vec::with_capacity(cases.len() * choices.len());
    for case in cases {
        for &choice in choices {
            let mut case = case.clone();
            choose(&mut case, choice);
            varied.push(case);
        }
    }
    Some(varied)
}

/// The usual lengths, and those within `reach` of a threshold.
fn lengths_near(thresholds: impl Iterator<Item = i128>, reach: i128) -> Vec<u16> {
    let near = near(thresholds, reach).filter_map(|value| u16::try_from(value).ok());
    let mut lengths: Vec<_> = SOME_LENGTHS.into_iter().chain(near).collect();
    lengths.retain(|lanes| (1..=MAX_LANES).contains(lanes));
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

fn near(thresholds: impl Iterator<Item = i128>, reach: i128) -> impl Iterator<Item = i128> {
    thresholds.flat_map(move |value| (-reach..=reach).map(move |step| value.saturating_add(step)))
}

/// The ends of every arm that matches a constant.
fn arm_ends(rule: &Rule) -> impl Iterator<Item = i128> {
    let nodes = rule.nodes();
    let arms = nodes.iter().filter_map(|node| match node {
        Node::MatchValue(subject, arms) if nodes[usize::from(*subject)] != Node::Version => {
            Some(arms.iter())
        }
        _ => None,
    });
    arms.flatten().flat_map(|&(low, high, _)| [low, high])
}

/// A few values to try for a constant operand: all of an enum's, or else each single bit and the
/// values around the arms of the formula.
pub(crate) fn samples(table: &Table, rule: &Rule, param: &Param, version: Version) -> Vec<u64> {
    let Type::Scalar(ty) = param.ty else { return Vec::new() };
    let values = match param.values {
        Some(id) => table[id].values.iter().map(|known| known.value).collect(),
        None => {
            let bits = (0..ty.bits()).map(|bit| 1 << bit);
            let edges = near(arm_ends(rule), 1).filter_map(|edge| u64::try_from(edge).ok());
            bits.chain([0, ty.mask()]).chain(edges).collect()
        }
    };
    allowed(table, param, version, values)
}

/// A value of a constant operand from each range between two thresholds.
pub(super) fn values_near(
    table: &Table,
    param: &Param,
    version: Version,
    thresholds: &[i128],
) -> Vec<u64> {
    let Type::Scalar(ty) = param.ty else { return Vec::new() };
    // A signed comparison changes its outcome where the sign does.
    let ends = [0, ty.mask() >> 1, greatest_value(param, ty)].map(i128::from);
    let near = near(thresholds.iter().copied().chain(ends), 1);
    allowed(table, param, version, near.filter_map(|value| u64::try_from(value).ok()).collect())
}

/// Every value of a constant operand. `None` if they are too many.
pub(super) fn all_values(table: &Table, param: &Param, version: Version) -> Option<Vec<u64>> {
    let Type::Scalar(ty) = param.ty else { return None };
    let values = match param.values.map(|id| &table[id]) {
        Some(known) if known.flags => {
            let bits = known.all_bits();
            if bits.count_ones() > MAX_VALUES.ilog2() {
                return None;
            }
            // This counts down through the subsets of `bits`.
            let smaller = |&subset: &u64| subset.checked_sub(1).map(|rest| rest & bits);
            std::iter::successors(Some(bits), smaller).collect()
        }
        Some(known) => known.values.iter().map(|known| known.value).collect(),
        None if greatest_value(param, ty) < MAX_VALUES => (0..=greatest_value(param, ty)).collect(),
        None => return None,
    };
    Some(allowed(table, param, version, values))
}

fn greatest_value(param: &Param, ty: Scalar) -> u64 {
    param.max.map_or(ty.mask(), u64::from)
}

/// Those of `values` that the operand may have, in order.
fn allowed(table: &Table, param: &Param, version: Version, mut values: Vec<u64>) -> Vec<u64> {
    let Type::Scalar(ty) = param.ty else { return Vec::new() };
    let target = Target::new(version, Stage::Library);
    values.retain(|&value| {
        value <= ty.mask() && param.check_value(table, "", Constant::Int(value), target).is_ok()
    });
    values.sort_unstable();
    values.dedup();
    values
}

/// Every resource that a formula could tell from another, for an operand that is one.
pub(super) fn resources(table: &Table, rule: &Rule, param: &Param) -> Option<Vec<StaticValue>> {
    let Type::Resource(set, _) = param.ty else { return None };
    let sign = ResourceProperty::Signed.name();
    let is_sign = |node: &Node| matches!(node, Node::Field(_, name) if name == sign);
    let reads_sign = rule.nodes().iter().any(is_sign);
    let mut resources = Vec::new();
    for resource in table[set].members(table) {
        resources.push(StaticValue::Resource(resource));
        if reads_sign {
            resources.push(StaticValue::Resource(ResourceFacts { signed: true, ..resource }));
        }
    }
    Some(resources)
}

/// The types that a rule must be tried with. Whether a cast is legal or a constant fits changes
/// only at a width that is named somewhere, so between two of those the ends stand for the rest.
pub(super) fn distinct_types(table: &Table, rule: &Rule) -> ScalarSet {
    let mut ends = 0;
    let mut note = |set: ScalarSet| {
        let widths = set.intersection(ScalarSet::ANY_INT).0;
        // A width is an end if the set has either it or a neighbour, but not both.
        ends |= (widths ^ (widths << 1)) | (widths ^ (widths >> 1));
    };
    note(ScalarSet::OVERLOADS);

    let mut seen = Vec::new();
    let mut pending = vec![rule];
    while let Some(rule) = pending.pop() {
        for (_, set) in rule.vars.iter().flat_map(|var| var.types.iter()) {
            note(set.scalars);
        }
        for ty in rule.types() {
            if let Type::Scalar(ty) | Type::Vector(Elem::Scalar(ty), _) = ty {
                note(ScalarSet::of(&[ty]));
            }
        }
        let formulas = rule.formula().into_iter().chain(&rule.domain);
        for node in formulas.flat_map(|formula| formula.nodes.iter()) {
            match node {
                Node::Property(_, Property::Bits) => return ScalarSet::ALL,
                Node::MatchType(_, arms) => {
                    for &(set, _) in arms.iter() {
                        note(set);
                    }
                }
                Node::Typed(_, TypeExpr::Scalar(ty))
                | Node::Cast(_, Some(TypeExpr::Scalar(ty)), _)
                | Node::Property(TypeExpr::Scalar(ty), _) => note(ScalarSet::of(&[*ty])),
                Node::Rule(callee, _) if !seen.contains(&callee) => {
                    seen.push(callee);
                    pending.extend(table.rules_named(callee));
                }
                _ => {}
            }
        }
    }
    ScalarSet(ends).union(ScalarSet::FLOAT)
}

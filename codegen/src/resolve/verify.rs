//! Proves rules sound by expanding them: no cycles, no two forms for one call, and well-typed
//! code for every overload in every version.

use dxtab_table::expand::{self, Arg, Binding, Call};
use dxtab_table::matcher::Constant;
use dxtab_table::model::{
    Body, Elem, Formula, Node, Param, Property, Rule, Scalar, ScalarSet, Ty, Type, TypeExpr, joined,
};
use dxtab_table::{Stage, Table, Target, Version};
use rustc_hash::FxHashMap;

use super::rule::RuleSource;
use crate::mistake::{Checked, Context, Mistake, Span};

/// The most combinations of types and lengths that one rule may have.
pub(super) const MAX_OVERLOADS: usize = 20_000;
/// The most forms of one intrinsic or builtin. Each is compared with every other.
pub(super) const MAX_FORMS: usize = 256;
/// The longest chain of rules that call each other.
const MAX_CHAIN: usize = 16;
/// The lengths that stand for "any", besides those that a formula mentions.
const SOME_LENGTHS: [u16; 4] = [1, 2, 3, 5];

const ALL_TYPES: ScalarSet = ScalarSet::ANY_INT.union(ScalarSet::FLOAT);

pub(super) fn rules(cx: &mut Context<'_>, table: &Table, sources: &[RuleSource]) {
    let mut walk = Walk { cx, table, sources, heights: FxHashMap::default(), path: Vec::new() };
    for rule in table.rules.iter() {
        walk.intrinsic(&rule.intrinsic);
    }
}

/// Visits callees before callers, so that a fault is reported once, where it is.
struct Walk<'w, 'c> {
    cx: &'w mut Context<'c>,
    table: &'w Table,
    sources: &'w [RuleSource],
    /// The length of the longest chain of calls from each intrinsic; `None` if it is faulty.
    heights: FxHashMap<&'w str, Option<usize>>,
    path: Vec<&'w str>,
}

impl<'w> Walk<'w, '_> {
    fn intrinsic(&mut self, name: &'w str) -> Option<usize> {
        if let Some(&known) = self.heights.get(name) {
            return known;
        }
        let forms = self.table.rules_named(name);
        let first = self.table.rules.partition_point(|rule| &*rule.intrinsic < name);
        let sources = &self.sources[first..first + forms.len()];
        self.path.push(name);
        if let Some(extra) = sources.get(MAX_FORMS) {
            self.cx.report(Mistake::new(
                extra.span,
                format!("`{name}` has more than {MAX_FORMS} forms"),
            ));
            self.cx.mark_broken(name);
        }
        let mut height = Some(0).filter(|_| !self.cx.is_broken(name));
        for (at, (rule, source)) in forms.iter().zip(sources).take(MAX_FORMS).enumerate() {
            let checked = self.callees(rule, source).and_then(|height| {
                check_rule(self.table, rule, source)?;
                forms[..at].iter().zip(sources).try_for_each(|(other, other_source)| {
                    check_apart(self.table, (rule, source.span), (other, other_source.span))
                })?;
                Ok(height)
            });
            height = height.zip(self.cx.ok(checked)).map(|(a, b)| a.max(b));
        }
        self.path.pop();
        self.heights.insert(name, height);
        if height.is_none() {
            self.cx.mark_broken(name);
        }
        height
    }

    fn callees(&mut self, rule: &'w Rule, source: &RuleSource) -> Checked<usize> {
        let formulas = rule.formula().map(|formula| (formula, &source.nodes));
        let formulas =
            formulas.into_iter().chain(rule.domain.iter().map(|domain| (domain, &source.domain)));
        let mut height = 0;
        for (node, &span) in formulas.flat_map(|(formula, spans)| formula.nodes.iter().zip(spans)) {
            let Node::Rule(callee, _) = node else { continue };
            if let Some(start) = self.path.iter().position(|name| name == callee) {
                let cycle = self.path[start..]
                    .iter()
                    .copied()
                    .chain([&**callee])
                    .map(|name| format!("`{name}`"));
                return Err(Mistake::new(
                    span,
                    format!(
                        "rules call each other in a cycle: {}",
                        cycle.collect::<Vec<_>>().join(" -> ")
                    ),
                )
                .help("a rule is expanded in place, so it must end in ops"));
            }
            let too_long =
                || Mistake::new(span, format!("rules call each other more than {MAX_CHAIN} deep"));
            if self.path.len() > MAX_CHAIN {
                return Err(too_long());
            }
            height = height.max(self.intrinsic(callee).ok_or(Mistake::FOLLOW_ON)? + 1);
            if height > MAX_CHAIN {
                return Err(too_long());
            }
        }
        Ok(height)
    }
}

/// Expands a rule for each overload, in each version in which the outcome could differ.
pub(crate) fn check_rule(table: &Table, rule: &Rule, source: &RuleSource) -> Checked<()> {
    let Some(formula) = rule.formula() else { return Ok(()) };
    let widths = telling_types(table, rule);
    for binding in overloads(rule, widths, source.span)? {
        let mut from = Some(rule.versions.since);
        while let Some(start) = from {
            let Some(version) =
                Version::all().find(|&v| v >= start && binding.is_overload_of(rule, v))
            else {
                break;
            };
            from = check_overload(table, rule, formula, source, &binding, version)?;
        }
    }
    Ok(())
}

/// Returns the next version that needs a look.
fn check_overload(
    table: &Table,
    rule: &Rule,
    formula: &Formula,
    source: &RuleSource,
    binding: &Binding,
    version: Version,
) -> Checked<Option<Version>> {
    let (mut args, result) = call_types(table, rule, binding)
        .ok_or_else(|| Mistake::new(source.span, "a rule cannot have these types"))?;
    let constants = rule.params.iter().enumerate().filter(|(_, param)| param.constant);
    let constants: Vec<_> =
        constants.map(|(at, param)| (at, samples(table, rule, param, version))).collect();
    for (at, values) in &constants {
        args[*at].constant = values.first().copied();
    }
    let mut next = None;
    let mut attempt = |args: &[Arg]| -> Checked<()> {
        let call = Call { args, result: &result, version };
        let explain = |error: expand::Error, spans: &[Span]| {
            let span = error
                .node
                .and_then(|node| spans.get(usize::from(node)))
                .map_or(source.span, |span| *span);
            let mistake =
                Mistake::refused(span, error.refusal).note(describe_case(rule, binding, call));
            let works = |&later: &Version| {
                later > version
                    && expand::check(table, rule, formula, binding, Call { version: later, ..call })
                        .is_ok()
            };
            match Version::all().find(works) {
                Some(later) => mistake.help(format!("it works from DXIL {later}: say so with `since` or `added.\"{later}\"`, or `match version`")),
                None => mistake,
            }
        };
        let change = expand::check(table, rule, formula, binding, call)
            .map_err(|error| explain(error, &source.nodes))?;
        if let Some(domain) = &rule.domain {
            let test = Call { result: &Ty::Scalar(Scalar::I1), ..call };
            expand::check(table, rule, domain, binding, test)
                .map_err(|error| explain(error, &source.domain))?;
        }
        next = next.into_iter().chain(change).min();
        Ok(())
    };
    attempt(&args)?;
    // Each constant that the formula reads goes through its values while the others stand still.
    let is_read = |at: usize| formula.nodes.contains(&Node::Local(at as u16));
    for (at, values) in constants.iter().filter(|(at, _)| is_read(*at)) {
        for &value in values.iter().skip(1) {
            args[*at].constant = Some(value);
            attempt(&args)?;
        }
    }
    Ok(next)
}

fn describe_case(rule: &Rule, binding: &Binding, call: Call<'_>) -> String {
    let types = rule
        .vars
        .iter()
        .zip(binding.types)
        .filter_map(|(var, ty)| Some(format!("{} = {}", var.name, ty?)));
    let lens = rule
        .lens
        .iter()
        .zip(binding.lens)
        .filter_map(|(var, len)| Some(format!("{} = {}", var.name, len?)));
    let constants = rule
        .params
        .iter()
        .zip(call.args)
        .filter_map(|(param, arg)| Some(format!("{} = {}", param.name, arg.constant?)));
    let case = types.chain(lens).chain(constants).chain([format!("DXIL {}", call.version)]);
    format!("while lowering `{}` with {}", rule.intrinsic, joined(case))
}

/// The types that a rule must be tried with. Whether a cast is legal or a constant fits changes
/// only at a width that is named somewhere, so between two of those the ends stand for the rest.
fn telling_types(table: &Table, rule: &Rule) -> ScalarSet {
    let (mut edges, mut seen) = (0, Vec::new());
    let mut note = |set: ScalarSet| {
        let widths = set.intersection(ScalarSet::ANY_INT).0;
        edges |= (widths ^ widths << 1) | (widths ^ widths >> 1);
    };
    note(ScalarSet::OVERLOADS);
    let mut pending = vec![rule];
    while let Some(rule) = pending.pop() {
        let sets = rule.vars.iter().flat_map(|var| var.types.iter());
        sets.for_each(|(_, set)| note(set.scalars));
        for ty in rule.params.iter().map(|param| &param.ty).chain(&*rule.results) {
            if let Type::Scalar(ty) | Type::Vector(Elem::Scalar(ty), _) = *ty {
                note(ScalarSet::of(&[ty]));
            }
        }
        for node in
            rule.formula().into_iter().chain(&rule.domain).flat_map(|each| each.nodes.iter())
        {
            match node {
                Node::Property(_, Property::Bits) => return ALL_TYPES,
                Node::MatchType(_, arms) => arms.iter().for_each(|(set, _)| note(*set)),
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
    ScalarSet(edges).union(ScalarSet::FLOAT)
}

/// The overloads of a checked rule, with a few lengths to stand for any. None if they are too many.
pub(crate) fn all_overloads(rule: &Rule) -> Vec<Binding> {
    overloads(rule, ALL_TYPES, Span::default()).unwrap_or_default()
}

/// Every choice of the rule's variables, among `types`, that some version has.
fn overloads(rule: &Rule, types: ScalarSet, span: Span) -> Checked<Vec<Binding>> {
    let mut bindings = vec![Binding::default()];
    let mut vary = |count: usize, set: &dyn Fn(&mut Binding, usize)| {
        if bindings.len() * count > MAX_OVERLOADS {
            return Err(Mistake::new(
                span,
                format!("`{}` has more than {MAX_OVERLOADS} overloads", rule.intrinsic),
            ));
        }
        let varied = bindings.iter().flat_map(|&binding| {
            (0..count).map(move |choice| {
                let mut binding = binding;
                set(&mut binding, choice);
                binding
            })
        });
        bindings = varied.collect();
        Ok(())
    };
    for (at, var) in rule.vars.iter().enumerate() {
        let types: Vec<_> = var.ever().scalars.intersection(types).iter().collect();
        vary(types.len(), &|binding, choice| binding.types[at] = Some(types[choice]))?;
    }
    for (at, var) in rule.lens.iter().enumerate() {
        let mut lengths = var.lengths.to_vec();
        if lengths.is_empty() {
            let mentioned = edges(rule)
                .filter_map(|edge| u16::try_from(edge).ok())
                .filter(|lanes| (1..=1024).contains(lanes));
            lengths = SOME_LENGTHS.into_iter().chain(mentioned).collect();
            lengths.sort_unstable();
            lengths.dedup();
        }
        vary(lengths.len(), &|binding, choice| binding.lens[at] = Some(lengths[choice]))?;
    }
    Ok(bindings)
}

/// The values at and beside the ends of every arm that matches a constant.
fn edges(rule: &Rule) -> impl Iterator<Item = i128> {
    let nodes = rule.formula().map_or(&[][..], |formula| &formula.nodes);
    let arms = nodes.iter().filter_map(|node| match node {
        Node::MatchValue(subject, arms) if nodes[usize::from(*subject)] != Node::Version => {
            Some(arms.iter())
        }
        _ => None,
    });
    arms.flatten()
        .flat_map(|&(low, high, _)| [low.saturating_sub(1), low, high, high.saturating_add(1)])
}

/// The values to try for a constant operand: all of an enum's, or else the telling ones.
pub(super) fn samples(table: &Table, rule: &Rule, param: &Param, version: Version) -> Vec<u64> {
    let Type::Scalar(ty) = param.ty else { return Vec::new() };
    let mut values: Vec<u64> = match param.values {
        Some(id) => table[id].values.iter().map(|known| known.value).collect(),
        None => {
            let bits = (0..ty.bits()).map(|bit| 1 << bit).chain([0, ty.mask()]);
            bits.chain(edges(rule).filter_map(|edge| u64::try_from(edge).ok())).collect()
        }
    };
    let target = Target::new(version, Stage::Library);
    values.retain(|&value| {
        value <= ty.mask() && param.check_value(table, "", Constant::Int(value), target).is_ok()
    });
    values.sort_unstable();
    values.dedup();
    values
}

fn call_types(table: &Table, rule: &Rule, binding: &Binding) -> Option<(Vec<Arg>, Ty)> {
    let args = rule
        .params
        .iter()
        .map(|param| Some(Arg { ty: binding.instantiate(table, param.ty)?, constant: None }));
    Some((args.collect::<Option<_>>()?, binding.result(table, rule)?))
}

/// Refuses two forms of an intrinsic that match the same call.
fn check_apart(
    table: &Table,
    (rule, span): (&Rule, Span),
    (other, other_span): (&Rule, Span),
) -> Checked<()> {
    let shared = Version::all()
        .filter(|&version| rule.versions.contains(version) && other.versions.contains(version));
    let mut clash = shared
        .clone()
        .next()
        .filter(|_| rule.sig.is_empty() || other.sig.is_empty())
        .map(|version| ("any operands".to_owned(), version));
    if clash.is_none() && rule.params.len() == other.params.len() {
        // A call of one form may only show in the other direction, if that one is lane-wise.
        for (one, two) in [(rule, other), (other, rule)] {
            clash = clash.or(overloads(one, ALL_TYPES, span)?.iter().find_map(|binding| {
                let (args, result) = call_types(table, one, binding)?;
                let types: Vec<_> = args.iter().map(|arg| Some(arg.ty.clone())).collect();
                let rival = Binding::of(table, two, &types, Some(&result))?;
                let version = shared
                    .clone()
                    .find(|&v| binding.is_overload_of(one, v) && rival.is_overload_of(two, v))?;
                Some((format!("({})", joined(args.iter().map(|arg| &arg.ty))), version))
            }));
        }
    }
    clash.map_or(Ok(()), |(operands, version)| {
        let whose = |rule: &Rule| match rule.body {
            Body::Direct(op, _) => format!("`{}`", table[op].name),
            _ => "a rule".to_owned(),
        };
        Err(Mistake::new(
            span,
            format!(
                "`{}` is lowered twice, by {} and by {}",
                rule.intrinsic,
                whose(rule),
                whose(other)
            ),
        )
        .also(other_span, "the other one")
        .note(format!("both match a call with {operands} in DXIL {version}"))
        .help("remove one, or keep them apart by their types or versions"))
    })
}

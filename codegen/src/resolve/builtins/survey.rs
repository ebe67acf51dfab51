//! Expands a written builtin for every overload and version. That proves that its prototype fits
//! its lowering, and tells which versions and stages have it.

use dxtab_table::expand::{self, Action, Arg, Call, Expansion, Operand};
use dxtab_table::model::{
    Base, Builtin, Form, Gap, LenVar, Lengths, Overload, Passing, Rule, SHORT_LANES, Shape,
    SourceVar, Timeline, TypeVar, Versions, joined,
};
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{Stage, StageSet, Table, Version};

use super::lowering::{in_ir, keys_of};
use crate::diagnostic::{Checked, Diagnostic};
use crate::resolve::rule_source::RuleSource;
use crate::resolve::verify;
use crate::syntax::BuiltinEntry;

const VERSION_COUNT: usize = Version::LAST.minor() as usize + 1;
/// The lengths that stand for all long vectors: one odd, and one that halves evenly.
const LONG: [Option<u16>; 2] = [Some(SHORT_LANES + 1), Some(SHORT_LANES * 2)];

/// For each version, the stages in which some calls can all be lowered; `None` if they cannot.
#[derive(Clone, Copy)]
struct Reach([Option<StageSet>; VERSION_COUNT]);

impl Reach {
    const EVERYWHERE: Self = Self([Some(StageSet::ALL); VERSION_COUNT]);
    const NOWHERE: Self = Self([None; VERSION_COUNT]);

    fn at(&self, version: Version) -> Option<StageSet> {
        self.0[usize::from(version.minor())]
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| Some(self.0[at]?.intersection(other.0[at]?))))
    }

    /// The versions that either has, with the stages that suit those that have it.
    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.and(other).0[at].or(self.0[at]).or(other.0[at])))
    }

    /// The first unbroken run of versions, from `first` on.
    fn versions(&self, first: Version) -> Option<Versions> {
        let since =
            Version::possible().find(|&version| version >= first && self.at(version).is_some())?;
        let before =
            Version::possible().find(|&version| version > since && self.at(version).is_none());
        Some(Versions { since, before })
    }
}

/// A value for each version, without the repeats.
pub(super) fn timeline<T: Copy + PartialEq>(
    versions: Versions,
    at: impl Fn(Version) -> T,
) -> Timeline<T> {
    let mut entries: Vec<_> = versions.iter().map(|version| (version, at(version))).collect();
    entries.dedup_by(|later, earlier| later.1 == earlier.1);
    Timeline(entries.into())
}

/// Sets the builtin's versions and stages, and each form's elements by version and its gaps.
pub(super) fn settle(
    table: &Table,
    entry: &BuiltinEntry,
    sources: &[Vec<RuleSource>],
    builtin: &mut Builtin,
    forms: &mut [Form],
) -> Checked<()> {
    let stated = entry.since.is_some().then_some(builtin.versions.since);
    let mut reaches = Vec::new();
    for (form, sources) in forms.iter().zip(sources) {
        reaches.push(reach_by_key(table, form, sources, stated)?);
    }
    // A version has the builtin if it has some overload of every form.
    let of_form =
        |keys: &Vec<(Element, Reach)>| keys.iter().fold(Reach::NOWHERE, |all, key| all.or(key.1));
    let reach = reaches.iter().map(of_form).fold(Reach::EVERYWHERE, Reach::and);
    let place = sources[0][0].span;
    let versions = reach.versions(builtin.versions.since);
    builtin.versions = versions.ok_or_else(|| {
        Diagnostic::new(
            place,
            format!("no version can lower every signature of `{}`", builtin.name),
        )
    })?;

    let wanted = builtin.stages.at(builtin.versions.since);
    builtin.stages = timeline(builtin.versions, |version| {
        reach.at(version).unwrap_or_default().intersection(wanted)
    });
    let possible = builtin
        .stages
        .iter()
        .fold(StageSet::from(Stage::Library), |all, (_, stages)| all.union(stages));
    if let Some(list) = entry.stages.as_ref().filter(|_| !wanted.without(possible).is_empty()) {
        return Err(Diagnostic::new(
            list.span,
            format!(
                "`{}` cannot be lowered in these stages: {}",
                builtin.name,
                wanted.without(possible)
            ),
        )
        .help("leave `stages` out, and they follow from the lowering"));
    }
    for (form, keys) in forms.iter_mut().zip(reaches) {
        form.gaps = gaps(table, form, builtin.versions).into();
        if let Some(first) = form.vars.to_mut().first_mut() {
            let lowered = |version| {
                keys.iter().filter(|key| key.1.at(version).is_some()).map(|key| key.0).collect()
            };
            first.elements = timeline(builtin.versions, lowered);
        }
    }
    Ok(())
}

/// Where the overloads that HLSL can call can be lowered. None may be left without a version.
fn reach_by_key(
    table: &Table,
    form: &Form,
    sources: &[RuleSource],
    stated: Option<Version>,
) -> Checked<Vec<(Element, Reach)>> {
    let overloads = form.overloads(SourceVar::ever, &form.short_shapes());
    let mut all = Vec::new();
    for ((keys, rule), source) in form.lowerings.iter().zip(sources) {
        for key in keys.iter().filter(|&key| overloads.iter().any(|each| each.key(form) == key)) {
            let reach =
                reach_of(table, form, overloads.iter().filter(|each| each.key(form) == key));
            let possible = reach.versions(stated.unwrap_or(Version::FIRST));
            let versions =
                possible.filter(|versions| stated.is_none_or(|since| since == versions.since));
            let later =
                possible.filter(|_| versions.is_none()).map(|Versions { since, .. }| {
                    format!("it works from DXIL {since}: raise `since`, or leave it out")
                });
            // The rule checker has the words for a misfit, and tries every value of a constant.
            if versions.is_none() || rule.params.iter().any(|param| param.constant) {
                let versions =
                    versions.unwrap_or(Versions::since(stated.unwrap_or(table.newest_version())));
                verify::check_rule(table, &narrowed(form, rule, key, versions), source)
                    .map_err(|error| error.also(source.span, flattened(form, rule)))
                    .map_err(|error| later.into_iter().fold(error, Diagnostic::help))?;
            }
            let unfit = || {
                Diagnostic::new(
                    source.span,
                    format!("no version can lower every call of `{}` with `{key}`", rule.intrinsic),
                )
            };
            all.push((key, versions.map(|_| reach).ok_or_else(unfit)?));
        }
    }
    Ok(all)
}

/// The rule for one key, and for just the calls that must have a lowering.
fn narrowed(form: &Form, rule: &Rule, key: Element, versions: Versions) -> Rule {
    let vars = form.vars.iter().enumerate().map(|(at, var)| TypeVar {
        name: var.name.clone(),
        types: in_ir(if at == 0 { ElementSet::of(&[key]) } else { var.ever() }),
    });
    let lengths: Vec<_> = form.short_shapes().iter().map(|lanes| lanes.unwrap_or(1)).collect();
    let lens = rule.lens.iter().map(|var| LenVar::new(var.name.clone(), lengths.clone()));
    Rule { vars: vars.collect(), lens: lens.collect(), versions, ..rule.clone() }
}

/// The builtin's operands as its formula sees them.
fn flattened(form: &Form, rule: &Rule) -> String {
    let inputs = form.params.iter().filter(|param| param.passing != Passing::Out);
    let each = inputs.map(|param| match (param.ty.0, param.ty.1) {
        (Base::Element(_), Shape::Scalar | Shape::Vector(_)) => {
            format!("{}: {}", param.name, Overload::NONE.instantiate(param.ty).in_ir())
        }
        _ => param.name.to_string(),
    });
    format!("`{}` gives its formula ({})", rule.intrinsic, joined(each))
}

fn reach_of<'o>(
    table: &Table,
    form: &Form,
    overloads: impl Iterator<Item = &'o Overload>,
) -> Reach {
    let mut seen = Vec::new();
    let each = overloads.filter_map(|overload| {
        let Some(rule) = form.rule(overload) else { return Some(Reach::NOWHERE) };
        // What holds for one lane holds for all, and signs are gone in IR.
        let overload =
            Overload { lanes: overload.lanes.filter(|_| !rule.lens.is_empty()), ..*overload };
        let case = (overload.elements.map(Element::in_ir), overload.lanes);
        let is_new = !seen.contains(&case);
        is_new.then(|| {
            seen.push(case);
            reach_of_one(table, form, rule, &overload)
        })
    });
    each.fold(Reach::EVERYWHERE, Reach::and)
}

fn reach_of_one(table: &Table, form: &Form, rule: &Rule, overload: &Overload) -> Reach {
    if rule.formula().is_none() {
        return Reach::EVERYWHERE;
    }
    let (mut reach, result) = (Reach::NOWHERE, form.rule_result(overload));
    let mut last: Option<Expansion> = None;
    for version in Version::possible() {
        // A formula need not cover versions that the table lacks. They go on as its newest does.
        if version > table.newest_version() {
            reach.0[usize::from(version.minor())] = reach.at(table.newest_version());
            continue;
        }
        if last.as_ref().is_none_or(|last| last.next_change.is_some_and(|next| next <= version)) {
            let inputs = form.params.iter().filter(|param| param.passing != Passing::Out);
            let args = inputs.zip(rule.params.iter()).map(|(source, param)| Arg {
                ty: overload.instantiate(source.ty).in_ir(),
                constant: param
                    .constant
                    .then(|| verify::samples(table, rule, param, version).first().copied())
                    .flatten(),
            });
            let call = Call { args: &args.collect::<Vec<_>>(), result: &result, version };
            last = expand::expand(table, std::slice::from_ref(rule), call).ok();
        }
        reach.0[usize::from(version.minor())] =
            last.as_ref().map(|code| stages_of(table, rule, code, version));
    }
    reach
}

fn stages_of(table: &Table, rule: &Rule, code: &Expansion, version: Version) -> StageSet {
    let mut stages = StageSet::ALL;
    for step in &code.steps {
        let Action::Op(id, _) = step.action else { continue };
        stages = stages.intersection(table[id].stages.at(version));
        for (param, operand) in table[id].params.iter().zip(&step.operands) {
            // What a caller's own value of an enum needs is judged at each call.
            let pinned =
                param.values.filter(|&id| rule.params.iter().all(|own| own.values != Some(id)));
            if let (Some(id), &Operand::Const(_, value)) = (pinned, operand) {
                stages = table[id]
                    .needs_of(value)
                    .fold(stages, |left, need| left.intersection(need.stages));
            }
        }
    }
    stages
}

/// The calls that need no lowering and have none: those of C alone, and of long vectors.
fn gaps(table: &Table, form: &Form, versions: Versions) -> Vec<Gap> {
    let in_any_language = |var: &SourceVar| var.ever().union(var.also_in_c);
    let has_more_in_c = form.vars.iter().any(|var| !var.also_in_c.is_empty());
    let has_long = form.lowerings.iter().any(|(_, rule)| !rule.lens.is_empty())
        && !matches!(form.lengths, Lengths::Listed(_));
    let short = if has_more_in_c {
        form.overloads(in_any_language, &form.short_shapes())
    } else {
        Vec::new()
    };
    let is_only_in_c = |each: &Overload| {
        form.vars.iter().zip(each.elements).any(|(var, element)| var.also_in_c.contains(element))
    };
    let short: Vec<_> = short.into_iter().filter(is_only_in_c).collect();
    let long = if has_long { form.overloads(in_any_language, &LONG) } else { Vec::new() };

    let mut gaps: Vec<Gap> = Vec::new();
    for (long_only, overloads) in [(false, short), (true, long)] {
        for key in keys_of(form).iter() {
            let reach =
                reach_of(table, form, overloads.iter().filter(|each| each.key(form) == key));
            let Some(last) = versions.iter().rfind(|&version| reach.at(version).is_none()) else {
                continue;
            };
            let (keys, before) =
                (ElementSet::of(&[key]), versions.iter().find(|&version| version > last));
            match gaps.iter_mut().find(|gap| (gap.long_only, gap.before) == (long_only, before)) {
                Some(gap) => gap.keys = gap.keys.union(keys),
                None => gaps.push(Gap { keys, long_only, before }),
            }
        }
    }
    gaps
}

//! Finds the versions and stages in which a written builtin can be lowered.
//!
//! It expands the builtin's rules for every overload and version. That also shows that the
//! signatures fit the formulas. For example, a builtin whose formula calls `Dot2AddHalf` starts at
//! DXIL 1.4 because that op does, without a `since` of its own.

use dxtab_table::expand::{self, Action, Arg, Call, Expansion};
use dxtab_table::model::{
    Base, Builtin, Form, Gap, LenVar, Lengths, MAX_VARS, Overload, Pattern, Rule, SHORT_LANES,
    Scalar, Shape, SourceVar, Timeline, Versions, joined,
};
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{Stage, StageSet, Table, Version};
use rustc_hash::FxHashMap;

use super::lowering::{in_ir, keys_of};
use crate::diagnostic::{Checked, Diagnostic};
use crate::resolve::rule_source::RuleSource;
use crate::resolve::verify;
use crate::syntax::BuiltinEntry;

const VERSION_COUNT: usize = Version::LAST.minor() as usize + 1;
/// The lengths that stand for all long vectors: one odd, and one that halves evenly.
const LONG: [Option<u16>; 2] = [Some(SHORT_LANES + 1), Some(SHORT_LANES * 2)];

/// For each version, the stages in which some calls can all be lowered. `None` if that version
/// cannot lower them.
#[derive(Clone, Copy)]
struct Availability([Option<StageSet>; VERSION_COUNT]);

impl Availability {
    const EVERYWHERE: Self = Self([Some(StageSet::ALL); VERSION_COUNT]);
    const NOWHERE: Self = Self([None; VERSION_COUNT]);

    fn at(&self, version: Version) -> Option<StageSet> {
        self.0[usize::from(version.minor())]
    }

    fn set(&mut self, version: Version, stages: Option<StageSet>) {
        self.0[usize::from(version.minor())] = stages;
    }

    /// The versions that both have, with the stages that both have.
    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| Some(self.0[index]?.intersection(other.0[index]?))))
    }

    /// The versions that either has. Where both have one, it has the stages that both have.
    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| match (self.0[index], other.0[index]) {
            (Some(a), Some(b)) => Some(a.intersection(b)),
            (a, b) => a.or(b),
        }))
    }

    /// The first unbroken run of versions, from `first` on.
    fn versions(&self, first: Version) -> Option<Versions> {
        first_run(first, |version| self.at(version).is_some())
    }
}

/// The first unbroken run of versions, from `first` on, for which `exists` is true.
pub(super) fn first_run(first: Version, exists: impl Fn(Version) -> bool) -> Option<Versions> {
    let since = Versions::since(first).iter().find(|&version| exists(version))?;
    let before = Versions::since(since).iter().find(|&version| !exists(version));
    Some(Versions { since, before })
}

/// A value for each version, without the repeats.
pub(super) fn timeline<T: Copy + PartialEq>(
    versions: Versions,
    at: impl Fn(Version) -> T,
) -> Timeline<T> {
    let mut entries: Vec<_> = versions.iter().map(|version| (version, at(version))).collect();
    entries.dedup_by_key(|&mut (_, value)| value);
    Timeline(entries.into())
}

/// Sets the builtin's versions and stages, and each form's gaps and its elements by version.
pub(super) fn determine(
    table: &Table,
    entry: &BuiltinEntry,
    sources: &[Vec<RuleSource>],
    builtin: &mut Builtin,
    forms: &mut [Form],
) -> Checked<()> {
    let stated_since = entry.since.is_some().then_some(builtin.versions.since);
    // A version has the builtin if it has some overload of every form.
    let mut availability = Availability::EVERYWHERE;
    let mut keys_by_form = Vec::new();
    for (form, sources) in forms.iter().zip(sources) {
        let keys = Expander::new(table, form).by_key(sources, stated_since)?;
        let of_form = keys.iter().fold(Availability::NOWHERE, |all, &(_, of_key)| all.or(of_key));
        availability = availability.and(of_form);
        keys_by_form.push(keys);
    }
    let Some(versions) = availability.versions(builtin.versions.since) else {
        let message = format!("no version can lower every signature of `{}`", builtin.name);
        return Err(Diagnostic::new(sources[0][0].span, message));
    };
    builtin.versions = versions;
    set_stages(entry, builtin, &availability)?;

    for (form, keys) in forms.iter_mut().zip(keys_by_form) {
        form.gaps = Expander::new(table, form).gaps(versions).into();
        if let Some(first) = form.vars.to_mut().first_mut() {
            first.elements = timeline(versions, |version| {
                let lowered = keys.iter().filter(|(_, of_key)| of_key.at(version).is_some());
                lowered.map(|&(key, _)| key).collect()
            });
        }
    }
    Ok(())
}

/// Narrows the stages that the entry asks for to those in which the builtin can be lowered.
fn set_stages(
    entry: &BuiltinEntry,
    builtin: &mut Builtin,
    availability: &Availability,
) -> Checked<()> {
    let wanted = builtin.stages.at(builtin.versions.since);
    builtin.stages = timeline(builtin.versions, |version| {
        availability.at(version).unwrap_or_default().intersection(wanted)
    });

    let Some(list) = &entry.stages else { return Ok(()) };
    let mut impossible = wanted.without(Stage::Library.into());
    for (_, stages) in builtin.stages.iter() {
        impossible = impossible.without(stages);
    }
    if !impossible.is_empty() {
        return Err(list
            .error(format!("`{}` cannot be lowered in these stages: {impossible}", builtin.name))
            .help("leave `stages` out, and they follow from the lowering"));
    }
    Ok(())
}

/// What an expansion depends on: the index of the lowering, the elements in IR, and the lanes.
type Case = (usize, [Scalar; MAX_VARS], Option<u16>);

/// Expands the overloads of one form.
struct Expander<'t> {
    table: &'t Table,
    form: &'t Form,
    /// Many overloads are one case, such as those for `int`, `uint` and `uint3`.
    known: FxHashMap<Case, Availability>,
}

impl<'t> Expander<'t> {
    fn new(table: &'t Table, form: &'t Form) -> Self {
        Self { table, form, known: FxHashMap::default() }
    }

    /// Where the overloads of each key that HLSL can call can be lowered. It is an error if no
    /// version lowers them, or if the entry has a `since` and that version does not.
    fn by_key(
        &mut self,
        sources: &[RuleSource],
        stated_since: Option<Version>,
    ) -> Checked<Vec<(Element, Availability)>> {
        let form = self.form;
        let overloads = form.overloads(SourceVar::ever, &form.short_shapes());
        let callable: ElementSet = overloads.iter().map(|overload| overload.key(form)).collect();
        let mut all = Vec::new();
        for ((keys, rule), source) in form.lowerings.iter().zip(sources) {
            for key in keys.intersection(callable).iter() {
                let availability = self.of_key(key, &overloads);
                match availability.versions(stated_since.unwrap_or(Version::FIRST)) {
                    Some(versions) if stated_since.is_none_or(|since| since == versions.since) => {
                        // Only one value of each constant was tried so far.
                        if rule.params.iter().any(|param| param.constant) {
                            self.check_rule(rule, source, key, versions)?;
                        }
                    }
                    later => return Err(self.explain(rule, source, key, stated_since, later)),
                }
                all.push((key, availability));
            }
        }
        Ok(all)
    }

    /// The error for a key that cannot be lowered, or only in the `later` versions.
    fn explain(
        &self,
        rule: &Rule,
        source: &RuleSource,
        key: Element,
        stated_since: Option<Version>,
        later: Option<Versions>,
    ) -> Diagnostic {
        let versions = Versions::since(stated_since.unwrap_or(self.table.newest_version()));
        // The checker of rules can point at the part of the formula that fails.
        let Err(error) = self.check_rule(rule, source, key, versions) else {
            let name = &rule.intrinsic;
            let message = format!("no version can lower every call of `{name}` with `{key}`");
            return Diagnostic::new(source.span, message);
        };
        match later {
            Some(Versions { since, .. }) => {
                error.help(format!("it works from DXIL {since}: raise `since`, or leave it out"))
            }
            None => error,
        }
    }

    /// Checks the rule for one key, and for just the calls that must have a lowering.
    fn check_rule(
        &self,
        rule: &Rule,
        source: &RuleSource,
        key: Element,
        versions: Versions,
    ) -> Checked<()> {
        let mut narrowed = Rule { versions, ..rule.clone() };
        for (index, var) in narrowed.vars.to_mut().iter_mut().enumerate() {
            let elements =
                if index == 0 { ElementSet::of(&[key]) } else { self.form.vars[index].ever() };
            var.types = in_ir(elements);
        }
        let shapes = self.form.short_shapes();
        for var in narrowed.lens.to_mut() {
            let lengths: Vec<_> = shapes.iter().map(|lanes| lanes.unwrap_or(1)).collect();
            *var = LenVar::new(var.name.clone(), lengths);
        }
        verify::check_rule(self.table, &narrowed, source)
            .map_err(|error| error.also(source.span, self.describe_operands(rule)))
    }

    /// The builtin's operands as its formula sees them.
    fn describe_operands(&self, rule: &Rule) -> String {
        let operands = self.form.inputs().map(|param| match param.ty {
            Pattern(Base::Element(_), Shape::Scalar | Shape::Vector(_)) => {
                format!("{}: {}", param.name, Overload::NONE.instantiate(param.ty).in_ir())
            }
            _ => param.name.to_string(),
        });
        format!("`{}` gives its formula ({})", rule.intrinsic, joined(operands))
    }

    /// Where all those of `overloads` that have this key can be lowered.
    fn of_key(&mut self, key: Element, overloads: &[Overload]) -> Availability {
        let Self { table, form, .. } = *self;
        let lowering = form.lowerings.iter().position(|(keys, _)| keys.contains(key));
        let mut availability = Availability::EVERYWHERE;
        for mut overload in overloads.iter().copied().filter(|overload| overload.key(form) == key) {
            let Some(index) = lowering else { return Availability::NOWHERE };
            let (_, rule) = &form.lowerings[index];
            if rule.lens.is_empty() {
                // The rule is lane-wise, so what holds for one lane holds for all.
                overload.lanes = None;
            }
            let case = (index, overload.elements.map(Element::in_ir), overload.lanes);
            let known = self.known.entry(case);
            let of_case = known.or_insert_with(|| of_overload(table, form, rule, &overload));
            availability = availability.and(*of_case);
        }
        availability
    }

    /// The calls that need no lowering and have none: those of C alone, and of long vectors.
    fn gaps(&mut self, versions: Versions) -> Vec<Gap> {
        let mut gaps: Vec<Gap> = Vec::new();
        for (long_only, overloads) in [(false, only_in_c(self.form)), (true, long(self.form))] {
            for key in keys_of(self.form).iter() {
                let availability = self.of_key(key, &overloads);
                let is_missing = |&version: &Version| availability.at(version).is_none();
                let Some(last_missing) = versions.iter().rfind(is_missing) else { continue };
                let before = versions.iter().find(|&version| version > last_missing);
                let keys = ElementSet::of(&[key]);
                let is_alike = |gap: &&mut Gap| gap.long_only == long_only && gap.before == before;
                match gaps.iter_mut().find(is_alike) {
                    Some(gap) => gap.keys = gap.keys.union(keys),
                    None => gaps.push(Gap { keys, long_only, before }),
                }
            }
        }
        gaps
    }
}

/// The overloads of short vectors that C can call and HLSL cannot.
fn only_in_c(form: &Form) -> Vec<Overload> {
    if form.vars.iter().all(|var| var.also_in_c.is_empty()) {
        return Vec::new();
    }
    let mut overloads = form.overloads(SourceVar::in_any_language, &form.short_shapes());
    overloads.retain(|overload| {
        let mut choices = form.vars.iter().zip(overload.elements);
        choices.any(|(var, element)| var.also_in_c.contains(element))
    });
    overloads
}

/// The overloads that stand for long vectors, if their lowering could differ from the short ones'.
fn long(form: &Form) -> Vec<Overload> {
    let is_lanewise = form.lowerings.iter().all(|(_, rule)| rule.lens.is_empty());
    if is_lanewise || matches!(form.lengths, Lengths::Listed(_)) {
        return Vec::new();
    }
    form.overloads(SourceVar::in_any_language, &LONG)
}

fn of_overload(table: &Table, form: &Form, rule: &Rule, overload: &Overload) -> Availability {
    if rule.formula().is_none() {
        return Availability::EVERYWHERE;
    }
    let mut availability = Availability::NOWHERE;
    let mut expansion: Option<Expansion> = None;
    for version in table.versions() {
        let still_holds = |code: &Expansion| code.next_change.is_none_or(|next| version < next);
        if !expansion.as_ref().is_some_and(still_holds) {
            expansion = expand_overload(table, form, rule, overload, version);
        }
        let stages = expansion.as_ref().map(|code| stages_of(table, rule, code, version));
        availability.set(version, stages);
    }
    // A formula need not cover versions that the table lacks. They go on as its newest does.
    let newest = table.newest_version();
    for version in Versions::since(newest).iter() {
        availability.set(version, availability.at(newest));
    }
    availability
}

/// Each constant operand has the first value that it may have.
fn expand_overload(
    table: &Table,
    form: &Form,
    rule: &Rule,
    overload: &Overload,
    version: Version,
) -> Option<Expansion> {
    let mut args = Vec::new();
    for (input, param) in form.inputs().zip(rule.params.iter()) {
        let mut constant = None;
        if param.constant {
            constant = verify::samples(table, rule, param, version).first().copied();
        }
        args.push(Arg { ty: overload.instantiate(input.ty).in_ir(), constant });
    }
    let call = Call { args: &args, result: &form.rule_result(overload), version };
    expand::expand(table, std::slice::from_ref(rule), call).ok()
}

/// The stages that may run this code.
fn stages_of(table: &Table, rule: &Rule, code: &Expansion, version: Version) -> StageSet {
    let mut stages = StageSet::ALL;
    for step in &code.steps {
        let Action::Op(op, _) = step.action else { continue };
        stages = stages.intersection(table[op].stages.at(version));
        for (param, operand) in table[op].params.iter().zip(&step.operands) {
            let (Some(id), Some(value)) = (param.values, operand.constant()) else { continue };
            // If the value comes from the caller, sema checks it at each call.
            if rule.params.iter().any(|own| own.values == Some(id)) {
                continue;
            }
            for need in table[id].needs_of(value) {
                stages = stages.intersection(need.stages);
            }
        }
    }
    stages
}

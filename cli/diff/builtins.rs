//! Compares builtins by the calls that they accept, and not by how their signatures are written.

use std::collections::{BTreeMap, BTreeSet};

use dxtab_codegen::catalog::words;
use dxtab_table::model::{Builtin, Form, Overload, Passing, SHORT_LANES, SourceVar, joined};
use dxtab_table::source_type::ElementSet;
use dxtab_table::{Table, Version};

use super::intrinsics::{compare_bodies, compare_constants, describe_body};
use super::pair::{Pair, set};
use super::subject::Impact::{self, Breaking, Compatible};
use super::subject::{Subject, compare_by_name, version_suffix};

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let builtins =
        tables.map(|table| table.builtins.iter().map(|builtin| (&*builtin.name, builtin)));
    compare_by_name("builtin", builtins, |subject, builtins| {
        compare_builtin(subject, tables, builtins);
    })
}

fn compare_builtin(subject: &mut Subject, tables: Pair<&Table>, builtins: Pair<&Builtin>) {
    let Pair { old, new } = builtins;
    let versions = builtins.map(|builtin| builtin.versions);
    subject.compare_versions(versions.map(|versions| versions.iter()));
    let common = versions.common();
    subject.compare_stages(&common, builtins.map(|builtin| &builtin.stages));

    let loses_c = old.is_in_c() && !new.is_in_c();
    let loses_hlsl = old.is_in_hlsl() && !new.is_in_hlsl();
    let languages = builtins.map(|builtin| &builtin.languages);
    subject.compare_value("languages", Impact::breaking_if(loses_c || loses_hlsl), languages);

    if old.forms != new.forms {
        compare_calls(subject, tables.zip(builtins), &common);
        compare_conversions(subject, builtins);
        compare_types_in_c(subject, builtins);
    }

    let bodies = tables
        .zip(builtins)
        .map(|(table, builtin)| set(builtin.rules().map(|rule| describe_body(table, rule))));
    if bodies.differs() {
        compare_bodies(subject, &bodies);
    } else {
        compare_lowerings(subject, tables.zip(builtins));
        compare_constants(subject, builtins.map(Builtin::rules));
    }

    let attributes = builtins.map(|builtin| set(&*builtin.attributes));
    subject.compare_sets("attributes", "the attribute", Compatible, attributes);
    let hlsl_names = builtins.map(|builtin| set(&builtin.hlsl));
    subject.compare_sets("hlsl", "the HLSL name", Compatible, hlsl_names);
    let declared_by = builtins.map(|builtin| if builtin.in_clang { "clang" } else { "header" });
    subject.compare_value("declaration", Compatible, declared_by);
    subject.compare_doc(builtins.map(|builtin| &builtin.doc));
}

/// Compares which operands convert their arguments, among the operands that both builtins have.
fn compare_conversions(subject: &mut Subject, builtins: Pair<&Builtin>) {
    let operands = builtins.map(passing_by_operand);
    let mut shared = Vec::new();
    for (&(count, number), &old) in &operands.old {
        if let Some(&new) = operands.new.get(&(count, number)) {
            shared.push((number, Pair { old, new }));
        }
    }
    let passed_as = |kinds: &[Passing]| {
        let mut numbers = Pair { old: BTreeSet::new(), new: BTreeSet::new() };
        for (number, passing) in &shared {
            if kinds.contains(&passing.old) {
                numbers.old.insert(number.to_string());
            }
            if kinds.contains(&passing.new) {
                numbers.new.insert(number.to_string());
            }
        }
        numbers
    };
    let converted = passed_as(&[Passing::Converted]);
    subject.compare_sets("conversions", "conversions for operand", Breaking, converted);
    let literals = passed_as(&[Passing::Converted, Passing::Literal]);
    subject.compare_sets("conversions", "literals of other types for operand", Breaking, literals);
}

/// The key is the number of operands in the form, and the operand's number from 1.
fn passing_by_operand(builtin: &Builtin) -> BTreeMap<(usize, usize), Passing> {
    let mut operands = BTreeMap::new();
    for form in builtin.forms.iter() {
        for (index, param) in form.params.iter().enumerate() {
            operands.insert((form.params.len(), index + 1), param.passing);
        }
    }
    operands
}

/// Compares the types that only C may pass. [`compare_calls`] reports those that HLSL gains or
/// loses.
fn compare_types_in_c(subject: &mut Subject, builtins: Pair<&Builtin>) {
    let types = |elements_of: fn(&SourceVar) -> ElementSet| {
        builtins.map(|builtin| {
            let vars = builtin.forms.iter().flat_map(|form| form.vars.iter());
            set(vars.flat_map(|var| elements_of(var).iter()))
        })
    };
    let only_in_c = types(|var| var.also_in_c);
    let all = types(SourceVar::ever);
    let changed = Pair { old: &only_in_c.old - &all.new, new: &only_in_c.new - &all.old };
    subject.compare_sets("overloads", "in C the type", Breaking, changed);
}

/// Two builtins with the same formulas may still use them for different types.
fn compare_lowerings(subject: &mut Subject, builtins: Pair<(&Table, &Builtin)>) {
    let bodies = builtins.map(|(table, builtin)| bodies_by_type(table, builtin));
    for (ty, old) in &bodies.old {
        if let Some(new) = bodies.new.get(ty)
            && set(old) != set(new)
        {
            let message =
                format!("rule for `{ty}` changed from `{}` to `{}`", joined(old), joined(new));
            subject.report("rule", Compatible, message);
        }
    }
}

fn bodies_by_type(table: &Table, builtin: &Builtin) -> BTreeMap<&'static str, Vec<String>> {
    let mut bodies: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (elements, rule) in builtin.forms.iter().flat_map(|form| form.lowerings.iter()) {
        for element in elements.iter() {
            bodies.entry(element.name()).or_default().push(describe_body(table, rule));
        }
    }
    bodies
}

fn compare_calls(subject: &mut Subject, builtins: Pair<(&Table, &Builtin)>, versions: &[Version]) {
    let mut differences = Vec::new();
    for &version in versions {
        let Pair { old, new } = builtins.map(|(table, builtin)| Calls::of(table, builtin, version));
        // A call that only one of them accepts is not reported again for its lowering.
        let lowered = Pair { old: &old.lowered & &new.accepted, new: &new.lowered & &old.accepted };
        let accepted = Pair { old: old.accepted, new: new.accepted };
        differences.push(((accepted.without_common(), lowered.without_common()), version));
    }
    for ((accepted, lowered), when) in words::grouped(differences) {
        let first = subject.changes.len();
        subject.compare_sets("overloads", "the overload", Breaking, accepted);
        subject.compare_sets("rule", "the lowering of", Breaking, lowered);
        for change in &mut subject.changes[first..] {
            change.message += &version_suffix(&when, versions);
        }
    }
}

/// The calls of a builtin in one version, each spelled by its types.
#[derive(Default)]
struct Calls {
    accepted: BTreeSet<String>,
    lowered: BTreeSet<String>,
}

impl Calls {
    fn of(table: &Table, builtin: &Builtin, version: Version) -> Self {
        // One long vector stands for them all.
        const LONG: Option<u16> = Some(SHORT_LANES + 1);

        let mut calls = Self::default();
        for form in builtin.forms.iter() {
            let mut shapes = form.short_shapes();
            if form.is_shaped() && form.lengths.allows(LONG) {
                shapes.push(LONG);
            }
            for overload in form.overloads(|var| var.elements.at(version), &shapes) {
                let call = spell_call(table, form, &overload);
                if form.gap(&overload, version).is_none() {
                    calls.lowered.insert(call.clone());
                }
                calls.accepted.insert(call);
            }
        }
        calls
    }
}

/// For example `(out float2, const uint <= 3) -> void`.
fn spell_call(table: &Table, form: &Form, overload: &Overload) -> String {
    let mut params = Vec::new();
    for param in form.params.iter() {
        let mut text = String::new();
        if param.passing == Passing::Out {
            text += "out ";
        }
        if param.constant {
            text += "const ";
        }
        match param.values {
            Some(id) => text += &table[id].name,
            None => text += &overload.instantiate(param.ty).to_string(),
        }
        if let Some(max) = param.max {
            text += &format!(" <= {max}");
        }
        params.push(text);
    }
    let result = form.result.map_or("void".into(), |ty| overload.instantiate(ty).to_string());
    format!("({}) -> {result}", joined(params))
}

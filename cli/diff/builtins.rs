//! Builtins, by the calls that they accept rather than by how their signatures are written.

use std::collections::{BTreeMap, BTreeSet};

use dxtab_codegen::catalog::words;
use dxtab_table::model::{Builtin, Form, Overload, Passing, SHORT_LANES, SourceVar, joined};
use dxtab_table::source_type::ElementSet;
use dxtab_table::{Table, Version};

use super::intrinsics::{compare_bodies, compare_constants, meaning};
use super::{Pair, Subject, by_name, limited, set};

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let builtins =
        tables.map(|table| table.builtins.iter().map(|builtin| (&*builtin.name, builtin)));
    by_name("builtin", builtins, |subject, builtins| compare_builtin(subject, tables, builtins))
}

fn compare_builtin(subject: &mut Subject, tables: Pair<&Table>, builtins: Pair<&Builtin>) {
    let versions = builtins.map(|builtin| builtin.versions);
    subject.versions(versions.map(|versions| versions.iter().collect()));
    let common = versions.common();
    subject.stages(&common, builtins.map(|builtin| &builtin.stages));
    let loses_language = [Builtin::is_in_c, Builtin::is_in_hlsl]
        .iter()
        .any(|is_in| is_in(builtins.old) && !is_in(builtins.new));
    subject.value("languages", loses_language, builtins.map(|builtin| &builtin.languages));
    if builtins.map(|builtin| &builtin.forms).differs() {
        compare_calls(subject, tables.zip(builtins), &common);
        compare_conversions(subject, builtins);
        compare_types_in_c(subject, builtins);
    }
    let bodies = tables
        .zip(builtins)
        .map(|(table, builtin)| set(builtin.rules().map(|rule| meaning(table, rule))));
    compare_bodies(subject, &bodies);
    if !bodies.differs() {
        compare_lowerings(subject, tables.zip(builtins));
        compare_constants(subject, builtins.map(Builtin::rules));
    }
    subject.members(
        "attributes",
        "the attribute",
        false,
        builtins.map(|builtin| set(&*builtin.attributes)),
    );
    subject.members("hlsl", "the HLSL name", false, builtins.map(|builtin| set(&builtin.hlsl)));
    subject.value(
        "declaration",
        false,
        builtins.map(|builtin| if builtin.in_clang { "clang" } else { "header" }),
    );
    subject.doc(builtins.map(|builtin| &*builtin.doc));
}

/// What an argument may be besides its operand's very type, where both have the operand.
fn compare_conversions(subject: &mut Subject, builtins: Pair<&Builtin>) {
    let operands = builtins.map(|builtin| {
        let places = builtin.forms.iter().flat_map(|form| {
            form.params.iter().zip(1..).map(|(param, at)| ((form.params.len(), at), param.passing))
        });
        BTreeMap::from_iter(places)
    });
    let shared: Vec<_> = operands.old.keys().filter(|key| operands.new.contains_key(key)).collect();
    let having = |kinds: &[Passing]| {
        Pair { old: &operands.old, new: &operands.new }
            .map(|all| set(shared.iter().filter(|key| kinds.contains(&all[key])).map(|key| key.1)))
    };
    subject.members("conversions", "conversions for operand", true, having(&[Passing::Converted]));
    let literals = having(&[Passing::Converted, Passing::Literal]);
    subject.members("conversions", "literals of other types for operand", true, literals);
}

/// The types that only C may pass. One that HLSL has gained or lost is told with the calls.
fn compare_types_in_c(subject: &mut Subject, builtins: Pair<&Builtin>) {
    let types = |of: fn(&SourceVar) -> ElementSet| {
        builtins.map(|builtin| {
            let vars = builtin.forms.iter().flat_map(|form| form.vars.iter());
            set(vars.flat_map(|var| of(var).iter()))
        })
    };
    let (in_c, in_all) = (types(|var| var.also_in_c), types(SourceVar::ever));
    let only = Pair { old: &in_c.old - &in_all.new, new: &in_c.new - &in_all.old };
    subject.members("overloads", "in C the type", true, only);
}

/// The same formulas may serve other types.
fn compare_lowerings(subject: &mut Subject, builtins: Pair<(&Table, &Builtin)>) {
    let by_key = builtins.map(|(table, builtin)| {
        let lowerings = builtin.forms.iter().flat_map(|form| form.lowerings.iter());
        let each = lowerings
            .flat_map(|(keys, rule)| keys.iter().map(|key| (key.name(), meaning(table, rule))));
        BTreeMap::from_iter(words::grouped(each))
    });
    for (key, old) in &by_key.old {
        if let Some(new) = by_key.new.get(key).filter(|&new| set(new) != set(old)) {
            let message =
                format!("rule for `{key}` changed from `{}` to `{}`", joined(old), joined(new));
            subject.say("rule", false, message);
        }
    }
}

fn compare_calls(subject: &mut Subject, builtins: Pair<(&Table, &Builtin)>, versions: &[Version]) {
    let changes = versions.iter().map(|&version| {
        let Pair { old, new } = builtins.map(|(table, builtin)| calls(table, builtin, version));
        let lowered = Pair { old: &old.1 & &new.0, new: &new.1 & &old.0 };
        let only = |old: &BTreeSet<_>, new| (old - new, new - old);
        ((only(&old.0, &new.0), only(&lowered.old, &lowered.new)), version)
    });
    for ((accepted, lowered), when) in words::grouped(changes) {
        let first = subject.changes.len();
        subject.members(
            "overloads",
            "the overload",
            true,
            Pair { old: accepted.0, new: accepted.1 },
        );
        subject.members("rule", "the lowering of", true, Pair { old: lowered.0, new: lowered.1 });
        subject.changes[first..]
            .iter_mut()
            .for_each(|change| change.message += &limited(&when, versions));
    }
}

/// The calls that are accepted in a version, and those of them that lower.
fn calls(
    table: &Table,
    builtin: &Builtin,
    version: Version,
) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut accepted, mut lowered) = (BTreeSet::new(), BTreeSet::new());
    for form in builtin.forms.iter() {
        // One long vector stands for them all.
        let long = Some(SHORT_LANES + 1)
            .filter(|&lanes| form.is_shaped() && form.lengths.allows(Some(lanes)));
        let shapes: Vec<_> = form.short_shapes().into_iter().chain(long.map(Some)).collect();
        for overload in form.overloads(|var| var.elements.at(version), &shapes) {
            let call = spelled(table, form, &overload);
            lowered.extend(form.gap(&overload, version).is_none().then(|| call.clone()));
            accepted.insert(call);
        }
    }
    (accepted, lowered)
}

fn spelled(table: &Table, form: &Form, overload: &Overload) -> String {
    let params = form.params.iter().map(|param| {
        let words = [
            (param.passing == Passing::Out).then(|| "out".into()),
            param.constant.then(|| "const".into()),
            Some(param.values.map_or_else(
                || overload.instantiate(param.ty).to_string(),
                |id| table[id].name.to_string(),
            )),
            param.max.map(|max| format!("<= {max}")),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    });
    let result = form.result.map_or("void".into(), |ty| overload.instantiate(ty).to_string());
    format!("({}) -> {result}", joined(params))
}

//! Intrinsics: which calls lower, and how. Forms are paired by the types in their signatures.

use std::collections::BTreeSet;

use dxtab_codegen::all_overloads;
use dxtab_codegen::catalog::{Item, Paths, words};
use dxtab_table::model::{
    Body, DerivedLength, Elem, Factor, Node, Rule, Ty, Type, TypeSet, joined,
};
use dxtab_table::{Table, Version};

use super::ops::compare_operands;
use super::{Pair, Subject, by_name, set};

const KIND: &str = "intrinsic";

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let intrinsics = tables.map(|table| {
        let forms = table.rules.chunk_by(|a, b| a.intrinsic == b.intrinsic);
        forms.map(|forms| (&*forms[0].intrinsic, forms))
    });
    let mut subjects =
        by_name(KIND, intrinsics, |subject, forms| compare_forms(subject, tables, forms));
    subjects.iter_mut().for_each(|subject| subject.name.insert_str(0, "llvm."));
    subjects
}

/// `DXIL.td` only says which op an intrinsic maps to, and leaves the rest to C++.
pub(super) fn compare_mappings(tables: Pair<&Table>, old_is_llvm: bool) -> Vec<Subject> {
    let paths = tables.map(Paths::new);
    let llvm = if old_is_llvm { tables.old } else { tables.new };
    let names: BTreeSet<_> = llvm.rules.iter().map(|rule| &*rule.intrinsic).collect();
    let subject = |name| {
        let ops = tables.zip(Pair { old: &paths.old, new: &paths.new });
        let ops = ops.map(|(table, paths)| {
            paths.ops(Item::Intrinsic(name)).map(|id| &table[id]).collect::<Vec<_>>()
        });
        let mut subject = Subject::new(KIND, &format!("llvm.{name}"), None);
        if !ops.old.iter().any(|old| ops.new.iter().any(|new| new.opcode == old.opcode)) {
            let Pair { old, new } = ops.map(|ops| match &ops[..] {
                [] => "no op".into(),
                ops => joined(ops.iter().map(|op| format!("`{}`", op.name))),
            });
            subject.say(
                "rule",
                tables.new.rules_named(name).is_empty(),
                format!("lowers to {new}, not to {old}"),
            );
        }
        subject
    };
    names.into_iter().map(subject).collect()
}

fn compare_forms(subject: &mut Subject, tables: Pair<&Table>, forms: Pair<&[Rule]>) {
    let lowered = tables.zip(forms).map(|(table, forms)| {
        let lowered = forms.iter().filter(|rule| !matches!(rule.body, Body::Refused(_)));
        words::grouped(lowered.map(|rule| (shape(table, rule), rule)))
    });
    let shapes = Pair { old: &lowered.old, new: &lowered.new };
    subject.members(
        "signature",
        "the form",
        true,
        shapes.map(|groups| set(groups.iter().map(|group| &group.0))),
    );
    for (shape, old) in &lowered.old {
        let Some((_, new)) = lowered.new.iter().find(|group| group.0 == *shape) else { continue };
        let of = if lowered.old.len() > 1 { format!(" in `{shape}`") } else { String::new() };
        let first = subject.changes.len();
        compare_shape(subject, &of, Pair { old, new });
        if !subject.changes[first..].iter().any(|change| change.breaking) {
            compare_combinations(subject, Pair { old, new });
        }
        compare_resources(subject, tables, Pair { old, new });
        compare_operands(subject, tables, Pair { old: &old[0].params, new: &new[0].params });
    }
    let bodies =
        tables.zip(forms).map(|(table, forms)| set(forms.iter().map(|rule| meaning(table, rule))));
    compare_bodies(subject, &bodies);
    if !bodies.differs() {
        compare_constants(subject, forms.map(<[_]>::iter));
    }
    let domains = forms.map(|forms| {
        set(forms.iter().filter_map(|rule| rule.domain.as_ref()).map(|domain| &domain.text))
    });
    subject.members("domain", "the domain", false, domains);
    subject.value(
        "precision",
        false,
        forms.map(
            |forms| if forms.iter().any(|rule| rule.approximate) { "approximate" } else { "exact" },
        ),
    );
    let docs = forms.map(|forms| forms.iter().map(|rule| &*rule.doc).collect::<String>());
    subject.doc(Pair { old: &docs.old, new: &docs.new });
}

/// Compares the forms that have the same operand types, taken together.
fn compare_shape(subject: &mut Subject, of: &str, forms: Pair<&[&Rule]>) {
    let at = |forms: &[&Rule], version| forms.iter().any(|rule| rule.versions.contains(version));
    let versions = forms
        .map(|forms| Version::possible().filter(|&version| at(forms, version)).collect::<Vec<_>>());
    let common: Vec<_> =
        versions.old.iter().copied().filter(|version| versions.new.contains(version)).collect();
    subject.versions(versions);
    let vars = &forms.new[0].vars;
    for (index, var) in vars.iter().enumerate() {
        let of = if vars.len() > 1 { format!(" of `{}`{of}", var.name) } else { of.into() };
        subject.overloads(&of, &common, |version| {
            forms.map(|forms| {
                let sets = forms
                    .iter()
                    .filter(|rule| rule.versions.contains(version))
                    .filter_map(|rule| rule.vars.get(index));
                sets.fold(TypeSet::NONE, |all, var| all.union(var.types.at(version)))
            })
        });
    }
    for index in 0..forms.new[0].lens.len() {
        let lens = forms
            .map(|forms| forms.iter().filter_map(|rule| rule.lens.get(index)).collect::<Vec<_>>());
        let takes_any = lens.new.iter().any(|len| len.lengths.is_empty());
        let lengths = lens.map(|lens| {
            set(lens.iter().flat_map(|len| match &*len.lengths {
                [] => vec!["any".into()],
                listed => listed.iter().map(u16::to_string).collect(),
            }))
        });
        subject.members("overloads", "the vector length", !takes_any, lengths);
    }
}

/// Each variable may keep its types while the forms pair them in other ways.
fn compare_combinations(subject: &mut Subject, forms: Pair<&[&Rule]>) {
    let mut lost = BTreeSet::new();
    for rule in forms.old.iter().filter(|_| forms.new.len() > 1 && forms.differs()) {
        for binding in all_overloads(rule) {
            let is_lost = |version| {
                binding.is_overload_of(rule, version)
                    && !forms.new.iter().any(|new| binding.is_overload_of(new, version))
            };
            if Version::possible().any(is_lost) {
                let types = binding.types.iter().flatten().map(ToString::to_string);
                lost.insert(joined(types.chain(binding.lens.iter().flatten().map(u16::to_string))));
            }
        }
    }
    subject.members("overloads", "the overload", true, Pair { old: lost, new: BTreeSet::new() });
}

/// Formulas that read the same may name constants that have other values.
pub(super) fn compare_constants<'t>(
    subject: &mut Subject,
    rules: Pair<impl Iterator<Item = &'t Rule>>,
) {
    let numbers = rules.map(|rules| {
        let nodes = rules.filter_map(Rule::formula).flat_map(|formula| formula.nodes.iter());
        set(nodes
            .filter_map(|node| if let Node::Float(number) = node { Some(number) } else { None }))
    });
    let Pair { old, new } = &numbers;
    subject.value("constant", false, Pair { old: old - new, new: new - old }.map(joined));
}

pub(super) fn compare_bodies(subject: &mut Subject, bodies: &Pair<BTreeSet<String>>) {
    let Pair { old, new } = bodies;
    let only = Pair { old: old - new, new: new - old };
    if !only.old.is_empty() && !only.new.is_empty() {
        subject.value("rule", false, only.map(joined));
    }
}

/// The types of a form, whatever it calls its operands and variables.
fn shape(table: &Table, rule: &Rule) -> String {
    if rule.sig.is_empty() {
        return "(..)".into();
    }
    let vars = ["T", "U", "V", "W"].map(String::from);
    let mut free_names = ["N", "M", "K", "L"].into_iter();
    let lens = rule.lens.iter().map(|var| match &var.derived {
        Some(derived) => spell_derived(derived),
        None => free_names.next().unwrap_or_default().to_owned(),
    });
    let lens: Vec<_> = lens.collect();
    // Which resources an operand takes is compared by itself, whatever their set is called.
    let spell = |ty| match ty {
        Type::Resource(_, None) => "Resource".to_owned(),
        Type::Resource(_, Some(Elem::Scalar(scalar))) => format!("Resource<{scalar}>"),
        Type::Resource(_, Some(Elem::Var(var))) => format!("Resource<{}>", vars[usize::from(var)]),
        _ => words::pattern(table, ty, &vars, &lens),
    };
    let results = match &*rule.results {
        [] => "void".into(),
        [only] => spell(*only),
        several => format!("({})", joined(several.iter().copied().map(spell))),
    };
    format!("({}) -> {results}", joined(rule.params.iter().map(|param| spell(param.ty))))
}

/// What a rule does, on one line.
pub(super) fn meaning(table: &Table, rule: &Rule) -> String {
    match &rule.body {
        Body::Direct(op, formula) if formula.text.is_empty() => table[*op].name.to_string(),
        Body::Direct(_, formula) | Body::Formula(formula) => {
            formula.text.split_whitespace().collect::<Vec<_>>().join(" ")
        }
        Body::Native(native, _) => format!("native {}", native.name()),
        Body::Refused(why) => format!("refused: {why}"),
    }
}

/// A derived length, with operands by their position, since their names may change.
fn spell_derived(derived: &DerivedLength) -> String {
    let factors = derived.factors.iter().map(|factor| match factor {
        Factor::Number(number) => number.to_string(),
        Factor::Operand(position) => format!("${position}"),
        Factor::Property(position, property) => format!("${position}.{}", property.name()),
    });
    let product = factors.collect::<Vec<_>>().join(" * ");
    if derived.allows_more { product + ".." } else { product }
}

/// Compares the resources that each operand takes, in forms of one shape.
fn compare_resources(subject: &mut Subject, tables: Pair<&Table>, forms: Pair<&[&Rule]>) {
    for (position, param) in forms.new[0].params.iter().enumerate() {
        let resources = tables.zip(forms).map(|(table, forms)| {
            let mut names = BTreeSet::new();
            for rule in forms {
                if let Type::Resource(id, _) = rule.params[position].ty {
                    let members = table[id].members(table);
                    names.extend(members.map(|member| table.spell(&Ty::Resource(member))));
                }
            }
            names
        });
        let what = format!("for `{}`, the resource", param.name);
        subject.members("overloads", &what, true, resources);
    }
}

//! Compares intrinsics: which calls lower, and to what.
//!
//! Forms are paired by their shape, which is their signature with standard names for the
//! variables and none for the operands, such as `([T; N], i32) -> T`.

use std::collections::BTreeSet;

use dxtab_codegen::all_overloads;
use dxtab_codegen::catalog::{Item, Paths, words};
use dxtab_table::model::{
    Body, DerivedLength, Elem, Factor, Node, Op, Rule, Ty, Type, TypeSet, joined,
};
use dxtab_table::{Table, Version};

use super::ops::compare_operands;
use super::pair::{Pair, set};
use super::subject::Impact::{self, Breaking, Compatible};
use super::subject::{Change, Subject, compare_by_name};

const KIND: &str = "intrinsic";

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let intrinsics = tables.map(|table| {
        let intrinsics = table.rules.chunk_by(|a, b| a.intrinsic == b.intrinsic);
        intrinsics.map(|forms| (&*forms[0].intrinsic, forms))
    });
    let mut subjects =
        compare_by_name(KIND, intrinsics, |subject, forms| compare_forms(subject, tables, forms));
    for subject in &mut subjects {
        subject.name.insert_str(0, "llvm.");
    }
    subjects
}

/// Compares with a table from `DXIL.td`, which says only which op an intrinsic maps to.
pub(super) fn compare_mappings(tables: Pair<&Table>, old_is_llvm: bool) -> Vec<Subject> {
    let paths = tables.map(Paths::new);
    let llvm = if old_is_llvm { tables.old } else { tables.new };
    let names: BTreeSet<_> = llvm.rules.iter().map(|rule| &*rule.intrinsic).collect();
    let mut subjects = Vec::new();
    for name in names {
        let ops: Pair<Vec<&Op>> = tables
            .zip(paths.as_ref())
            .map(|(table, paths)| paths.ops(Item::Intrinsic(name)).map(|id| &table[id]).collect());
        if ops.old.iter().any(|old| ops.new.iter().any(|new| new.opcode == old.opcode)) {
            continue;
        }
        let Pair { old, new } = ops.map(|ops| match &ops[..] {
            [] => "no op".into(),
            ops => joined(ops.iter().map(|op| format!("`{}`", op.name))),
        });
        let impact = Impact::breaking_if(tables.new.rules_named(name).is_empty());
        let mut subject = Subject::new(KIND, &format!("llvm.{name}"), None);
        subject.report("rule", impact, format!("lowers to {new}, not to {old}"));
        subjects.push(subject);
    }
    subjects
}

fn compare_forms(subject: &mut Subject, tables: Pair<&Table>, forms: Pair<&[Rule]>) {
    let groups = tables.zip(forms).map(|(table, forms)| {
        let lowered = forms.iter().filter(|rule| !matches!(rule.body, Body::Refused(_)));
        words::grouped(lowered.map(|rule| (shape(table, rule), rule)))
    });
    let shapes = groups.as_ref().map(|groups| set(groups.iter().map(|(shape, _)| shape)));
    subject.compare_sets("signature", "the form", Breaking, shapes);
    for (shape, old) in &groups.old {
        if let Some((_, new)) = groups.new.iter().find(|(other, _)| other == shape) {
            let owner = if groups.old.len() > 1 { format!(" in `{shape}`") } else { String::new() };
            compare_forms_of_one_shape(subject, &owner, tables, Pair { old, new });
        }
    }

    let bodies = tables
        .zip(forms)
        .map(|(table, forms)| set(forms.iter().map(|rule| describe_body(table, rule))));
    if bodies.differs() {
        compare_bodies(subject, &bodies);
    } else {
        compare_constants(subject, forms);
    }

    let domains = forms.map(|forms| {
        set(forms.iter().filter_map(|rule| rule.domain.as_ref()).map(|domain| &domain.text))
    });
    subject.compare_sets("domain", "the domain", Compatible, domains);
    let precisions = forms.map(|forms| {
        let is_approximate = forms.iter().any(|rule| rule.approximate);
        if is_approximate { "approximate" } else { "exact" }
    });
    subject.compare_value("precision", Compatible, precisions);
    subject.compare_doc(forms.map(|forms| String::from_iter(forms.iter().map(|rule| &*rule.doc))));
}

/// The forms are taken together, so it is no change to split one in two.
fn compare_forms_of_one_shape(
    subject: &mut Subject,
    owner: &str,
    tables: Pair<&Table>,
    forms: Pair<&[&Rule]>,
) {
    let first_change = subject.changes.len();
    compare_types(subject, owner, forms);
    compare_lengths(subject, forms);
    if !subject.changes[first_change..].iter().any(Change::is_breaking) {
        compare_combinations(subject, forms);
    }
    compare_resources(subject, tables, forms);
    compare_operands(subject, tables, forms.map(|forms| &*forms[0].params));
}

/// Compares the versions of the forms, and the types of each variable.
fn compare_types(subject: &mut Subject, owner: &str, forms: Pair<&[&Rule]>) {
    let versions = forms.map(|forms| {
        let has_form = |&version: &Version| forms.iter().any(|it| it.versions.contains(version));
        Vec::from_iter(Version::possible().filter(has_form))
    });
    let mut common = versions.old.clone();
    common.retain(|version| versions.new.contains(version));
    subject.compare_versions(versions);

    let vars = &forms.new[0].vars;
    for (index, var) in vars.iter().enumerate() {
        let owner =
            if vars.len() > 1 { format!(" of `{}`{owner}", var.name) } else { owner.into() };
        subject.compare_overloads(&owner, &common, |version| {
            forms.map(|forms| types_of_variable(forms, index, version))
        });
    }
}

fn types_of_variable(forms: &[&Rule], index: usize, version: Version) -> TypeSet {
    let mut types = TypeSet::NONE;
    for rule in forms.iter().filter(|rule| rule.versions.contains(version)) {
        if let Some(var) = rule.vars.get(index) {
            types = types.union(var.types.at(version));
        }
    }
    types
}

fn compare_lengths(subject: &mut Subject, forms: Pair<&[&Rule]>) {
    const ANY: &str = "any";
    for index in 0..forms.new[0].lens.len() {
        let lengths = forms.map(|forms| {
            let mut lengths = BTreeSet::new();
            for var in forms.iter().filter_map(|rule| rule.lens.get(index)) {
                if var.lengths.is_empty() {
                    lengths.insert(ANY.to_owned());
                }
                lengths.extend(var.lengths.iter().map(u16::to_string));
            }
            lengths
        });
        let of_loss = Impact::breaking_if(!lengths.new.contains(ANY));
        subject.compare_sets("overloads", "the vector length", of_loss, lengths);
    }
}

/// Finds the overloads that are lost although each variable keeps its types. That happens when the
/// new forms combine those types in fewer ways.
fn compare_combinations(subject: &mut Subject, forms: Pair<&[&Rule]>) {
    if forms.new.len() == 1 || !forms.differs() {
        return;
    }
    let mut lost = BTreeSet::new();
    for rule in forms.old {
        for binding in all_overloads(rule) {
            let is_lost = |version| {
                binding.is_overload_of(rule, version)
                    && !forms.new.iter().any(|new| binding.is_overload_of(new, version))
            };
            if Version::possible().any(is_lost) {
                let types = binding.types.iter().flatten().map(ToString::to_string);
                let lengths = binding.lens.iter().flatten().map(u16::to_string);
                lost.insert(joined(types.chain(lengths)));
            }
        }
    }
    let overloads = Pair { old: lost, new: BTreeSet::new() };
    subject.compare_sets("overloads", "the overload", Breaking, overloads);
}

/// Compares the resources that each operand takes.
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
        let noun = format!("for `{}`, the resource", param.name);
        subject.compare_sets("overloads", &noun, Breaking, resources);
    }
}

/// Formulas with the same text may name constants that have other values.
pub(super) fn compare_constants<'t>(
    subject: &mut Subject,
    rules: Pair<impl IntoIterator<Item = &'t Rule>>,
) {
    let numbers = rules.map(|rules| {
        let mut numbers = BTreeSet::new();
        for formula in rules.into_iter().filter_map(Rule::formula) {
            for node in formula.nodes.iter() {
                if let Node::Float(number) = node {
                    numbers.insert(number.to_string());
                }
            }
        }
        numbers
    });
    subject.compare_value("constant", Compatible, numbers.without_common().map(joined));
}

/// Reports bodies that were replaced. One that was only added or removed shows as a change in the
/// forms or the overloads.
pub(super) fn compare_bodies(subject: &mut Subject, bodies: &Pair<BTreeSet<String>>) {
    let changed = bodies.without_common();
    if !changed.old.is_empty() && !changed.new.is_empty() {
        subject.compare_value("rule", Compatible, changed.map(joined));
    }
}

/// What a rule does, on one line.
pub(super) fn describe_body(table: &Table, rule: &Rule) -> String {
    match &rule.body {
        Body::Direct(op, formula) if formula.text.is_empty() => table[*op].name.to_string(),
        Body::Direct(_, formula) | Body::Formula(formula) => {
            formula.text.split_whitespace().collect::<Vec<_>>().join(" ")
        }
        Body::Native(native, _) => format!("native {}", native.name()),
        Body::Refused(reason) => format!("refused: {reason}"),
    }
}

fn shape(table: &Table, rule: &Rule) -> String {
    if rule.sig.is_empty() {
        return "(..)".into();
    }
    let vars = ["T", "U", "V", "W"].map(String::from);
    let mut length_names = ["N", "M", "K", "L"].into_iter();
    let mut lens = Vec::new();
    for var in rule.lens.iter() {
        lens.push(match &var.derived {
            Some(derived) => spell_derived_length(derived),
            None => length_names.next().unwrap_or_default().to_owned(),
        });
    }
    // The name of a set of resources is left out, since `compare_resources` compares its members.
    let spell = |ty| match ty {
        Type::Resource(_, None) => "Resource".to_owned(),
        Type::Resource(_, Some(Elem::Scalar(scalar))) => format!("Resource<{scalar}>"),
        Type::Resource(_, Some(Elem::Var(var))) => format!("Resource<{}>", vars[usize::from(var)]),
        _ => words::pattern(table, ty, &vars, &lens),
    };
    let params = joined(rule.params.iter().map(|param| spell(param.ty)));
    let results = match &*rule.results {
        [] => "void".into(),
        [only] => spell(*only),
        several => format!("({})", joined(several.iter().copied().map(spell))),
    };
    format!("({params}) -> {results}")
}

/// Operands are given by their position, since their names may change.
fn spell_derived_length(derived: &DerivedLength) -> String {
    let factors = derived.factors.iter().map(|factor| match factor {
        Factor::Number(number) => number.to_string(),
        Factor::Operand(position) => format!("${position}"),
        Factor::Property(position, property) => format!("${position}.{}", property.name()),
    });
    let product = factors.collect::<Vec<_>>().join(" * ");
    if derived.allows_more { product + ".." } else { product }
}

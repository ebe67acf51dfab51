//! Compares enums, structs and the targets' policies for library calls.

use std::collections::BTreeSet;

use dxtab_codegen::catalog::words;
use dxtab_table::model::{
    Enum, Policy, Replacement, Struct, StructForm, Timeline, Versions, joined,
};
use dxtab_table::{StageSet, Table, Version};

use super::pair::{Pair, set};
use super::subject::Impact::{Breaking, Compatible};
use super::subject::{Subject, compare_by_name};

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let enums = tables.map(|table| table.enums.iter().map(|it| (&*it.name, it)));
    let mut subjects = compare_by_name("enum", enums, compare_enums);

    let structs = tables.map(|table| table.structs.iter().map(|it| (&*it.name, it)));
    subjects.extend(compare_by_name("struct", structs, |subject, structs| {
        compare_structs(subject, tables, structs);
    }));

    let policies = tables.map(|table| table.policies.iter().map(|it| (&*it.target, it)));
    subjects.extend(compare_by_name("target", policies, compare_policies));
    subjects
}

pub(super) fn compare_enums(subject: &mut Subject, enums: Pair<&Enum>) {
    subject.compare_value("type", Breaking, enums.map(|it| format!("i{}", it.bits)));
    if enums.old.flags && !enums.new.flags {
        subject.report("flags", Breaking, "its values no longer combine");
    } else if enums.new.flags && !enums.old.flags {
        subject.report("flags", Compatible, "its values now combine");
    }
    let names = enums.map(|it| set(it.values.iter().map(|value| &value.name)));
    subject.compare_sets("values", "the value", Breaking, names);
    for old in enums.old.values.iter() {
        if let Some(new) = enums.new.value(&old.name) {
            compare_enum_value(subject, enums, &old.name, Pair { old: old.value, new });
        }
    }
    let unrestricted = enums.map(|it| set(it.unrestricted));
    subject.compare_sets("unrestricted", "the unrestricted value", Breaking, unrestricted);
    subject.compare_doc(enums.map(|it| &it.doc));
}

/// Compares the number of a value, and the versions and stages that may use it.
fn compare_enum_value(subject: &mut Subject, enums: Pair<&Enum>, name: &str, numbers: Pair<u64>) {
    let first_change = subject.changes.len();
    subject.compare_value("value", Breaking, numbers);

    let needs = enums.map(|it| it.needs.iter().find(|need| need.name == name));
    let versions = needs.map(|need| need.map_or(Versions::ALL, |need| Versions::since(need.since)));
    subject.compare_versions(versions.map(|versions| versions.iter()));
    let stages = needs.map(|need| {
        let stages = need.map_or(StageSet::ALL, |need| need.stages);
        Timeline(vec![(Version::FIRST, stages)].into())
    });
    subject.compare_stages(&versions.common(), stages.as_ref());

    for change in &mut subject.changes[first_change..] {
        change.message = format!("`{name}`: {}", change.message);
    }
}

fn compare_structs(subject: &mut Subject, tables: Pair<&Table>, structs: Pair<&Struct>) {
    let layouts = tables.zip(structs).map(|(table, structure)| {
        set(structure.forms.iter().flat_map(|form| spell_layouts(table, form)))
    });
    subject.compare_sets("layout", "the layout", Breaking, layouts);

    let field_names = structs.map(|structure| {
        let fields = structure.forms.iter().flat_map(|form| form.fields.iter());
        set(fields.map(|field| &field.name))
    });
    subject.compare_sets("fields", "the field name", Compatible, field_names);

    // Several forms may have the same move, which is reported once.
    let mut moves = BTreeSet::new();
    for (old, new) in structs.old.forms.iter().zip(&*structs.new.forms) {
        if old.types != new.types {
            continue;
        }
        for (from, field) in old.fields.iter().enumerate() {
            if let Some(to) = new.fields.iter().position(|other| other.name == field.name)
                && from != to
            {
                moves.insert(format!("field `{}` moved from {from} to {to}", field.name));
            }
        }
    }
    for message in moves {
        subject.report("fields", Breaking, message);
    }
    subject.compare_doc(structs.map(|structure| &structure.doc));
}

/// The layout for each of the form's type arguments, such as `%dx.types.Two.f32 { f32, f32 }`.
fn spell_layouts(table: &Table, form: &StructForm) -> Vec<String> {
    let arguments = if form.types.is_empty() { vec![String::new()] } else { form.types.names() };
    let mut layouts = Vec::new();
    for argument in arguments {
        let name = form.ir_name.replace("{T}", &argument);
        let vars = [argument];
        let fields = form.fields.iter().map(|field| words::pattern(table, field.ty, &vars, &[]));
        let mut layout = format!("%{name} {{ {} }}", joined(fields));
        if let Some(precision) = form.precision {
            layout += &format!(" at {} precision", precision.name());
        }
        layouts.push(layout);
    }
    layouts
}

fn compare_policies(subject: &mut Subject, policies: Pair<&Policy>) {
    let missing = policies.map(|policy| {
        set(policy.missing_functions().map(|(name, _, intrinsic)| match intrinsic {
            Some(intrinsic) => format!("{name} (llvm.{intrinsic})"),
            None => name,
        }))
    });
    subject.compare_sets("missing", "the entry for the missing function", Compatible, missing);
    let native = policies.map(|policy| {
        set(policy.native.iter().map(|form| match &form.replacement {
            Replacement::Call(native) => format!("{}/{} → {native}", form.function, form.operands),
            Replacement::Split(first, second) => format!("{} → {first}, {second}", form.function),
        }))
    });
    subject.compare_sets("native", "the native form", Breaking, native);
    subject.compare_doc(policies.map(|policy| &policy.doc));
}

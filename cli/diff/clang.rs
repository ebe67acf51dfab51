//! Compares the declarations that clang gets. For a builtin that has only a C prototype, there is
//! nothing else to compare.

use dxtab_codegen::Tables;
use dxtab_codegen::clang::Declaration;

use super::pair::Pair;
use super::subject::Impact::{self, Breaking, Compatible};
use super::subject::{ADDED, REMOVED, Subject, compare_by_name};

pub(super) fn compare(tables: Pair<&Tables>) -> Vec<Subject> {
    let names =
        tables.map(|tables| Vec::from_iter(tables.clang.iter().map(Declaration::full_name)));
    let declarations = names
        .as_ref()
        .zip(tables)
        .map(|(names, tables)| names.iter().map(String::as_str).zip(&tables.clang));
    let mut subjects = compare_by_name("declaration", declarations, compare_declarations);
    for subject in &mut subjects {
        if is_compared_as_builtin(tables, &subject.name) {
            subject.changes.retain(|change| !matches!(change.field, ADDED | REMOVED | "type"));
        }
    }
    subjects
}

/// Whether the comparison of builtins reports the addition, the removal or a new type of `name`.
fn is_compared_as_builtin(tables: Pair<&Tables>, name: &str) -> bool {
    match tables.map(|tables| tables.table().builtin(name)) {
        Pair { old: Some(old), new: Some(new) } => !old.forms.is_empty() || !new.forms.is_empty(),
        Pair { old, new } => old.is_some() || new.is_some(),
    }
}

fn compare_declarations(subject: &mut Subject, declarations: Pair<&Declaration>) {
    subject.compare_value("type", Breaking, declarations.map(|it| &it.type_code));
    subject.compare_value("features", Breaking, declarations.map(|it| &it.features));
    let headers = declarations.map(|it| it.header.as_deref().unwrap_or("none"));
    subject.compare_value("header", Compatible, headers);
    let prefixes = declarations.map(|it| it.prefix.as_deref().unwrap_or("none"));
    subject.compare_value("prefix", Compatible, prefixes);
    subject.compare_value("atomic", Breaking, declarations.map(|it| it.atomic));
    subject.compare_value("undef", Compatible, declarations.map(|it| it.undefine));
    subject.compare_value("library", Compatible, declarations.map(Declaration::is_library));
    let namespaces = declarations.map(|it| if it.is_in_std() { "std" } else { "none" });
    let impact = Impact::breaking_if(declarations.old.is_in_std());
    subject.compare_value("namespace", impact, namespaces);
}

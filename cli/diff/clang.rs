//! What clang is told of builtins, which for one with only a C prototype is all there is.

use dxtab_codegen::Tables;
use dxtab_codegen::clang::Declaration;

use super::{Pair, Subject, by_name};

pub(super) fn compare(tables: Pair<&Tables>) -> Vec<Subject> {
    let named = tables
        .map(|tables| tables.clang.iter().map(|each| (each.full_name(), each)).collect::<Vec<_>>());
    let entries = |name: &str| tables.map(|tables| tables.table().builtin(name));
    // The coming and going of an entry is told with the builtins, as is a change in its `sig`.
    let is_untold = |name: &str| match entries(name) {
        Pair { old: Some(old), new: Some(new) } => old.forms.is_empty() && new.forms.is_empty(),
        Pair { old, new } => old.is_none() && new.is_none(),
    };
    let all = Pair { old: &named.old, new: &named.new }
        .map(|all| all.iter().map(|(name, each)| (&**name, *each)));
    let mut subjects = by_name("declaration", all, compare_declarations);
    for subject in subjects.iter_mut().filter(|subject| !is_untold(&subject.name)) {
        subject.changes.retain(|change| !["added", "removed", "type"].contains(&change.field));
    }
    subjects
}

fn compare_declarations(subject: &mut Subject, pair: Pair<&Declaration>) {
    subject.value("type", true, pair.map(|each| &each.type_code));
    subject.value("features", true, pair.map(|each| &each.features));
    subject.value("header", false, pair.map(|each| each.header.as_deref().unwrap_or("none")));
    subject.value("prefix", false, pair.map(|each| each.prefix.as_deref().unwrap_or("none")));
    subject.value("atomic", true, pair.map(|each| each.atomic));
    subject.value("undef", false, pair.map(|each| each.undefine));
    subject.value("library", false, pair.map(Declaration::is_library));
    subject.value(
        "namespace",
        pair.old.is_in_std(),
        pair.map(|each| if each.is_in_std() { "std" } else { "none" }),
    );
}

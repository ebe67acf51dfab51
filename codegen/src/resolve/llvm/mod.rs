//! `[llvm]`: the table's ops as LLVM's DirectX back end wants them.
//!
//! An error inside the section is reported like any other. But if an op does not fit LLVM's table,
//! that error is *deferred* until `emit llvm-ops` is asked for, so that no other use of a table
//! depends on LLVM's view of it.

pub(super) mod declarations;
mod operation;
mod section;

use std::collections::BTreeSet;

use dxtab_table::model::OpId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Namespace;
use super::op::OpSource;
use super::scope::Scope;
use crate::diagnostic::{Context, Diagnostic, MAX_DIAGNOSTICS};
use crate::llvm::{Backend, Operation, intrinsic_enumerator, record_order};
use crate::syntax::{File, LlvmSection, Word};
use section::Section;

/// The sections that hold for the chosen release of LLVM, with those of later releases last.
pub(super) fn sections<'f>(cx: &mut Context<'_>, files: &'f [File]) -> Vec<&'f LlvmSection> {
    let mut sections: Vec<(u32, _)> = files.iter().map(|file| (0, &file.llvm)).collect();
    for (release, section) in files.iter().flat_map(|file| file.llvm_releases.iter()) {
        match release.parse() {
            Ok(number) if Some(number) <= cx.llvm_release => sections.push((number, section)),
            Ok(_) => {}
            Err(_) => {
                let error = release.error(format!("`{release}` is no release of LLVM"));
                cx.report(error.help("write its major number, such as 23"));
            }
        }
    }
    sections.sort_by_key(|&(release, _)| release);
    sections.into_iter().map(|(_, section)| section).collect()
}

pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &Scope<'_>,
    sections: &[&LlvmSection],
    sources: &[OpSource<'_>],
) -> Result<Backend, Vec<dxtab_table::Diagnostic>> {
    let mut section = Section::read(cx, scope, sections);
    let mut deferred = std::mem::take(&mut section.deferred);
    let ops = operations(cx, scope, &section, sources, &mut deferred);
    let backend = backend(&section, ops);
    if deferred.is_empty() {
        deferred = intrinsics_without_rows(&section, &backend);
    }
    if deferred.is_empty() {
        return Ok(backend);
    }
    deferred.truncate(MAX_DIAGNOSTICS);
    Err(deferred.into_iter().filter_map(|error| cx.render(error)).collect())
}

/// The ops that LLVM gets, in order of opcode.
fn operations(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    section: &Section<'_>,
    sources: &[OpSource<'_>],
    deferred: &mut Vec<Diagnostic>,
) -> Vec<Operation> {
    let listed = by_op(cx, scope, section.ops.iter().flatten().copied(), |name| name, deferred);
    let overrides = by_op(cx, scope, &section.overrides, |own| own.key, deferred);

    let mut ops = Vec::new();
    let mut enumerators = Namespace::default();
    for source in sources {
        let own = overrides.get(&source.id).copied();
        let name = match listed.get(&source.id) {
            Some(&name) => name,
            None if section.ops.is_none() => source.name,
            None => {
                if let Some(own) = own {
                    deferred.push(own.key.error(format!("`{}` is not in `llvm.ops`", own.key)));
                }
                continue;
            }
        };
        let place = own.map_or(name.span, |own| own.key.span);
        let op = operation::resolve(&scope.table, section, source, name, own).and_then(|op| {
            enumerators.claim(place, &op.name)?;
            Ok(op)
        });
        match op {
            Ok(op) => ops.push(op),
            Err(error) => deferred.push(error),
        }
    }
    ops.sort_by_key(|op| op.opcode);
    ops
}

/// Finds the op that each item names. An op has aliases, so TOML alone does not keep it from being
/// named twice.
fn by_op<'a, T: Copy>(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    items: impl IntoIterator<Item = T>,
    name_of: impl Fn(T) -> &'a Word,
    deferred: &mut Vec<Diagnostic>,
) -> FxHashMap<OpId, T> {
    let mut by_op = FxHashMap::default();
    for item in items {
        let name = name_of(item);
        match scope.op(cx, name.span, name) {
            Ok(id) => {
                if let Some(first) = by_op.insert(id, item) {
                    let error = name.error(format!("`{name}` is named twice"));
                    deferred.push(error.also(name_of(first).span, "this is the same op"));
                }
            }
            Err(error) => deferred.push(error),
        }
    }
    by_op
}

/// Adds the lists of the section, and what the ops use besides.
fn backend(section: &Section<'_>, ops: Vec<Operation>) -> Backend {
    // LLVM looks for an op's attributes only in the versions that it lists.
    let attribute_rows = ops.iter().flat_map(|op| &op.attributes);
    let used: BTreeSet<_> = attribute_rows.map(|&(version, _)| version).collect();
    let mut versions = section.versions.clone();
    versions.extend(used.iter().filter(|version| !section.versions.contains(version)));
    Backend {
        versions,
        classes: in_record_order(ops.iter().map(|op| &op.class).chain(&section.classes)),
        types: in_record_order(ops.iter().flat_map(|op| &op.signature).chain(&section.types)),
        attributes: in_record_order(&section.attributes),
        stages: section.stages.iter().cloned().collect(),
        selectors: in_record_order(&section.selectors),
        ops,
    }
}

/// The names without repeats, in TableGen's order.
fn in_record_order<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut names: Vec<_> = BTreeSet::from_iter(names).into_iter().cloned().collect();
    names.sort_by(|a, b| record_order(a, b));
    names
}

/// Without its row, the back end would build and then fail to lower the intrinsic.
fn intrinsics_without_rows(section: &Section<'_>, backend: &Backend) -> Vec<Diagnostic> {
    let rows = backend.ops.iter().flat_map(|op| &op.intrinsics);
    let rows: FxHashSet<_> = rows.map(|row| &row.intrinsic).collect();
    let listed = section.intrinsics.iter().flat_map(|listed| listed.values());
    let missing = listed.filter(|name| !rows.contains(&intrinsic_enumerator(name)));
    let error = |name: &&Word| {
        name.error(format!("none of LLVM's ops has `{name}` in its `from`"))
            .help("take it off this list, or give it a row in `intrinsics` of `[llvm.op.NAME]`")
    };
    missing.map(error).collect()
}

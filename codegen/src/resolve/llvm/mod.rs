//! `[llvm]`: the table's ops as LLVM's DirectX back end wants them.
//!
//! An error inside the section is reported like any other. What keeps the ops from fitting the
//! section is held back until that output is asked for, so that no other use of a table depends
//! on LLVM's view of it.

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
use crate::llvm::{Backend, intrinsic_enumerator, record_order};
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
                let error =
                    Diagnostic::new(release.span, format!("`{release}` is no release of LLVM"));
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
    let mut misfits = std::mem::take(&mut section.misfits);
    let mut find = |name: &Word| scope.op(cx, name.span, name).map_err(|m| misfits.push(m)).ok();
    let listed: Option<Vec<_>> = section
        .ops
        .as_ref()
        .map(|ops| ops.iter().filter_map(|&op| Some((find(op)?, op))).collect());
    let overrides: Vec<_> =
        section.overrides.iter().filter_map(|own| Some((find(own.key)?, own))).collect();
    let overrides = by_op(overrides, |own| own.key, &mut misfits);
    let listed = listed.map(|listed| by_op(listed, |name| name, &mut misfits));

    let (mut ops, mut enumerators) = (Vec::new(), Namespace::default());
    for source in sources {
        let own = overrides.get(&source.id).copied();
        let name = listed.as_ref().map_or(Some(&source.name), |listed| listed.get(&source.id));
        let Some(name) = name else {
            misfits.extend(own.map(|own| {
                Diagnostic::new(own.key.span, format!("`{}` is not in `llvm.ops`", own.key))
            }));
            continue;
        };
        let place = own.map_or(name.span, |own| own.key.span);
        let op = operation::resolve(&scope.table, &section, source, name, own);
        match op.and_then(|op| enumerators.claim(place, &op.name).map(|()| op)) {
            Ok(op) => ops.push(op),
            Err(misfit) => misfits.push(misfit),
        }
    }
    ops.sort_by_key(|op| op.opcode);
    let backend = with_lists(&section, Backend { ops, ..Backend::default() });
    if misfits.is_empty() {
        misfits.extend(intrinsics_without_rows(&section, &backend));
    }
    if misfits.is_empty() {
        return Ok(backend);
    }
    Err(misfits.into_iter().take(MAX_DIAGNOSTICS).filter_map(|misfit| cx.render(misfit)).collect())
}

/// An op has several names, so TOML alone does not keep it from being named twice.
fn by_op<'a, T: Copy>(
    items: Vec<(OpId, T)>,
    name: impl Fn(T) -> &'a Word,
    misfits: &mut Vec<Diagnostic>,
) -> FxHashMap<OpId, T> {
    let mut all = FxHashMap::default();
    for (id, item) in items {
        if let Some(first) = all.insert(id, item) {
            let twice =
                Diagnostic::new(name(item).span, format!("`{}` is named twice", name(item)));
            misfits.push(twice.also(name(first).span, "this is the same op"));
        }
    }
    all
}

fn with_lists(section: &Section<'_>, backend: Backend) -> Backend {
    fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
        let mut names: Vec<_> = BTreeSet::from_iter(names).into_iter().cloned().collect();
        names.sort_by(|a, b| record_order(a, b));
        names
    }
    let ops = backend.ops.iter();
    // LLVM looks for an op's attributes only in the versions that it lists.
    let mut versions = section.versions.clone();
    let used: BTreeSet<_> = ops.clone().flat_map(|op| &op.attributes).map(|row| row.0).collect();
    versions.extend(used.iter().filter(|version| !section.versions.contains(version)));
    Backend {
        versions,
        classes: sorted(ops.clone().map(|op| &op.class).chain(&section.classes)),
        types: sorted(ops.flat_map(|op| &op.signature).chain(&section.types)),
        attributes: sorted(section.attributes.iter()),
        stages: section.stages.iter().cloned().collect(),
        selectors: sorted(section.selectors.iter()),
        ops: backend.ops,
    }
}

/// Without its row, the back end would build and then fail to lower the intrinsic.
fn intrinsics_without_rows(section: &Section<'_>, backend: &Backend) -> Vec<Diagnostic> {
    let rows = backend.ops.iter().flat_map(|op| &op.intrinsics);
    let rows: FxHashSet<_> = rows.map(|row| &row.intrinsic).collect();
    let listed = section.intrinsics.iter().flat_map(|listed| listed.values());
    let missing = listed.filter(|name| !rows.contains(&intrinsic_enumerator(name)));
    let error = |name: &&Word| {
        Diagnostic::new(name.span, format!("none of LLVM's ops has `{name}` in its `from`"))
            .help("take it off this list, or give it a row in `intrinsics` of `[llvm.op.NAME]`")
    };
    missing.map(error).collect()
}

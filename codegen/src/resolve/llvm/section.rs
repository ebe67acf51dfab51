//! The `[llvm]` sections of all files as one, with every name fit to stand in C++.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::llvm::{self, Mapping, Release, Rows, Selector};
use crate::resolve::intrinsics;
use crate::resolve::names::{self, Namespace};
use crate::resolve::scope::{Scope, sorted};
use crate::syntax::{LlvmMapping, LlvmOverride, LlvmRow, LlvmSection, Word};

/// Each has a bit of a 64-bit mask, whose lowest is not used.
const MAX_STAGES: usize = 63;

#[derive(Default)]
pub(super) struct Section<'a> {
    pub ops: Option<Vec<&'a Word>>,
    /// In the order of their rows.
    pub intrinsics: Option<IndexMap<&'a str, &'a Word>>,
    /// The ops of the sections that list no intrinsics. Each gets all its rows.
    pub ops_with_all_rows: BTreeSet<&'a str>,
    pub versions: Vec<Release>,
    pub stages: BTreeSet<String>,
    pub attributes: Vec<String>,
    pub selectors: Vec<String>,
    pub classes: Vec<String>,
    pub types: Vec<String>,
    pub structs: FxHashMap<&'a str, &'a str>,
    pub overrides: Vec<Override<'a>>,
    /// The errors for what the section names and the other entries lack.
    pub deferred: Vec<Diagnostic>,
}

/// An entry of `[llvm.op]`. Each field that it has replaces what the op's own entry would give.
pub(super) struct Override<'a> {
    pub key: &'a Word,
    pub name: Option<String>,
    pub signature: Option<Vec<String>>,
    pub overloads: Option<Rows>,
    pub stages: Option<Rows>,
    pub attributes: Option<Rows>,
    pub attributes_since: Option<Release>,
    pub intrinsics: Vec<Mapping>,
}

/// Picks one of a section's lists, if the section has it.
type Key = fn(&LlvmSection) -> Option<&Vec<Word>>;

/// The words of one list in all sections. `None` if no section has that list.
fn concatenated<'a>(sections: &[&'a LlvmSection], key: Key) -> Option<Vec<&'a Word>> {
    let lists: Vec<_> = sections.iter().filter_map(|section| key(section)).collect();
    if lists.is_empty() {
        return None;
    }
    Some(lists.into_iter().flatten().collect())
}

/// The names of one list in all sections, or `default` if no section has that list. A file may
/// repeat a name of another, whose list may grow in a later release.
fn merged_names(
    cx: &mut Context<'_>,
    sections: &[&LlvmSection],
    key: Key,
    what: &str,
    default: &[&str],
) -> Vec<String> {
    if sections.iter().all(|section| key(section).is_none()) {
        return default.iter().map(|&name| name.into()).collect();
    }
    let mut names = IndexSet::new();
    for words in sections.iter().filter_map(|section| key(section)) {
        names.extend(identifiers(cx, what, words));
    }
    names.into_iter().collect()
}

impl<'a> Section<'a> {
    pub(super) fn read(cx: &mut Context<'_>, scope: &Scope<'_>, all: &[&'a LlvmSection]) -> Self {
        let mut names = |key, what, default| merged_names(cx, all, key, what, default);
        let mut merged = Self {
            ops: concatenated(all, |it| it.ops.as_ref()),
            stages: BTreeSet::from_iter(names(|it| it.stages.as_ref(), "a stage", &llvm::STAGES)),
            attributes: names(|it| it.attributes.as_ref(), "an attribute", &llvm::ATTRIBUTES),
            selectors: names(|it| it.selectors.as_ref(), "a selector", &llvm::SELECTORS),
            classes: names(|it| Some(&it.classes), "a class", &[]),
            types: names(|it| Some(&it.types), "a type", &[]),
            ..Self::default()
        };
        if merged.stages.len() > MAX_STAGES
            && let Some(stages) = concatenated(all, |it| it.stages.as_ref())
            && let Some(last) = stages.last()
        {
            cx.report(last.error(format!("LLVM's masks hold {MAX_STAGES} stages")));
        }
        merged.versions = match concatenated(all, |it| it.versions.as_ref()) {
            Some(words) => {
                let versions = cx.all(words.into_iter().map(release)).unwrap_or_default();
                IndexSet::<_>::from_iter(versions).into_iter().collect()
            }
            None => scope.table.versions().map(Release::from).collect(),
        };
        merged.read_intrinsics(all);
        merged.read_structs(cx, scope, all);
        for (key, entry) in all.iter().flat_map(|section| section.overrides.iter()) {
            if let Some(own) = cx.ok(merged.override_of(key, entry)) {
                merged.overrides.push(own);
            }
        }
        merged
    }

    fn read_intrinsics(&mut self, all: &[&'a LlvmSection]) {
        for section in all {
            if let Some(words) = &section.intrinsics {
                let listed = self.intrinsics.get_or_insert_default();
                listed.extend(words.iter().map(|word| (word.as_str(), word)));
            } else if let Some(ops) = &section.ops {
                self.ops_with_all_rows.extend(ops.iter().map(|op| op.as_str()));
            }
        }
    }

    fn read_structs(&mut self, cx: &mut Context<'_>, scope: &Scope<'_>, all: &[&'a LlvmSection]) {
        let mut taken = Namespace::default();
        for (name, ty) in all.iter().flat_map(|section| section.structs.iter()) {
            cx.ok(taken.claim(name.span, name).and(identifier("a type", ty)));
            if !scope.structs.contains_key(name.as_str()) {
                let known = sorted(scope.structs.keys());
                self.deferred.push(cx.unknown(name.span, "struct", name, known));
            }
            self.structs.insert(name, ty);
        }
    }

    fn override_of(&self, key: &'a Word, entry: &LlvmOverride) -> Checked<Override<'a>> {
        if let (Some(_), Some(since)) = (&entry.attributes, &entry.attributes_since) {
            let message = "`attributes` states its own versions";
            return Err(since.error(message).help("remove `attributes_since`"));
        }
        if let Some(empty) = entry.signature.as_ref().filter(|types| types.is_empty()) {
            return Err(empty.error("a signature starts with its result"));
        }
        if let Some(empty) = entry.stages.as_ref().filter(|rows| rows.is_empty()) {
            return Err(empty.error("an op needs at least one row of stages"));
        }
        let scalars = llvm::SCALARS.map(|(scalar, ..)| scalar.to_string());
        let signature =
            entry.signature.as_deref().map(|all| all.iter().map(|ty| identifier("a type", ty)));
        Ok(Override {
            key,
            name: entry.name.as_ref().map(|name| identifier("an op", name)).transpose()?,
            signature: signature.map(Iterator::collect).transpose()?,
            overloads: rows(entry.overloads.as_ref(), "overload", &scalars)?,
            stages: rows(entry.stages.as_deref(), "stage", &self.stages)?,
            attributes: rows(entry.attributes.as_ref(), "attribute", &self.attributes)?,
            attributes_since: entry.attributes_since.as_ref().map(release).transpose()?,
            intrinsics: entry
                .intrinsics
                .iter()
                .map(|row| self.mapping(row))
                .collect::<Checked<_>>()?,
        })
    }

    fn mapping(&self, row: &LlvmMapping) -> Checked<Mapping> {
        intrinsics::check_spelling(&row.name)?;
        let selector = |word: &Word| {
            let is_possible = |it: &Selector| it.kind != llvm::INDEX || it.value >= 0;
            let selector = Selector::parse(word).filter(is_possible).ok_or_else(|| {
                word.error(format!("`{word}` selects no operand"))
                    .help("write `Index<0>` for the intrinsic's first, or `I32<7>` for a constant")
            })?;
            known_name(word, &selector.kind, "selector", &self.selectors)?;
            Ok(selector)
        };
        let operands = row.operands.iter().map(selector).collect::<Checked<_>>()?;
        Ok(Mapping { intrinsic: llvm::intrinsic_enumerator(&row.name), operands })
    }
}

fn identifier(what: &str, word: &Word) -> Checked<String> {
    names::identifier(word.span, what, word).map(|()| word.value.clone())
}

fn identifiers(cx: &mut Context<'_>, what: &str, words: &[Word]) -> Vec<String> {
    let mut taken = Namespace::default();
    let checked = |word: &Word| taken.claim(word.span, word).and_then(|()| identifier(what, word));
    words.iter().map(checked).filter_map(|name| cx.ok(name)).collect()
}

fn release(word: &Word) -> Checked<Release> {
    let wrong = || word.error(format!("`{word}` is not a version"));
    Release::parse(word).ok_or_else(|| wrong().help("write it like \"1.6\""))
}

/// `name`, which is written in `word`, if it is one of `known`.
fn known_name<'k>(
    word: &Word,
    name: &str,
    what: &str,
    known: impl IntoIterator<Item = &'k String, IntoIter: Clone>,
) -> Checked<String> {
    let known = known.into_iter().map(String::as_str);
    if known.clone().any(|known| known == name) {
        return Ok(name.into());
    }
    Err(word.error(format!("LLVM has no {what} `{name}`")).suggest(name, known))
}

fn rows<'k>(
    written: Option<&Vec<LlvmRow>>,
    what: &str,
    known: impl IntoIterator<Item = &'k String, IntoIter: Clone> + Copy,
) -> Checked<Option<Rows>> {
    let Some(written) = written else { return Ok(None) };
    let row = |row: &LlvmRow| {
        let names = row.names.iter().map(|name| known_name(name, name, what, known));
        Ok((release(&row.since)?, names.collect::<Checked<_>>()?))
    };
    let mut rows = written.iter().map(row).collect::<Checked<Rows>>()?;
    rows.sort_by_key(|&(since, _)| since);
    Ok(Some(rows))
}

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
    /// What the section names and the other entries lack.
    pub misfits: Vec<Diagnostic>,
}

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

type List<'a> = fn(&'a LlvmSection) -> Option<&'a Vec<Word>>;

impl<'a> Section<'a> {
    pub(super) fn read(cx: &mut Context<'_>, scope: &Scope<'_>, all: &[&'a LlvmSection]) -> Self {
        let sections = || all.iter().copied();
        let joined = |list: List<'a>| {
            let mut lists = sections().filter_map(list).peekable();
            lists.peek().is_some().then(|| lists.flatten().collect::<Vec<_>>())
        };
        // A file may repeat a name of another, whose list may grow in a later release.
        let mut names = |list: List<'a>, what, default: &[&str]| match joined(list) {
            Some(_) => {
                let each =
                    sections().filter_map(list).flat_map(|words| identifiers(cx, what, words));
                IndexSet::<_>::from_iter(each).into_iter().collect()
            }
            None => default.iter().map(|&name| name.into()).collect::<Vec<_>>(),
        };
        let mut section = Self {
            ops: joined(|section| section.ops.as_ref()),
            intrinsics: joined(|section| section.intrinsics.as_ref())
                .map(|words| words.into_iter().map(|word| (word.as_str(), word)).collect()),
            ops_with_all_rows: sections()
                .filter(|section| section.intrinsics.is_none())
                .flat_map(|section| section.ops.iter().flatten().map(|op| op.as_str()))
                .collect(),
            stages: BTreeSet::from_iter(names(|s| s.stages.as_ref(), "a stage", &llvm::STAGES)),
            attributes: names(|s| s.attributes.as_ref(), "an attribute", &llvm::ATTRIBUTES),
            selectors: names(|s| s.selectors.as_ref(), "a selector", &llvm::SELECTORS),
            classes: names(|s| Some(&s.classes), "a class", &[]),
            types: names(|s| Some(&s.types), "a type", &[]),
            ..Self::default()
        };
        let last_stage = joined(|s| s.stages.as_ref()).unwrap_or_default().pop();
        if let Some(word) = last_stage.filter(|_| section.stages.len() > MAX_STAGES) {
            cx.report(Diagnostic::new(word.span, format!("LLVM's masks hold {MAX_STAGES} stages")));
        }
        section.versions = match joined(|section| section.versions.as_ref()) {
            Some(words) => {
                let all = cx.all(words.into_iter().map(release)).unwrap_or_default();
                IndexSet::<_>::from_iter(all).into_iter().collect()
            }
            None => scope.table.versions().map(Release::from).collect(),
        };
        let mut taken = Namespace::default();
        for (name, ty) in sections().flat_map(|section| section.structs.iter()) {
            cx.ok(taken.claim(name.span, name).and(identifier("a type", ty)));
            let known = || sorted(scope.structs.keys());
            let is_known = scope.structs.contains_key(name.as_str());
            section
                .misfits
                .extend((!is_known).then(|| cx.unknown(name.span, "struct", name, known())));
            section.structs.insert(name, ty);
        }
        for (key, entry) in sections().flat_map(|section| section.overrides.iter()) {
            let own = cx.ok(section.override_of(key, entry));
            section.overrides.extend(own);
        }
        section
    }

    fn override_of(&self, key: &'a Word, entry: &LlvmOverride) -> Checked<Override<'a>> {
        if let Some(since) = entry.attributes.as_ref().and(entry.attributes_since.as_ref()) {
            let message = "`attributes` states its own versions";
            return Err(Diagnostic::new(since.span, message).help("remove `attributes_since`"));
        }
        if let Some(empty) = entry.signature.as_ref().filter(|types| types.is_empty()) {
            return Err(Diagnostic::new(empty.span, "a signature starts with its result"));
        }
        if let Some(empty) = entry.stages.as_ref().filter(|rows| rows.is_empty()) {
            return Err(Diagnostic::new(empty.span, "an op needs at least one row of stages"));
        }
        let scalars = llvm::SCALARS.map(|known| known.0.to_string());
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
                Diagnostic::new(word.span, format!("`{word}` selects no operand"))
                    .help("write `Index<0>` for the intrinsic's first, or `I32<7>` for a constant")
            })?;
            member(word, &selector.kind, "selector", &self.selectors).map(|_| selector)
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
    let wrong = || Diagnostic::new(word.span, format!("`{word}` is not a version"));
    Release::parse(word).ok_or_else(|| wrong().help("write it like \"1.6\""))
}

fn member<'k>(
    word: &Word,
    name: &str,
    what: &str,
    known: impl IntoIterator<Item = &'k String, IntoIter: Clone>,
) -> Checked<String> {
    let known = known.into_iter().map(String::as_str);
    if known.clone().any(|known| known == name) {
        return Ok(name.into());
    }
    Err(Diagnostic::new(word.span, format!("LLVM has no {what} `{name}`")).suggest(name, known))
}

fn rows<'k>(
    written: Option<&Vec<LlvmRow>>,
    what: &str,
    known: impl IntoIterator<Item = &'k String, IntoIter: Clone> + Copy,
) -> Checked<Option<Rows>> {
    let Some(written) = written else { return Ok(None) };
    let row = |row: &LlvmRow| {
        let names = row.names.iter().map(|name| member(name, name, what, known));
        Ok((release(&row.since)?, names.collect::<Checked<_>>()?))
    };
    let mut rows = written.iter().map(row).collect::<Checked<Rows>>()?;
    rows.sort_by_key(|row| row.0);
    Ok(Some(rows))
}

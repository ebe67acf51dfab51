//! Versions, sets of types and of stages, and how those sets change from version to version.

use dxtab_table::model::{Scalar, ScalarSet, Timeline, TypeSet, Versions};
use dxtab_table::{Stage, StageSet, Version};

use super::names::{self, Namespace};
use super::scope::{Scope, sorted};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{Changes, File, Word, Words};

pub(super) const COMMON_SCALARS: [&str; 8] = ["f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64"];

/// Defines the versions, `[types]`, `[stages]` and `[const]` of all files.
pub(super) fn define<'a>(cx: &mut Context<'_>, scope: &mut Scope<'a>, files: &'a [File]) {
    scope.table.declared_version = declared_version(cx, files);
    for (name, members) in files.iter().flat_map(|file| file.types.iter()) {
        let set = names::type_name(name.span, "a set of types", name)
            .and_then(|()| scope.type_names.claim(name.span, name))
            .and_then(|()| types(cx, scope, members.span, words(members)));
        define_one(cx, name, set, |set| scope.type_sets.insert(name, set));
    }
    let mut taken = Namespace::default();
    for (name, members) in files.iter().flat_map(|file| file.stages.iter()) {
        let set = names::capitalised(name.span, "a set of stages", name)
            .and_then(|()| taken.claim(name.span, name))
            .and_then(|()| stages(cx, scope, name, members));
        define_one(cx, name, set, |set| scope.stage_sets.insert(name, set));
    }
    let mut taken = Namespace::default();
    for (name, number) in files.iter().flat_map(|file| file.constants.iter()) {
        let value = names::capitalised(name.span, "a constant", name)
            .and_then(|()| taken.claim(name.span, name))
            .and_then(|()| {
                Some(number.value).filter(|value| value.is_finite()).ok_or_else(|| {
                    Diagnostic::new(number.span, format!("`{name}` is not a finite number"))
                        .help("formulas have `T::INFINITY` and `T::NAN`")
                })
            });
        define_one(cx, name, value, |value| scope.constants.insert(name, value));
    }
}

fn define_one<T>(
    cx: &mut Context<'_>,
    name: &str,
    value: Checked<T>,
    insert: impl FnOnce(T) -> Option<T>,
) {
    if cx.ok(value).map(insert).is_none() {
        cx.mark_broken(name);
    }
}

pub(crate) fn words(list: &[Word]) -> impl Iterator<Item = (Span, &str)> {
    list.iter().map(|word| (word.span, word.as_str()))
}

/// One of the format's own words.
pub(crate) fn keyword<T: Copy>(
    word: &Word,
    what: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Checked<T> {
    all.iter().copied().find(|&known| name(known) == word.value).ok_or_else(|| {
        Diagnostic::new(word.span, format!("unknown {what} `{word}`"))
            .suggest(word, all.iter().copied().map(name))
    })
}

/// The latest of the files' `newest_version`.
fn declared_version(cx: &mut Context<'_>, files: &[File]) -> Option<Version> {
    let mut newest = None;
    for word in files.iter().filter_map(|file| file.newest_version.as_ref()) {
        let version =
            Version::from_dxil_up_to(word, Version::LAST).ok_or_else(|| {
                Diagnostic::new(word.span, format!("`{word}` cannot be a DXIL version")).help(
                    format!("a container can hold \"{}\" to \"{}\"", Version::FIRST, Version::LAST),
                )
            });
        newest = newest.max(cx.ok(version));
    }
    newest
}

pub(crate) fn version(scope: &Scope<'_>, span: Span, text: &str) -> Checked<Version> {
    let newest = scope.table.newest_version();
    if let Some(version) = Version::from_dxil_up_to(text, newest) {
        return Ok(version);
    }
    let error = Diagnostic::new(span, format!("unknown DXIL version `{text}`"));
    if let Some(meant) = Version::from_shader_model(text) {
        return Err(
            error.help(format!("tables use DXIL versions: shader model {text} is \"{meant}\""))
        );
    }
    let known = format!("the known versions are \"{}\" to \"{newest}\"", Version::FIRST);
    if Version::from_dxil_up_to(text, Version::LAST).is_none() {
        return Err(error.help(known));
    }
    let declare =
        format!("to declare it, put `newest_version = \"{text}\"` at the top of the file");
    Err(error.note(known).help(declare))
}

pub(crate) fn versions(
    scope: &Scope<'_>,
    since: Option<&Word>,
    before: Option<&Word>,
) -> Checked<Versions> {
    let read = |word: Option<&Word>| word.map(|word| version(scope, word.span, word)).transpose();
    let versions =
        Versions { since: read(since)?.unwrap_or(Version::FIRST), before: read(before)? };
    match before {
        Some(before) if !versions.contains(versions.since) => {
            let since = versions.since;
            Err(Diagnostic::new(
                before.span,
                format!("no version is both from {since} and before {before}"),
            )
            .help("`before` is the first version without the entry, so it must be the later one"))
        }
        _ => Ok(versions),
    }
}

/// What sets of types and sets of stages have in common.
pub(crate) trait Set: Copy + Default + PartialEq + std::fmt::Display + 'static {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;

    fn shared(self, other: Self) -> Option<Self> {
        Some(self.minus(self.minus(other))).filter(|shared| *shared != Self::default())
    }
}

impl Set for TypeSet {
    fn plus(self, other: Self) -> Self {
        self.union(other)
    }

    fn minus(self, other: Self) -> Self {
        self.without(other)
    }
}

impl Set for StageSet {
    fn plus(self, other: Self) -> Self {
        self.union(other)
    }

    fn minus(self, other: Self) -> Self {
        self.without(other)
    }
}

/// Joins the members of a list, of which none may repeat another.
pub(super) fn union<S: Set>(members: impl Iterator<Item = Checked<(Span, S)>>) -> Checked<S> {
    let mut seen: Vec<(Span, S)> = Vec::new();
    for member in members {
        let (span, set) = member?;
        if let Some((first, shared)) =
            seen.iter().find_map(|&(at, other)| Some((at, set.shared(other)?)))
        {
            return Err(Diagnostic::new(span, format!("`{shared}` is listed twice"))
                .also(first, "first listed here"));
        }
        seen.push((span, set));
    }
    Ok(seen.into_iter().fold(S::default(), |all, (_, set)| all.plus(set)))
}

/// The spelling that LLVM or HLSL has for one of our types.
pub(super) fn usual_spelling(name: &str) -> Option<&'static str> {
    Some(match name {
        "half" => "f16",
        "float" => "f32",
        "double" => "f64",
        "bool" => "i1",
        "int" => "i32",
        "uint" => "u32",
        _ => return None,
    })
}

pub(crate) fn types<'n>(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    list: Span,
    members: impl Iterator<Item = (Span, &'n str)>,
) -> Checked<TypeSet> {
    let set = union(members.map(|(span, name)| Ok((span, type_member(cx, scope, span, name)?))))?;
    if set.is_empty() {
        return Err(Diagnostic::new(list, "this list of types is empty")
            .help("list at least one, such as \"f32\""));
    }
    Ok(set)
}

pub(super) fn type_member(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    span: Span,
    name: &str,
) -> Checked<TypeSet> {
    let element = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let word = element.unwrap_or(name);
    let scalar = Scalar::from_name(word).map(|scalar| TypeSet::scalars(ScalarSet::of(&[scalar])));
    let known =
        || COMMON_SCALARS.into_iter().chain(scope.type_set_names()).chain(["udt", "object"]);
    match (scalar.or_else(|| scope.type_set(word)), element) {
        (Some(set), None) => Ok(set),
        (Some(set), Some(_)) if set == TypeSet::scalars(set.scalars) => {
            Ok(TypeSet { vectors: set.scalars, ..TypeSet::NONE })
        }
        (Some(_), Some(_)) => Err(Diagnostic::new(
            span,
            format!("`{word}` holds more than scalars, so it makes no vectors"),
        )),
        _ if name == "udt" => Ok(TypeSet { udt: true, ..TypeSet::NONE }),
        _ if name == "object" => Ok(TypeSet { object: true, ..TypeSet::NONE }),
        _ if scope.type_names.contains(word) && !cx.is_broken(word)
            || word == "void"
            || word.len() == 1 =>
        {
            Err(Diagnostic::new(span, format!("`{word}` cannot be an overload")).help(format!(
                "an overload is a concrete type or a set: {}",
                known().collect::<Vec<_>>().join(", ")
            )))
        }
        _ => {
            let error = cx.unknown(span, "type", word, known());
            Err(match usual_spelling(word) {
                Some(usual) => error.help(format!("write `{}`", usual.replace('u', "i"))),
                None => error,
            })
        }
    }
}

/// The stages in a list that belongs to the entry called `owner`.
pub(crate) fn stages(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    owner: &str,
    list: &Words,
) -> Checked<StageSet> {
    if list.is_empty() {
        return Err(Diagnostic::new(
            list.span,
            format!("this list of stages of `{owner}` is empty"),
        )
        .help("list at least one, or leave the line out"));
    }
    union(words(list).map(|(span, name)| {
        let set = Stage::from_name(name)
            .map(StageSet::from)
            .or_else(|| scope.stage_sets.get(name).copied());
        set.map(|set| (span, set)).ok_or_else(|| {
            let known =
                Stage::ALL.iter().map(|stage| stage.name()).chain(sorted(scope.stage_sets.keys()));
            let error = cx.unknown(span, "stage", name, known);
            match name {
                "fragment" => error
                    .note(format!("the stages are {}", StageSet::ALL))
                    .help("did you mean `pixel`?"),
                "removed" => error.help("to end an op, give it `before = \"VERSION\"`"),
                "all" | "all_stages" => error.help("leave `stages` out to allow all"),
                _ => error,
            }
        })
    }))
}

/// An entry's versions, with what it says comes and goes in them.
pub(crate) struct History<'e> {
    pub owner: &'e str,
    pub versions: Versions,
    pub added: &'e Changes,
    pub removed: &'e Changes,
}

impl History<'_> {
    /// Refuses a change outside the entry's versions, or of something that is not in `keys`.
    pub fn check(&self, scope: &Scope<'_>, keys: &[&str]) -> Checked<()> {
        let Self { owner, versions, .. } = self;
        for (when, changes) in self.added.iter().chain(self.removed.iter()) {
            let version = version(scope, when.span, when)?;
            if version <= versions.since {
                return Err(Diagnostic::new(when.span, format!("`{owner}` starts at {}, so {version} cannot change it", versions.since))
                    .help("`since` states the first version, and `overloads` and `stages` what holds then"));
            }
            if !versions.contains(version) {
                return Err(Diagnostic::new(
                    when.span,
                    format!("`{owner}` is gone by {version}, so that version cannot change it"),
                ));
            }
            if let Some((key, _)) = changes.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
                return Err(Diagnostic::new(
                    key.span,
                    format!("`{owner}` has no `{key}` that could change"),
                )
                .suggest(key, keys.iter().copied()));
            }
        }
        Ok(())
    }

    /// The set under `key` in each version: `first`, and then as changed. `usable` has the last
    /// word on what a version has.
    pub fn timeline<S: Set>(
        &self,
        key: &str,
        first: (Span, S),
        read: impl Fn(&Words) -> Checked<S>,
        usable: impl Fn(Version, S) -> S,
    ) -> Checked<Timeline<S>> {
        let (owner, (mut last_change, mut set)) = (self.owner, first);
        let mut entries: Vec<(Version, S)> = Vec::new();
        for version in self.versions.iter() {
            let change = |changes: &Changes| -> Checked<Option<(Span, S)>> {
                let now = changes.iter().find(|(when, _)| {
                    Version::from_dxil_up_to(when, Version::LAST) == Some(version)
                });
                now.and_then(|(_, now)| now.named(key))
                    .map(|list| Ok((list.span, read(list)?)))
                    .transpose()
            };
            let (added, removed) = (change(self.added)?, change(self.removed)?);
            if let Some((span, again)) =
                added.and_then(|(span, added)| Some((span, added.shared(set)?)))
            {
                return Err(Diagnostic::new(
                    span,
                    format!("`{owner}` has `{again}` before {version} already"),
                ));
            }
            if let Some((span, absent)) = removed.map(|(span, gone)| (span, gone.minus(set)))
                && absent != S::default()
            {
                let error = Diagnostic::new(
                    span,
                    format!("`{owner}` has no `{absent}` that {version} could remove"),
                );
                return Err(added
                    .into_iter()
                    .fold(error, |m, (at, _)| m.also(at, "the same version adds this")));
            }
            last_change = removed.map_or(last_change, |(span, _)| span);
            set = set.plus(added.unwrap_or_default().1).minus(removed.unwrap_or_default().1);
            let now = usable(version, set);
            if now == S::default() {
                let help = if set == now {
                    "state when an entry starts and ends with `since` and `before`".into()
                } else {
                    format!("vectors come with DXIL {0}: add `since = \"{0}\"`", Version::VECTORS)
                };
                return Err(Diagnostic::new(
                    last_change,
                    format!("`{owner}` has nothing in `{key}` in DXIL {version}"),
                )
                .help(help));
            }
            if entries.last().is_none_or(|(_, before)| *before != now) {
                entries.push((version, now));
            }
        }
        Ok(Timeline(entries.into()))
    }
}

//! The small values that entries are made of: keywords, versions, and sets of types and of stages.
//!
//! It also defines the names of `[types]`, `[stages]` and `[const]`.

use dxtab_table::model::{Memory, Scalar, ScalarSet, TypeSet, Versions, joined};
use dxtab_table::source_type::ElementSet;
use dxtab_table::{Stage, StageSet, Version};
use rustc_hash::FxHashMap;

use super::names::{self, Namespace};
use super::scope::{Scope, sorted};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{File, Located, Word, Words};

pub(super) const COMMON_SCALARS: [&str; 8] = ["f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64"];

/// Defines the versions, `[types]`, `[stages]` and `[const]` of all files.
pub(super) fn define<'a>(cx: &mut Context<'_>, scope: &mut Scope<'a>, files: &'a [File]) {
    scope.table.declared_version = declared_version(cx, files);
    for (name, members) in files.iter().flat_map(|file| file.types.iter()) {
        let set = names::type_name(name.span, "a set of types", name)
            .and_then(|()| scope.type_names.claim(name.span, name))
            .and_then(|()| types(cx, scope, members.span, words(members)));
        define_one(cx, &mut scope.type_sets, name, set);
    }
    let mut taken = Namespace::default();
    for (name, members) in files.iter().flat_map(|file| file.stages.iter()) {
        let set = names::capitalised(name.span, "a set of stages", name)
            .and_then(|()| taken.claim(name.span, name))
            .and_then(|()| stages(cx, scope, name, members));
        define_one(cx, &mut scope.stage_sets, name, set);
    }
    let mut taken = Namespace::default();
    for (name, number) in files.iter().flat_map(|file| file.constants.iter()) {
        let value = names::capitalised(name.span, "a constant", name)
            .and_then(|()| taken.claim(name.span, name))
            .and_then(|()| constant(name, number));
        define_one(cx, &mut scope.constants, name, value);
    }
}

fn define_one<'a, T>(
    cx: &mut Context<'_>,
    defined: &mut FxHashMap<&'a str, T>,
    name: &'a str,
    value: Checked<T>,
) {
    if let Some(value) = cx.ok(value) {
        defined.insert(name, value);
    } else {
        cx.mark_broken(name);
    }
}

fn constant(name: &Word, number: &Located<f64>) -> Checked<f64> {
    if !number.is_finite() {
        let error = number.error(format!("`{name}` is not a finite number"));
        return Err(error.help("formulas have `T::INFINITY` and `T::NAN`"));
    }
    Ok(number.value)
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
        word.error(format!("unknown {what} `{word}`")).suggest(word, all.iter().copied().map(name))
    })
}

/// An entry's `memory`, which is `any` if it states none.
pub(super) fn memory(word: Option<&Word>) -> Checked<Memory> {
    match word {
        Some(word) => keyword(word, "memory effect", Memory::ALL, Memory::name),
        None => Ok(Memory::Any),
    }
}

/// The latest of the files' `newest_version`.
fn declared_version(cx: &mut Context<'_>, files: &[File]) -> Option<Version> {
    let mut newest = None;
    for word in files.iter().filter_map(|file| file.newest_version.as_ref()) {
        let version = Version::from_dxil_up_to(word, Version::LAST);
        if version.is_none() {
            let range = format!("\"{}\" to \"{}\"", Version::FIRST, Version::LAST);
            let error = word.error(format!("`{word}` cannot be a DXIL version"));
            cx.report(error.help(format!("a container can hold {range}")));
        }
        newest = newest.max(version);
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
    let since = match since {
        Some(word) => version(scope, word.span, word)?,
        None => Version::FIRST,
    };
    let Some(word) = before else { return Ok(Versions::since(since)) };
    let before = version(scope, word.span, word)?;
    if before <= since {
        return Err(word
            .error(format!("no version is both from {since} and before {word}"))
            .help("`before` is the first version without the entry, so it must be the later one"));
    }
    Ok(Versions { since, before: Some(before) })
}

/// What sets of types and sets of stages have in common.
pub(crate) trait Set: Copy + Default + PartialEq + std::fmt::Display + 'static {
    fn union(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The members of both sets, if there are any.
    fn overlap(self, other: Self) -> Option<Self> {
        let both = self.without(self.without(other));
        if both.is_empty() { None } else { Some(both) }
    }
}

macro_rules! impl_set {
    ($($set:ty),*) => {$(
        impl Set for $set {
            fn union(self, other: Self) -> Self {
                <$set>::union(self, other)
            }

            fn without(self, other: Self) -> Self {
                <$set>::without(self, other)
            }
        }
    )*};
}

impl_set!(TypeSet, ElementSet, StageSet);

/// Joins the sets that the words of a list stand for. None may repeat a member of another.
pub(super) fn union<'n, S: Set>(
    words: impl IntoIterator<Item = (Span, &'n str)>,
    read: impl Fn(Span, &str) -> Checked<S>,
) -> Checked<S> {
    let mut all = S::default();
    let mut earlier: Vec<(Span, S)> = Vec::new();
    for (span, word) in words {
        let set = read(span, word)?;
        for &(first, other) in &earlier {
            if let Some(repeated) = set.overlap(other) {
                let error = Diagnostic::new(span, format!("`{repeated}` is listed twice"));
                return Err(error.also(first, "first listed here"));
            }
        }
        earlier.push((span, set));
        all = all.union(set);
    }
    Ok(all)
}

/// How a table spells the type that LLVM or HLSL calls `name`.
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
    members: impl IntoIterator<Item = (Span, &'n str)>,
) -> Checked<TypeSet> {
    let set = union(members, |span, name| type_member(cx, scope, span, name))?;
    if set.is_empty() {
        return Err(Diagnostic::new(list, "this list of types is empty")
            .help("list at least one, such as \"f32\""));
    }
    Ok(set)
}

/// The types that one word of a list stands for, such as `f32`, `Float`, `[f32]` or `udt`.
pub(super) fn type_member(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    span: Span,
    name: &str,
) -> Checked<TypeSet> {
    match name {
        "udt" => return Ok(TypeSet { udt: true, ..TypeSet::NONE }),
        "object" => return Ok(TypeSet { object: true, ..TypeSet::NONE }),
        _ => {}
    }
    let Some(element) = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return named_types(cx, scope, span, name);
    };
    let set = named_types(cx, scope, span, element)?;
    if set != TypeSet::scalars(set.scalars) {
        let message = format!("`{element}` holds more than scalars, so it makes no vectors");
        return Err(Diagnostic::new(span, message));
    }
    Ok(TypeSet { vectors: set.scalars, ..TypeSet::NONE })
}

/// A scalar, or a set of types by its name.
fn named_types(cx: &Context<'_>, scope: &Scope<'_>, span: Span, name: &str) -> Checked<TypeSet> {
    if let Some(scalar) = Scalar::from_name(name) {
        return Ok(TypeSet::scalars(ScalarSet::of(&[scalar])));
    }
    if let Some(set) = scope.type_set(name) {
        return Ok(set);
    }

    let known = COMMON_SCALARS.into_iter().chain(scope.type_set_names()).chain(["udt", "object"]);
    let is_enum_or_struct = scope.type_names.contains(name) && !cx.is_broken(name);
    let is_variable = name.len() == 1;
    if is_enum_or_struct || is_variable || name == "void" {
        return Err(Diagnostic::new(span, format!("`{name}` cannot be an overload"))
            .help(format!("an overload is a concrete type or a set: {}", joined(known))));
    }
    let error = cx.unknown(span, "type", name, known);
    Err(match usual_spelling(name) {
        // An overload has no sign.
        Some(usual) => error.help(format!("write `{}`", usual.replace('u', "i"))),
        None => error,
    })
}

/// The stages in a list that belongs to the entry called `owner`.
pub(crate) fn stages(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    owner: &str,
    list: &Words,
) -> Checked<StageSet> {
    if list.is_empty() {
        return Err(list
            .error(format!("this list of stages of `{owner}` is empty"))
            .help("list at least one, or leave the line out"));
    }
    union(words(list), |span, name| stage_member(cx, scope, span, name))
}

/// A stage, or a set of stages by its name.
fn stage_member(cx: &Context<'_>, scope: &Scope<'_>, span: Span, name: &str) -> Checked<StageSet> {
    if let Some(stage) = Stage::from_name(name) {
        return Ok(stage.into());
    }
    if let Some(&set) = scope.stage_sets.get(name) {
        return Ok(set);
    }
    let known = Stage::ALL.iter().map(|stage| stage.name()).chain(sorted(scope.stage_sets.keys()));
    let error = cx.unknown(span, "stage", name, known);
    Err(match name {
        "fragment" => {
            error.note(format!("the stages are {}", StageSet::ALL)).help("did you mean `pixel`?")
        }
        "removed" => error.help("to end an op, give it `before = \"VERSION\"`"),
        "all" | "all_stages" => error.help("leave `stages` out to allow all"),
        _ => error,
    })
}

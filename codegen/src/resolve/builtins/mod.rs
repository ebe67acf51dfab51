//! `[builtin.*]`, and the builtins that ops derive.
//!
//! A written builtin goes through three steps: `signature` reads its forms, `lowering` compiles
//! its formulas into rules, and `availability` expands those to find the versions and stages that
//! have it. After this, every call that sema accepts has a lowering or is listed as a gap.

mod availability;
mod derive;
mod lowering;
mod signature;

use dxtab_table::model::{
    BUILTIN_PREFIX, Builtin, Form, Memory, Op, Passing, Rule, Text, Timeline,
};
use dxtab_table::{StageSet, Table};
use rustc_hash::FxHashSet;

pub(super) use self::lowering::{arms, in_ir};
pub(super) use self::signature::elements;
use super::names::Namespace;
use super::op::OpSource;
use super::scope::Scope;
use super::sets;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{BuiltinEntry, File, TextOr, Word};

const MAX_NAME_LENGTH: usize = 200;

pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &mut Scope<'_>,
    files: &[File],
    ops: &[OpSource<'_>],
) {
    let mut builtins: Vec<(Span, Builtin)> = Vec::new();
    for source in ops {
        let lengths = &source.entry.builtin_lengths;
        let Some(request) = &source.entry.builtin else {
            if let Some((element, _)) = lengths.first() {
                cx.report(element.error("`builtin_lengths` needs `builtin`"));
            }
            continue;
        };
        let derived = derive::builtins(&scope.table, source.id, request, lengths);
        for builtin in cx.ok(derived).unwrap_or_default() {
            builtins.push((request.span, builtin));
        }
    }
    for (name, entry) in files.iter().flat_map(|file| file.builtins.iter()) {
        if let Some(builtin) = cx.ok(resolve(cx, scope, name, entry)) {
            builtins.push((name.span, builtin));
        }
    }
    builtins.sort_by(|(a_span, a), (b_span, b)| (&a.name, a_span).cmp(&(&b.name, b_span)));
    let mut taken = Namespace::default();
    builtins.retain(|(span, builtin)| cx.ok(taken.claim(*span, &builtin.name)).is_some());
    scope.table.builtins = builtins.into_iter().map(|(_, builtin)| builtin).collect();
}

fn check_name(span: Span, name: &str) -> Checked<()> {
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let why = if !is_identifier {
        "it must be a C identifier".into()
    } else if name.len() > MAX_NAME_LENGTH {
        format!("it is longer than {MAX_NAME_LENGTH} characters")
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(span, format!("`{name}` cannot name a builtin: {why}")))
}

fn resolve(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &BuiltinEntry,
) -> Checked<Builtin> {
    check_name(name.span, name)?;
    let versions = sets::versions(scope, entry.since.as_ref(), None)?;
    let stages = match &entry.stages {
        Some(list) => sets::stages(cx, scope, name, list)?,
        None => StageSet::ALL,
    };
    let languages = entry.languages.as_ref().map_or(Builtin::ALL_LANGUAGES.into(), Word::to_text);
    let attributes = entry.attributes.iter().flat_map(|words| words.iter()).map(Word::to_text);
    let mut builtin = Builtin {
        name: name.to_text(),
        doc: entry.doc.clone().unwrap_or_default().into(),
        hlsl: entry.hlsl.clone().map(Text::from),
        in_clang: entry.in_clang,
        languages,
        attributes: attributes.collect(),
        derived_from: None,
        versions,
        stages: Timeline(vec![(versions.since, stages)].into()),
        convergent: false,
        forms: Default::default(),
    };
    if entry.sig.is_none() && entry.lower.is_none() && entry.overloads.is_empty() {
        // It is only declared to clang.
        return Ok(builtin);
    }
    let sigs = signatures(name, entry)?;
    check_language(&builtin, entry)?;
    let mut forms = signature::forms(cx, scope, name, sigs, entry)?;
    let sources = lowering::attach(cx, scope, name, entry, sigs, &mut forms)?;
    availability::determine(&scope.table, entry, &sources, &mut builtin, &mut forms)?;

    let rules = forms.iter().flat_map(|form| form.lowerings.iter()).map(|(_, rule)| rule);
    let ops = ops_reached(&scope.table, rules);
    builtin.convergent = ops.iter().any(|op| op.is_convergent());
    let purity = purity(&forms, &ops);
    match &entry.attributes {
        None => builtin.attributes = default_attributes(purity).into(),
        // The attributes of clang's own builtins are clang's choice, so they are not checked.
        Some(words) if !entry.in_clang => check_purity(name, words, purity)?,
        Some(_) => {}
    }
    Ok(Builtin { forms: forms.into(), ..builtin })
}

fn signatures<'e>(name: &Word, entry: &'e BuiltinEntry) -> Checked<&'e [Word]> {
    let sigs = match &entry.sig {
        Some(TextOr::Text(sig)) => std::slice::from_ref(sig),
        Some(TextOr::Other(list)) if !list.is_empty() => list,
        _ => {
            return Err(name
                .error(format!("`{name}` needs a signature"))
                .help("add one such as `sig = \"(a: half2, b: half2) -> float\"`"));
        }
    };
    if name.strip_prefix(BUILTIN_PREFIX).is_none_or(str::is_empty) {
        let stem = name.trim_start_matches('_');
        return Err(name
            .error(format!("the name of a builtin with a `sig` starts with `{BUILTIN_PREFIX}`"))
            .help(format!(
                "write `{BUILTIN_PREFIX}dx_{stem}`, which cannot clash with a keyword"
            )));
    }
    Ok(sigs)
}

fn check_language(builtin: &Builtin, entry: &BuiltinEntry) -> Checked<()> {
    match &entry.languages {
        Some(word) if !builtin.is_in_hlsl() && !builtin.is_in_c() => Err(word
            .error(format!("sema knows only HLSL and C, and `{word}` has neither"))
            .help("write \"HLSL_LANG\" or \"C_LANG\", or leave the line out for all languages")),
        _ => Ok(()),
    }
}

/// The ops that the rules name, themselves or through the rules that they call.
fn ops_reached<'t>(table: &'t Table, rules: impl Iterator<Item = &'t Rule>) -> Vec<&'t Op> {
    let mut pending: Vec<&Rule> = rules.collect();
    let mut seen = FxHashSet::default();
    let mut ops = Vec::new();
    while let Some(rule) = pending.pop() {
        ops.extend(rule.ops().map(|id| &table[id]));
        for callee in rule.callees() {
            if seen.insert(callee) {
                pending.extend(table.rules_named(callee));
            }
        }
    }
    ops
}

fn default_attributes(purity: Option<&'static str>) -> Vec<Text> {
    let mut attributes = vec!["NoThrow".into()];
    if let Some(purity) = purity {
        attributes.push(purity.into());
    }
    attributes
}

/// The stronger of `Const` and `Pure` that holds for a builtin which lowers to `ops`.
fn purity(forms: &[Form], ops: &[&Op]) -> Option<&'static str> {
    let writes = |form: &Form| {
        form.result.is_none() || form.params.iter().any(|param| param.passing == Passing::Out)
    };
    if forms.iter().any(writes) || ops.iter().any(|op| op.has_effect()) {
        None
    } else if ops.iter().any(|op| op.memory == Memory::Read) {
        Some("Pure")
    } else {
        Some("Const")
    }
}

fn check_purity(name: &str, attributes: &[Word], purity: Option<&str>) -> Checked<()> {
    let is_untrue = |word: &&Word| match word.as_str() {
        "Const" => purity != Some("Const"),
        "Pure" => purity.is_none(),
        _ => false,
    };
    let Some(word) = attributes.iter().find(is_untrue) else { return Ok(()) };
    let does = if purity.is_some() { "reads memory" } else { "has effects" };
    Err(word
        .error(format!("`{name}` {does}, so it is not `{word}`"))
        .note("clang would merge or remove its calls")
        .help("leave `attributes` out, and they follow from the lowering"))
}

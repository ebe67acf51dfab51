//! `[builtin.*]`, and the builtins that ops derive. After this, every call that sema accepts
//! has a lowering or is listed as a gap.

mod derive;
mod lowering;
mod signature;
mod survey;

pub(super) use self::signature::elements;
use dxtab_table::model::{
    BUILTIN_PREFIX, Builtin, Form, Memory, Op, Passing, Rule, Text, Timeline, Versions,
};
use dxtab_table::{StageSet, Table};
use rustc_hash::FxHashSet;

pub(super) use self::lowering::in_ir;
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
        let Some(wish) = &source.entry.builtin else {
            if let Some((element, _)) = source.entry.builtin_lengths.first() {
                let error = Diagnostic::new(element.span, "`builtin_lengths` needs `builtin`");
                cx.ok::<()>(Err(error));
            }
            continue;
        };
        let lengths = &source.entry.builtin_lengths;
        let derived = cx.ok(derive::builtins(&scope.table, source.id, wish, lengths));
        builtins.extend(derived.into_iter().flatten().map(|builtin| (wish.span, builtin)));
    }
    for (name, entry) in files.iter().flat_map(|file| file.builtins.iter()) {
        let builtin = resolve(cx, scope, name, entry);
        builtins.extend(cx.ok(builtin).map(|builtin| (name.span, builtin)));
    }
    builtins.sort_by(|(a_span, a), (b_span, b)| (&a.name, a_span).cmp(&(&b.name, b_span)));
    let mut taken = Namespace::default();
    builtins.retain(|(span, builtin)| cx.ok(taken.claim(*span, &builtin.name)).is_some());
    scope.table.builtins = builtins.into_iter().map(|(_, builtin)| builtin).collect();
}

fn check_name(span: Span, name: &str) -> Checked<()> {
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let why = match name.len() {
        _ if !is_identifier => "it must be a C identifier".into(),
        0..=MAX_NAME_LENGTH => return Ok(()),
        _ => format!("it is longer than {MAX_NAME_LENGTH} characters"),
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
    let since =
        entry.since.as_ref().map(|word| sets::version(scope, word.span, word)).transpose()?;
    let stages =
        entry.stages.as_ref().map(|list| sets::stages(cx, scope, name, list)).transpose()?;
    let versions = since.map_or(Versions::ALL, Versions::since);
    let texts = |words: &[Word]| words.iter().map(|word| Text::from(word.value.clone())).collect();
    let mut builtin = Builtin {
        name: name.value.clone().into(),
        doc: entry.doc.clone().unwrap_or_default().into(),
        hlsl: entry.hlsl.clone().map(Text::from),
        in_clang: entry.in_clang,
        languages: entry
            .languages
            .as_ref()
            .map_or(Builtin::ALL_LANGUAGES.into(), |word| word.value.clone().into()),
        attributes: entry.attributes.as_ref().map(|words| texts(words)).unwrap_or_default(),
        derived_from: None,
        versions,
        stages: Timeline(vec![(versions.since, stages.unwrap_or(StageSet::ALL))].into()),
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
    survey::settle(&scope.table, entry, &sources, &mut builtin, &mut forms)?;

    let rules = forms.iter().flat_map(|form| form.lowerings.iter()).map(|(_, rule)| rule);
    let ops = ops_reached(&scope.table, rules);
    builtin.convergent = ops.iter().any(|op| op.is_convergent());
    let purity = purity(&forms, &ops);
    match &entry.attributes {
        None => {
            builtin.attributes = ["NoThrow"].into_iter().chain(purity).map(Text::from).collect()
        }
        // What clang says of its own builtins is a fact, even where it is unwise.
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
            return Err(Diagnostic::new(name.span, format!("`{name}` needs a signature"))
                .help("add one such as `sig = \"(a: half2, b: half2) -> float\"`"));
        }
    };
    if name.strip_prefix(BUILTIN_PREFIX).is_none_or(str::is_empty) {
        return Err(Diagnostic::new(
            name.span,
            format!("the name of a builtin with a `sig` starts with `{BUILTIN_PREFIX}`"),
        )
        .help(format!(
            "write `{BUILTIN_PREFIX}dx_{}`, which cannot clash with a keyword",
            name.trim_start_matches('_')
        )));
    }
    Ok(sigs)
}

fn check_language(builtin: &Builtin, entry: &BuiltinEntry) -> Checked<()> {
    match &entry.languages {
        Some(word) if !builtin.is_in_hlsl() && !builtin.is_in_c() => Err(Diagnostic::new(
            word.span,
            format!("sema knows only HLSL and C, and `{word}` has neither"),
        )
        .help("write \"HLSL_LANG\" or \"C_LANG\", or leave the line out for all languages")),
        _ => Ok(()),
    }
}

/// The ops that the rules name, themselves or through the rules that they call.
fn ops_reached<'t>(table: &'t Table, rules: impl Iterator<Item = &'t Rule>) -> Vec<&'t Op> {
    let (mut pending, mut seen, mut ops) =
        (rules.collect::<Vec<_>>(), FxHashSet::default(), Vec::new());
    while let Some(rule) = pending.pop() {
        ops.extend(rule.ops().map(|id| &table[id]));
        pending.extend(
            rule.callees()
                .filter(|&name| seen.insert(name))
                .flat_map(|name| table.rules_named(name)),
        );
    }
    ops
}

/// The stronger of `Const` and `Pure` that holds for a builtin which lowers to `ops`.
fn purity(forms: &[Form], ops: &[&Op]) -> Option<&'static str> {
    let writes = |form: &Form| {
        form.result.is_none() || form.params.iter().any(|param| param.passing == Passing::Out)
    };
    if forms.iter().any(writes) || ops.iter().any(|op| op.has_effect()) {
        None
    } else {
        Some(if ops.iter().any(|op| op.memory == Memory::Read) { "Pure" } else { "Const" })
    }
}

fn check_purity(name: &str, attributes: &[Word], purity: Option<&str>) -> Checked<()> {
    let is_untrue = |word: &&Word| match word.as_str() {
        "Const" => purity != Some("Const"),
        "Pure" => purity.is_none(),
        _ => false,
    };
    attributes.iter().find(is_untrue).map_or(Ok(()), |word| {
        let does = if purity.is_some() { "reads memory" } else { "has effects" };
        Err(Diagnostic::new(word.span, format!("`{name}` {does}, so it is not `{word}`"))
            .note("clang would merge or remove its calls")
            .help("leave `attributes` out, and they follow from the lowering"))
    })
}

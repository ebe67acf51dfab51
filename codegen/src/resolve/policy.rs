//! `[target.*]`: library-call policies. Entries for one target in several files add up.

use dxtab_table::Table;
use dxtab_table::model::{Body, Header, NativeForm, Policy, Replacement, Text};

use super::names::{self, Namespace};
use crate::catalog::words::grouped;
use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::syntax::{File, HeaderEntry, NativeEntry, TargetEntry, Word};

pub(super) fn define(cx: &mut Context<'_>, table: &Table, files: &[File]) -> Vec<Policy> {
    let entries = files.iter().flat_map(|file| file.targets.iter());
    let targets = grouped(entries.map(|(name, entry)| (&name.value, (name, entry))));
    for (at, file) in files.iter().enumerate() {
        let earlier = files[..at].iter().flat_map(|file| file.targets.iter()).map(|(name, _)| name);
        for (name, _) in file.targets.iter() {
            cx.ok(check_near_miss(name, earlier.clone()));
        }
    }
    targets.iter().filter_map(|(_, parts)| policy(cx, table, parts)).collect()
}

/// An extension that misspells its target would add to nothing.
fn check_near_miss<'w>(name: &Word, earlier: impl Iterator<Item = &'w Word>) -> Checked<()> {
    let nearest = earlier.map(|other| (strsim::osa_distance(name, other), &other.value)).min();
    match nearest {
        Some((1, meant)) => Err(Diagnostic::new(name.span, format!("unknown target `{name}`"))
            .note(format!("if it is another target, define it in the file that has `{meant}`"))
            .help(format!("did you mean `{meant}`?"))),
        _ => Ok(()),
    }
}

fn policy(cx: &mut Context<'_>, table: &Table, parts: &[(&Word, &TargetEntry)]) -> Option<Policy> {
    let target = parts[0].0;
    cx.ok(names::identifier(target.span, "a target", target).and_then(|()| lower_case(target)))?;
    let entries = || parts.iter().map(|part| part.1);
    let mut taken = Namespace::default();
    let headers = entries().flat_map(|entry| entry.missing.iter());
    let missing: Vec<_> =
        headers.map(|(name, entry)| header(cx, table, &mut taken, name, entry)).collect();
    let forms: Vec<_> = entries().flat_map(|entry| entry.native.iter()).collect();
    let mut taken = Namespace::default();
    let mut native = cx.all(forms.iter().map(|(name, entry)| {
        symbol(name).and_then(|()| taken.claim(name.span, name))?;
        native_form(name, entry, &forms)
    }))?;
    native.sort_by(|a, b| a.function.cmp(&b.function));
    Some(Policy {
        target: text(target),
        doc: entries().find_map(|entry| entry.doc.clone()).unwrap_or_default().into(),
        missing: missing.into_iter().collect::<Option<_>>()?,
        native: native.into(),
    })
}

fn header(
    cx: &mut Context<'_>,
    table: &Table,
    taken: &mut Namespace,
    name: &Word,
    entry: &HeaderEntry,
) -> Option<Header> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
    if name.is_empty() || !name.chars().all(is_plain) {
        cx.report(
            Diagnostic::new(name.span, format!("`{name}` cannot name a header"))
                .help("write it like \"math.h\""),
        );
    }
    let mut distinct = Namespace::default();
    let suffixes = cx.all(entry.suffixes.iter().map(|suffix| {
        symbol(suffix).and_then(|()| distinct.claim(suffix.span, suffix)).map(|()| text(suffix))
    }))?;
    let plain = entry.functions.iter().map(|function| (function, None));
    let all =
        plain.chain(entry.instead.iter().map(|(function, intrinsic)| (function, Some(intrinsic))));
    let checked: Vec<_> = all
        .map(|(function, intrinsic)| {
            symbol(function)?;
            taken.claim(function.span, function)?;
            suffixes.iter().try_for_each(|suffix| {
                taken.claim(function.span, &format!("{function}{suffix}"))
            })?;
            Ok((
                text(function),
                intrinsic.map(|name| lowered_intrinsic(cx, table, name)).transpose()?,
            ))
        })
        .collect();
    let mut functions: Vec<_> = cx.all(checked)?;
    functions.sort();
    Some(Header { name: text(name), suffixes: suffixes.into(), functions: functions.into() })
}

/// A message must not send its reader to an intrinsic that is refused in turn.
fn lowered_intrinsic(cx: &Context<'_>, table: &Table, name: &Word) -> Checked<Text> {
    match table.rules_named(name) {
        [] => Err(cx.unknown(
            name.span,
            "intrinsic",
            name,
            table.rules.iter().map(|rule| &*rule.intrinsic),
        )),
        forms if forms.iter().all(|rule| matches!(rule.body, Body::Refused(_))) => Err(
            Diagnostic::new(name.span, format!("`llvm.{name}` is refused, so it is no way out"))
                .help("move the function to `functions`"),
        ),
        _ => Ok(text(name)),
    }
}

fn native_form(
    name: &Word,
    entry: &NativeEntry,
    all: &[&(Word, NativeEntry)],
) -> Checked<NativeForm> {
    let count = operands(entry)?;
    let part = |part: &Word| {
        let others = || all.iter().filter(|(_, other)| other.split.is_none());
        let Some((_, other)) = others().find(|(known, _)| known.value == part.value) else {
            let unknown =
                Diagnostic::new(part.span, format!("`{part}` has no native form to `call`"));
            return Err(unknown.suggest(part, others().map(|(known, _)| known.as_str())));
        };
        if operands(other).map_err(|_| Diagnostic::ALREADY_REPORTED)? != count {
            return Err(Diagnostic::new(
                part.span,
                format!("`{part}` and `{name}` differ in their `operands`"),
            ));
        }
        Ok(text(part))
    };
    let replacement = match (&entry.call, &entry.split) {
        (Some(call), None) if call.value == name.value => {
            return Err(Diagnostic::new(call.span, format!("`{name}` cannot replace itself")));
        }
        (Some(call), None) => Replacement::Call(symbol(call).map(|()| text(call))?),
        (None, Some(split)) => match &split[..] {
            [returned, stored] => Replacement::Split(part(returned)?, part(stored)?),
            _ => return Err(Diagnostic::new(split.span, "`split` names exactly two functions")),
        },
        _ => {
            return Err(Diagnostic::new(
                name.span,
                format!("`{name}` needs exactly one of `call` and `split`"),
            ));
        }
    };
    Ok(NativeForm { function: text(name), operands: count, replacement })
}

fn operands(entry: &NativeEntry) -> Checked<u8> {
    let Some(count) = &entry.operands else { return Ok(1) };
    let most = NativeEntry::MAX_OPERANDS;
    let fitting = u8::try_from(count.value).ok().filter(|count| (1..=most).contains(count));
    fitting.ok_or_else(|| {
        Diagnostic::new(count.span, format!("a function has 1 to {most} operands, not {count}"))
    })
}

/// C's own names may start with underscores, as `_Exit` does.
fn symbol(name: &Word) -> Checked<()> {
    names::identifier(name.span, "a function", name.trim_start_matches('_'))
}

fn lower_case(target: &Word) -> Checked<()> {
    let lower = target.to_ascii_lowercase();
    if lower == target.value {
        return Ok(());
    }
    Err(Diagnostic::new(target.span, format!("no triple starts with `{target}`"))
        .help(format!("letter case matters: write `{lower}`")))
}

fn text(word: &Word) -> Text {
    word.value.clone().into()
}

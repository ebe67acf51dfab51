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
    for (index, file) in files.iter().enumerate() {
        let earlier =
            files[..index].iter().flat_map(|file| file.targets.iter()).map(|(name, _)| name);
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
        Some((1, meant)) => Err(name
            .error(format!("unknown target `{name}`"))
            .note(format!("if it is another target, define it in the file that has `{meant}`"))
            .help(format!("did you mean `{meant}`?"))),
        _ => Ok(()),
    }
}

fn policy(cx: &mut Context<'_>, table: &Table, parts: &[(&Word, &TargetEntry)]) -> Option<Policy> {
    let (target, _) = parts[0];
    cx.ok(check_target(target))?;
    let entries = || parts.iter().map(|&(_, entry)| entry);

    let mut functions = Namespace::default();
    let mut missing = Vec::new();
    for (name, entry) in entries().flat_map(|entry| entry.missing.iter()) {
        missing.push(header(cx, table, &mut functions, name, entry));
    }

    let forms: Vec<_> = entries().flat_map(|entry| entry.native.iter()).collect();
    let mut functions = Namespace::default();
    let mut native = cx.all(forms.iter().map(|(name, entry)| {
        claim_symbol(&mut functions, name)?;
        native_form(name, entry, &forms)
    }))?;
    native.sort_by(|a, b| a.function.cmp(&b.function));

    Some(Policy {
        target: target.to_text(),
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
            name.error(format!("`{name}` cannot name a header")).help("write it like \"math.h\""),
        );
    }
    let mut distinct = Namespace::default();
    let suffixes = cx.all(entry.suffixes.iter().map(|suffix| {
        claim_symbol(&mut distinct, suffix)?;
        Ok(suffix.to_text())
    }))?;

    let mut resolve = |function: &Word, intrinsic: Option<&Word>| {
        claim_symbol(taken, function)?;
        for suffix in &suffixes {
            taken.claim(function.span, &format!("{function}{suffix}"))?;
        }
        let intrinsic = intrinsic.map(|name| lowered_intrinsic(cx, table, name)).transpose()?;
        Ok((function.to_text(), intrinsic))
    };
    let mut functions = Vec::new();
    for function in &entry.functions {
        functions.push(resolve(function, None));
    }
    for (function, intrinsic) in entry.instead.iter() {
        functions.push(resolve(function, Some(intrinsic)));
    }
    let mut functions = cx.all(functions)?;
    functions.sort();
    Some(Header { name: name.to_text(), suffixes: suffixes.into(), functions: functions.into() })
}

/// The intrinsic to use in place of a function. A message will recommend it, so it must work.
fn lowered_intrinsic(cx: &Context<'_>, table: &Table, name: &Word) -> Checked<Text> {
    let forms = table.rules_named(name);
    if forms.is_empty() {
        let known = table.rules.iter().map(|rule| &*rule.intrinsic);
        return Err(cx.unknown(name.span, "intrinsic", name, known));
    }
    if forms.iter().all(|rule| matches!(rule.body, Body::Refused(_))) {
        let error = name.error(format!("`llvm.{name}` is refused, so it is no way out"));
        return Err(error.help("move the function to `functions`"));
    }
    Ok(name.to_text())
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
            let unknown = part.error(format!("`{part}` has no native form to `call`"));
            return Err(unknown.suggest(part, others().map(|(known, _)| known.as_str())));
        };
        if operands(other).map_err(|_| Diagnostic::ALREADY_REPORTED)? != count {
            return Err(part.error(format!("`{part}` and `{name}` differ in their `operands`")));
        }
        Ok(part.to_text())
    };
    let replacement = match (&entry.call, &entry.split) {
        (Some(call), None) if call.value == name.value => {
            return Err(Diagnostic::new(call.span, format!("`{name}` cannot replace itself")));
        }
        (Some(call), None) => {
            check_symbol(call)?;
            Replacement::Call(call.to_text())
        }
        (None, Some(split)) => match &split[..] {
            [returned, stored] => Replacement::Split(part(returned)?, part(stored)?),
            _ => return Err(split.error("`split` names exactly two functions")),
        },
        _ => {
            return Err(name.error(format!("`{name}` needs exactly one of `call` and `split`")));
        }
    };
    Ok(NativeForm { function: name.to_text(), operands: count, replacement })
}

fn operands(entry: &NativeEntry) -> Checked<u8> {
    let Some(count) = &entry.operands else { return Ok(1) };
    let most = NativeEntry::MAX_OPERANDS;
    if !(1..=most.into()).contains(&count.value) {
        return Err(count.error(format!("a function has 1 to {most} operands, not {count}")));
    }
    Ok(count.value as u8)
}

fn claim_symbol(taken: &mut Namespace, name: &Word) -> Checked<()> {
    check_symbol(name)?;
    taken.claim(name.span, name)
}

/// C's own names may start with underscores, as `_Exit` does.
fn check_symbol(name: &Word) -> Checked<()> {
    names::identifier(name.span, "a function", name.trim_start_matches('_'))
}

fn check_target(target: &Word) -> Checked<()> {
    names::identifier(target.span, "a target", target)?;
    let lower = target.to_ascii_lowercase();
    if lower == target.value {
        return Ok(());
    }
    Err(target
        .error(format!("no triple starts with `{target}`"))
        .help(format!("letter case matters: write `{lower}`")))
}

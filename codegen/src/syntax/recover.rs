//! Serde stops at the first error. To report them all, this cuts each invalid field out and
//! tries again, then drops the entries that lost a field.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::File;
use crate::diagnostic::{Context, Diagnostic, Span};

/// The keys that lead to a place, each with its span: section, entry, field and so on.
type Path = Vec<(String, Span)>;

const ENTRY: usize = 2;
const FIELD: usize = 3;

const LONG_SECTIONS: [&str; 4] = ["op", "rule", "builtin", "enum"];
/// The entries of a long section that are read at once.
const PIECE: usize = 64;

/// `repeats` are the spans of keys that stand in for repeated ones.
pub(super) fn deserialize(
    cx: &mut Context<'_>,
    mut root: DeTable<'_>,
    repeats: &[Span],
) -> Option<File> {
    for &span in repeats {
        let path = path_to(&root, span).unwrap_or_default();
        cut(cx, &mut root, &path);
    }
    // Each try starts from the top, so long sections are first mended in pieces.
    let format = root.get_key_value("format").map(|(key, value)| (key.clone(), value.clone()));
    for (section, value) in root.iter_mut() {
        let span = value.span();
        let DeValue::Table(entries) = value.get_mut() else { continue };
        if entries.len() <= PIECE || !LONG_SECTIONS.contains(&&**section.get_ref()) {
            continue;
        }
        let mut left = std::mem::take(entries).into_iter().peekable();
        while left.peek().is_some() {
            let some = DeValue::Table(left.by_ref().take(PIECE).collect());
            let some = (section.clone(), Spanned::new(span.clone(), some));
            let mut piece: DeTable<'_> = format.clone().into_iter().chain([some]).collect();
            mend(cx, &mut piece)?;
            if let Some(DeValue::Table(kept)) =
                piece.remove(&**section.get_ref()).map(Spanned::into_inner)
            {
                entries.extend(kept);
            }
        }
    }
    mend(cx, &mut root)?;
    read(&root).ok()
}

fn read(root: &DeTable<'_>) -> Result<File, toml::de::Error> {
    File::deserialize(toml::de::Deserializer::from(Spanned::new(0..0, root.clone())))
}

/// Reports the errors and cuts their entries out. `None` if reading must end.
fn mend(cx: &mut Context<'_>, root: &mut DeTable<'_>) -> Option<()> {
    let mut invalid: Vec<Path> = Vec::new();
    while let Err(error) = read(root) {
        let span = Span::from(error.span().unwrap_or_default());
        let mut path = path_to(root, span).unwrap_or_default();
        let entry = path[..path.len().min(ENTRY)].to_vec();
        if !(invalid.contains(&entry) && error.message().starts_with("missing field")) {
            let error = explain(cx, span, &path, error.message());
            cx.report(error);
        }
        path.truncate(FIELD);
        if !cut(cx, root, &path) || cx.has_too_many_errors() {
            return None;
        }
        invalid.push(entry);
    }
    for entry in &invalid {
        cut(cx, root, entry);
    }
    Some(())
}

/// The tables directly inside a value: itself, or those of an array.
fn tables<'v, 'i>(value: &'v DeValue<'i>) -> impl Iterator<Item = &'v DeTable<'i>> {
    let items = value.as_array().into_iter().flatten().map(Spanned::get_ref);
    items.chain([value]).filter_map(DeValue::as_table)
}

fn path_to(table: &DeTable<'_>, span: Span) -> Option<Path> {
    let step =
        |key: &Spanned<toml::de::DeString<'_>>| (key.get_ref().to_string(), key.span().into());
    // A header's span covers the keys of its parents, so an exact key goes first.
    let exact = table.keys().find(|key| Span::from(key.span()) == span).map(|key| vec![step(key)]);
    let deeper = || {
        table.iter().find_map(|(key, value)| {
            let rest = tables(value.get_ref()).find_map(|inner| path_to(inner, span))?;
            Some([vec![step(key)], rest].concat())
        })
    };
    let around = || {
        table.iter().find_map(|(key, value)| {
            let items = value.get_ref().as_array().into_iter().flatten();
            let mut spans = items.chain([value]).map(|item| Span::from(item.span()));
            spans.any(|outer| outer.contains(span)).then(|| vec![step(key)])
        })
    };
    exact.or_else(deeper).or_else(around)
}

/// Removes what `path` leads to, and marks every name in it as broken.
fn cut(cx: &mut Context<'_>, table: &mut DeTable<'_>, path: &[(String, Span)]) -> bool {
    let [(name, span), rest @ ..] = path else { return false };
    if table.get_key_value(name.as_str()).is_none_or(|(key, _)| Span::from(key.span()) != *span) {
        return false;
    }
    if rest.is_empty() {
        cx.mark_broken(name);
        return table.remove(name.as_str()).map(|value| mark_names(cx, value.get_ref())).is_some();
    }
    match table.get_mut(name.as_str()).map(Spanned::get_mut) {
        Some(DeValue::Table(inner)) => cut(cx, inner, rest),
        Some(DeValue::Array(items)) => items.iter_mut().any(|item| match item.get_mut() {
            DeValue::Table(inner) => cut(cx, inner, rest),
            _ => false,
        }),
        _ => false,
    }
}

fn mark_names(cx: &mut Context<'_>, value: &DeValue<'_>) {
    match value {
        DeValue::String(name) => cx.mark_broken(name),
        DeValue::Array(items) => items.iter().for_each(|item| mark_names(cx, item.get_ref())),
        DeValue::Table(table) => {
            for (key, value) in table {
                cx.mark_broken(key.get_ref());
                mark_names(cx, value.get_ref());
            }
        }
        _ => {}
    }
}

/// Puts serde's message in the terms of a table, with the way out.
fn explain(cx: &Context<'_>, span: Span, path: &Path, message: &str) -> Diagnostic {
    let keys: Vec<&str> = path.iter().map(|(key, _)| key.as_str()).collect();
    let owner = keys.get(1).map(|entry| format!(" of `{entry}`")).unwrap_or_default();
    let field = keys.last().copied().unwrap_or_default();
    if message.starts_with("unknown field") {
        let expected = message.rsplit_once(", expected").map_or("", |(_, expected)| expected);
        let what = if keys.len() == 1 { "section" } else { "field" };
        let owner = if keys.len() > ENTRY { &owner } else { "" };
        return Diagnostic::new(span, format!("unknown {what} `{field}`{owner}"))
            .suggest(field, expected.split('`').skip(1).step_by(2));
    }
    if let Some(missing) = message.strip_prefix("missing field ") {
        let span = path.last().map_or(span, |(_, key)| *key);
        let error = Diagnostic::new(span, format!("`{field}` has no {missing}"))
            .help(format!("add a line `{} = ...` to the entry", missing.trim_matches('`')));
        if missing == "`opcode`" {
            return error
                .note(format!("to add to an op of an earlier table, write `[amend.op.{field}]`"));
        }
        return error;
    }
    if let [_, _, change @ ("added" | "removed"), major @ ("1" | "6"), minor, ..] = keys[..] {
        return Diagnostic::new(
            path[FIELD].1,
            "a version must be in quotes, or its dot splits the key",
        )
        .help(format!("write `{change}.\"{major}.{minor}\"`"));
    }
    let written = cx.text(span);
    let plain = message
        .replace("a sequence", "a list")
        .replace("sequence", "list")
        .replace("i64", "a whole number");
    let plain = plain
        .replace("f64", "a number")
        .replace("invalid type: ", "found ")
        .replace("found map", "found a table");
    let plain = plain
        .split_once("expected struct ")
        .map_or(plain.clone(), |(found, _)| format!("{found}expected a table"));
    let subject =
        if keys.len() > ENTRY { format!("`{field}`{owner}") } else { format!("`{field}`") };
    let error = Diagnostic::new(span, format!("{subject}: {plain}"));
    let is_number = written.starts_with(|c: char| c.is_ascii_digit());
    match message.rsplit_once("expected ").map(|(_, expected)| expected) {
        Some("a string") if is_number && matches!(field, "since" | "before") => {
            Diagnostic::new(span, format!("{subject} is a number, but a version is a string"))
                .note("as a number, 1.10 would be the same as 1.1")
                .help(format!("write `{field} = \"{written}\"`"))
        }
        Some("a string") if is_number => error.help(format!("put it in quotes: `\"{written}\"`")),
        Some("a sequence") if written.starts_with(['"', '\'']) => {
            error.help(format!("write `[{written}]`"))
        }
        Some("i64" | "a boolean") if written.starts_with(['"', '\'']) => {
            error.help("leave out the quotes")
        }
        Some("a table") if field == "overloads" => {
            error.help("name the variable: `overloads.T = [...]`")
        }
        _ => error,
    }
}

//! Finds every error of a file that serde refuses.
//!
//! Serde stops at the first error. So this reports it, cuts the invalid field out of the TOML and
//! tries again. At the end it drops the entries that lost a field, and the rest of the file can go
//! on to be resolved.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::File;
use crate::diagnostic::{Context, Diagnostic, Span};

/// The keys that lead to a place, each with its span: section, entry, field and so on.
type Path = Vec<(String, Span)>;

/// The length of the path to an entry, such as `op.Cos`.
const ENTRY: usize = 2;
/// The length of the path to a field, such as `op.Cos.sig`.
const FIELD: usize = 3;

const LONG_SECTIONS: [&str; 4] = ["op", "rule", "builtin", "enum"];
/// The number of entries of a long section that are read at once.
const CHUNK: usize = 64;

/// The file without its invalid entries. `repeats` are the spans of keys that are defined twice.
pub(super) fn deserialize(
    cx: &mut Context<'_>,
    mut root: DeTable<'_>,
    repeats: &[Span],
) -> Option<File> {
    for &span in repeats {
        let path = path_to(&root, span).unwrap_or_default();
        cut(cx, &mut root, &path);
    }
    for section in LONG_SECTIONS {
        remove_invalid_by_chunks(cx, &mut root, section)?;
    }
    remove_invalid(cx, &mut root)?;
    read(&root).ok()
}

/// Each try reads its file from the top. That would take quadratic time for a long section, so
/// this makes a small file of each chunk of entries.
fn remove_invalid_by_chunks(
    cx: &mut Context<'_>,
    root: &mut DeTable<'_>,
    section: &str,
) -> Option<()> {
    let (format_key, format) = root.get_key_value("format")?;
    let format = (format_key.clone(), format.clone());
    let Some((key, value)) = root.iter_mut().find(|(key, _)| key.get_ref() == section) else {
        return Some(());
    };
    let span = value.span();
    let DeValue::Table(entries) = value.get_mut() else { return Some(()) };

    let mut unread = std::mem::take(entries).into_iter().peekable();
    while unread.peek().is_some() {
        let chunk = DeValue::Table(unread.by_ref().take(CHUNK).collect());
        let chunk = (key.clone(), Spanned::new(span.clone(), chunk));
        let mut file = DeTable::from_iter([format.clone(), chunk]);
        remove_invalid(cx, &mut file)?;
        if let Some(DeValue::Table(valid)) = file.remove(section).map(Spanned::into_inner) {
            entries.extend(valid);
        }
    }
    Some(())
}

fn read(root: &DeTable<'_>) -> Result<File, toml::de::Error> {
    File::deserialize(toml::de::Deserializer::from(Spanned::new(0..0, root.clone())))
}

/// Reports the errors and cuts their entries out. `None` if reading must end.
fn remove_invalid(cx: &mut Context<'_>, root: &mut DeTable<'_>) -> Option<()> {
    let mut invalid: Vec<Path> = Vec::new();
    while let Err(error) = read(root) {
        let span = Span::from(error.span().unwrap_or_default());
        let mut path = path_to(root, span).unwrap_or_default();
        let entry = path[..path.len().min(ENTRY)].to_vec();
        let misses_cut_field =
            invalid.contains(&entry) && error.message().starts_with("missing field");
        if !misses_cut_field {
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

/// The path to the key that has this span, or else to the innermost value that holds it.
fn path_to(table: &DeTable<'_>, span: Span) -> Option<Path> {
    let step = |key: &Spanned<DeString<'_>>| (key.get_ref().to_string(), key.span().into());
    // A header's span covers the keys of its parents, so an exact key goes first.
    if let Some(key) = table.keys().find(|key| Span::from(key.span()) == span) {
        return Some(vec![step(key)]);
    }
    for (key, value) in table {
        if let Some(mut path) = tables(value.get_ref()).find_map(|inner| path_to(inner, span)) {
            path.insert(0, step(key));
            return Some(path);
        }
    }
    for (key, value) in table {
        let items = value.get_ref().as_array().into_iter().flatten();
        if items.chain([value]).any(|item| Span::from(item.span()).contains(span)) {
            return Some(vec![step(key)]);
        }
    }
    None
}

/// Removes what `path` leads to, and marks every name in it as broken. Returns whether it was
/// there.
fn cut(cx: &mut Context<'_>, table: &mut DeTable<'_>, path: &[(String, Span)]) -> bool {
    let [(name, span), rest @ ..] = path else { return false };
    if table.get_key_value(name.as_str()).is_none_or(|(key, _)| Span::from(key.span()) != *span) {
        return false;
    }
    if rest.is_empty() {
        cx.mark_broken(name);
        if let Some(value) = table.remove(name.as_str()) {
            mark_names(cx, value.get_ref());
        }
        return true;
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
        DeValue::Array(items) => {
            for item in items {
                mark_names(cx, item.get_ref());
            }
        }
        DeValue::Table(table) => {
            for (key, value) in table {
                cx.mark_broken(key.get_ref());
                mark_names(cx, value.get_ref());
            }
        }
        _ => {}
    }
}

/// Rewords serde's message in the terms of a table, and adds a help.
fn explain(cx: &Context<'_>, span: Span, path: &Path, message: &str) -> Diagnostic {
    let keys: Vec<&str> = path.iter().map(|(key, _)| key.as_str()).collect();
    let field = keys.last().copied().unwrap_or_default();
    let subject = match keys[..] {
        [_, entry, _, ..] => format!("`{field}` of `{entry}`"),
        _ => format!("`{field}`"),
    };
    if message.starts_with("unknown field") {
        let (_, expected) = message.rsplit_once(", expected").unwrap_or_default();
        let quoted_names = expected.split('`').skip(1).step_by(2);
        let what = if keys.len() == 1 { "section" } else { "field" };
        let error = Diagnostic::new(span, format!("unknown {what} {subject}"));
        return error.suggest(field, quoted_names);
    }
    if let Some(missing) = message.strip_prefix("missing field ") {
        let span = path.last().map_or(span, |(_, key)| *key);
        return missing_field(span, field, missing.trim_matches('`'));
    }
    if let [_, _, change @ ("added" | "removed"), major @ ("1" | "6"), minor, ..] = keys[..] {
        let (_, span) = path[FIELD];
        return Diagnostic::new(span, "a version must be in quotes, or its dot splits the key")
            .help(format!("write `{change}.\"{major}.{minor}\"`"));
    }
    wrong_type(cx, span, field, &subject, message)
}

fn missing_field(span: Span, entry: &str, field: &str) -> Diagnostic {
    let error = Diagnostic::new(span, format!("`{entry}` has no `{field}`"))
        .help(format!("add a line `{field} = ...` to the entry"));
    if field == "opcode" {
        let note = format!("to add to an op of an earlier table, write `[amend.op.{entry}]`");
        return error.note(note);
    }
    error
}

/// Serde names the types of Rust, which mean nothing to the author of a table.
fn without_rust_terms(message: &str) -> String {
    let message = message
        .replace("sequence", "list")
        .replace("i64", "a whole number")
        .replace("f64", "a number")
        .replace("invalid type: ", "found ")
        .replace("found map", "found a table");
    match message.split_once("expected struct ") {
        Some((found, _)) => format!("{found}expected a table"),
        None => message,
    }
}

fn wrong_type(
    cx: &Context<'_>,
    span: Span,
    field: &str,
    subject: &str,
    message: &str,
) -> Diagnostic {
    let error = Diagnostic::new(span, format!("{subject}: {}", without_rust_terms(message)));
    let written = cx.text(span);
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

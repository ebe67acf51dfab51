//! Reads table files as TOML, and makes sure that each is in a format that we know.
//!
//! A valid file is parsed once and handed to serde. Only one with errors takes the slower way
//! through [`recover`], which finds them all.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use toml::de::DeTable;

use super::amend::{self, Change};
use super::depth::{MAX_TOML_DEPTH, too_deep_in_toml};
use super::{FORMAT, File, recover};
use crate::diagnostic::{Checked, Context, Diagnostic, MAX_DIAGNOSTICS, SourceFile, Span};

/// The characters that can start a key or a value.
const MARKS: &[u8] = b"=.,[{";
/// The most of them in one file.
const MAX_MARKS: usize = 500_000;

/// Reads every file. `None` if one cannot be read at all, since the others would then seem to have
/// errors that are not theirs.
pub(crate) fn parse_all(cx: &mut Context<'_>, sources: &[SourceFile<'_>]) -> Option<Vec<File>> {
    // A later file can change an earlier one, so the changes are collected first.
    let mut with_changes = Vec::new();
    for (index, &source) in sources.iter().enumerate().skip(1) {
        if amend::may_have_changes(source.text) && check_limits(source).is_ok() {
            with_changes.push((index, padded(source)));
        }
    }
    let mut changes = Vec::new();
    for (index, text) in &with_changes {
        if let Ok(root) = DeTable::parse(text) {
            changes.extend(amend::changes_in(cx, *index, root.get_ref()));
        }
    }

    let mut files = Vec::new();
    for (index, &source) in sources.iter().enumerate() {
        files.push(parse(cx, index, source, &mut changes));
    }
    let files: Vec<File> = files.into_iter().collect::<Option<_>>()?;
    amend::check_applied(cx, &changes);
    if let Some(first) = files.first() {
        for section in first.amend.iter().chain(&first.replace) {
            let error = Diagnostic::new(section.span, "there is no earlier table to change");
            cx.report(error.help("give this file with `--extend`"));
        }
    }
    Some(files)
}

/// The text behind enough spaces that the TOML parser's offsets are spans among all the files.
fn padded(source: SourceFile<'_>) -> String {
    " ".repeat(source.base) + source.text
}

/// The file with the changes that later ones make, and without its invalid entries.
fn parse(
    cx: &mut Context<'_>,
    index: usize,
    source: SourceFile<'_>,
    changes: &mut [Change<'_>],
) -> Option<File> {
    let SourceFile { base, name, .. } = source;
    cx.ok(check_limits(source))?;
    let mut text = padded(source);
    let mut has_format = false;
    if let Ok(mut root) = DeTable::parse(&text)
        && check_format(cx, root.get_ref(), base).is_ok()
    {
        has_format = true;
        amend::apply(cx, index, root.get_mut(), changes);
        if let Ok(file) = File::deserialize(toml::de::Deserializer::from(root)) {
            return Some(file);
        }
    }

    if !has_format && let Some((kind, help)) = kind_by_extension(name) {
        let message = format!("`{name}` is {kind}, not a dxtab table");
        cx.report(Diagnostic::new((base..base).into(), message).help(help));
        return None;
    }
    let repeats = hide_repeated_keys(cx, &mut text, base);
    let repeats = cx.ok(repeats)?;
    let mut root = DeTable::parse(&text).ok()?.into_inner();
    cx.ok(check_format(cx, &root, base))?;
    amend::apply(cx, index, &mut root, changes);
    recover::deserialize(cx, root, &repeats)
}

/// Refuses a file that would take too much memory or stack to parse.
fn check_limits(source: SourceFile<'_>) -> Checked<()> {
    check_size(source)?;
    let Some(offset) = too_deep_in_toml(source.text) else { return Ok(()) };
    let start = source.base + offset;
    let message = format!("keys and values nest more than {MAX_TOML_DEPTH} deep");
    Err(Diagnostic::new((start..start + 1).into(), message))
}

/// A value of two bytes can take hundreds in memory, so a limit on bytes is not enough.
fn check_size(source: SourceFile<'_>) -> Checked<()> {
    if source.text.len() <= MAX_MARKS {
        return Ok(());
    }
    let mut marks = source.text.bytes().enumerate().filter(|(_, byte)| MARKS.contains(byte));
    let Some((offset, _)) = marks.nth(MAX_MARKS) else { return Ok(()) };
    let start = source.base + offset;
    let message = format!("`{}` has too many keys and values", source.name);
    let note = format!("a file may have {MAX_MARKS} of the marks `=`, `.`, `,`, `[` and `{{`");
    Err(Diagnostic::new((start..start + 1).into(), message).note(note))
}

fn check_format(cx: &Context<'_>, root: &DeTable<'_>, base: usize) -> Checked<()> {
    let first_line = format!("start the file with `format = {FORMAT}`, above any `[section]`");
    let Some(format) = root.get("format") else {
        let miscased = root.keys().find(|key| key.get_ref().eq_ignore_ascii_case("format"));
        let span = miscased.map_or(base..base, Spanned::span).into();
        return Err(Diagnostic::new(span, "the table does not state its `format`").help(first_line));
    };
    let span = format.span().into();
    let number = format.get_ref().as_integer();
    match number.and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok()) {
        Some(FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => {
            Err(Diagnostic::new(span, format!("format {newer} is newer than this dxtab can read"))
                .help(format!("upgrade dxtab; this one reads format {FORMAT}")))
        }
        _ => Err(Diagnostic::new(span, format!("`{}` is not a table format", cx.text(span)))
            .help(first_line)),
    }
}

/// What a file with this name is, and what to do with it, if it is often given in place of a table.
fn kind_by_extension(name: &str) -> Option<(&'static str, &'static str)> {
    let extension = Path::new(name).extension()?.to_ascii_lowercase();
    Some(match extension.to_str()? {
        "td" => ("TableGen source", "`dxtab import FILE -o TABLE.toml` turns it into one"),
        "json" => (
            "JSON",
            "if it holds TableGen's records, `dxtab import FILE -o TABLE.toml` turns it into one",
        ),
        "ll" => ("LLVM IR", "to lower it, run `dxtab lower FILE`"),
        "hlsl" | "hlsli" => (
            "HLSL source",
            "compile it with clang's `-S -emit-llvm`, and give that to `dxtab lower`",
        ),
        _ => return None,
    })
}

/// TOML stops at a key that is defined twice. This reports each, and renames it so that the rest
/// of the file can still be checked. Any other syntax error ends the reading.
fn hide_repeated_keys(cx: &mut Context<'_>, text: &mut String, base: usize) -> Checked<Vec<Span>> {
    let mut hidden: Vec<Span> = Vec::new();
    while let Err(error) = DeTable::parse(text).map(drop) {
        let range = error.span().filter(|span| span.start >= base).unwrap_or(base..base);
        let span = Span::from(range.clone());
        if !error.message().starts_with("duplicate key") {
            return Err(syntax_error(cx, span, error.message()));
        }
        if range.is_empty() || hidden.contains(&span) || hidden.len() == MAX_DIAGNOSTICS {
            return Err(Diagnostic::ALREADY_REPORTED);
        }
        let key = cx.text(span).trim_matches(['"', '\'']);
        let mut error = Diagnostic::new(span, format!("`{key}` is defined twice"))
            .help("merge the two, or rename one");
        if let Some(first) = earlier_definition(text, span) {
            error = error.also(first, "first defined here");
        }
        cx.report(error);
        // The new name, such as `---1`, is as long as the old one, so that no span moves.
        let fresh = format!("{:->width$}", hidden.len(), width = range.len());
        text.replace_range(range.clone(), &fresh[fresh.len() - range.len()..]);
        hidden.push(span);
    }
    Ok(hidden)
}

/// The same key earlier in this line, or at the same place in the nearest line that starts alike.
fn earlier_definition(text: &str, key: Span) -> Option<Span> {
    let line_start = text[..key.start].rfind('\n').map_or(0, |newline| newline + 1);
    let name = &text[key.start..key.end];
    let line_to_key = text[line_start..key.end].trim_start();
    let ends_in_line = text[line_start..key.start]
        .rmatch_indices(name)
        .map(|(start, _)| line_start + start + name.len());
    let ends_above =
        text[..line_start].rmatch_indices(line_to_key).map(|(start, _)| start + line_to_key.len());
    let ends_a_key = |&end: &usize| text[end..].starts_with([' ', '\t', '=', ']', '.']);
    let end = ends_in_line.chain(ends_above).find(ends_a_key)?;
    Some((end - name.len()..end).into())
}

fn syntax_error(cx: &Context<'_>, span: Span, message: &str) -> Diagnostic {
    let error = Diagnostic::new(span, format!("not valid TOML: {message}"));
    let word = cx.text(span).to_ascii_lowercase();
    if word == "true" || word == "false" {
        return error.help(format!("letter case matters: write `{word}`"));
    }
    error
}

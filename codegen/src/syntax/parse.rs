//! Reads one file as TOML, and makes sure that it is a table in a format that we know.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::amend::{self, Change};
use super::{FORMAT, File, recover};
use crate::diagnostic::{Checked, Context, Diagnostic, MAX_DIAGNOSTICS, Span};

/// The most marks that can start a key or a value, in one file.
const MAX_MARKS: usize = 500_000;

/// Reads files, each given by the start of its spans, its name and its text. `None` if one cannot
/// be read at all, since without it the others would only seem to have errors.
pub(crate) fn parse_all(
    cx: &mut Context<'_>,
    sources: &[(usize, &str, &str)],
) -> Option<Vec<File>> {
    let mut with_changes = Vec::new();
    for (index, &(base, name, text)) in sources.iter().enumerate().skip(1) {
        if amend::may_have_changes(text) && check_size(base, name, text).is_ok() {
            with_changes.push((index, padded(base, text)));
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
    for section in files.iter().take(1).flat_map(|first| first.amend.iter().chain(&first.replace)) {
        let error = Diagnostic::new(section.span, "there is no earlier table to change");
        cx.report(error.help("give this file with `--extend`"));
    }
    Some(files)
}

/// With this padding the parser's own offsets are spans among all the files.
fn padded(base: usize, text: &str) -> String {
    " ".repeat(base) + text
}

/// The file with the changes that later ones make, and without its invalid entries.
fn parse(
    cx: &mut Context<'_>,
    index: usize,
    (base, name, text): (usize, &str, &str),
    changes: &mut [Change<'_>],
) -> Option<File> {
    cx.ok(check_size(base, name, text))?;
    let mut padded = padded(base, text);
    if let Ok(mut root) = DeTable::parse(&padded)
        && check_format(cx, root.get_ref(), base).is_ok()
    {
        amend::apply(cx, index, root.get_mut(), changes);
        if let Ok(file) = File::deserialize(toml::de::Deserializer::from(root)) {
            return Some(file);
        }
    }
    if let Some((kind, help)) = other_kind_of_file(name, text) {
        let message = format!("`{name}` is {kind}, not a dxtab table");
        cx.report(Diagnostic::new((base..base).into(), message).help(help));
        return None;
    }
    let repeats = hide_repeated_keys(cx, &mut padded, base);
    let repeats = cx.ok(repeats)?;
    let mut root = DeTable::parse(&padded).ok()?.into_inner();
    let format = check_format(cx, &root, base);
    cx.ok(format)?;
    amend::apply(cx, index, &mut root, changes);
    recover::deserialize(cx, root, &repeats)
}

/// A value of two bytes can take hundreds in memory, so a limit on bytes is not enough.
fn check_size(base: usize, name: &str, text: &str) -> Checked<()> {
    let mut marks = text.bytes().enumerate().filter(|(_, byte)| b"=.,[{".contains(byte));
    match (text.len() > MAX_MARKS).then(|| marks.nth(MAX_MARKS)).flatten() {
        Some((at, _)) => Err(Diagnostic::new(
            (base + at..base + at + 1).into(),
            format!("`{name}` has too many keys and values"),
        )
        .note(format!("a file may have {MAX_MARKS} of the marks `=`, `.`, `,`, `[` and `{{`"))),
        None => Ok(()),
    }
}

fn check_format(cx: &Context<'_>, root: &DeTable<'_>, base: usize) -> Checked<()> {
    let first_line = format!("start the file with `format = {FORMAT}`, above any `[section]`");
    let Some(format): Option<&Spanned<DeValue<'_>>> = root.get("format") else {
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

/// Recognises the files that are most often given in place of a table.
fn other_kind_of_file(name: &str, text: &str) -> Option<(&'static str, &'static str)> {
    let has_line = |starts: &[&str]| {
        text.lines().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
    };
    if has_line(&["format =", "format=", "[op.", "[rule.", "[builtin."]) {
        return None;
    }
    let extension = Path::new(name).extension().map(|extension| extension.to_ascii_lowercase());
    let extension = extension.as_ref().and_then(|extension| extension.to_str());
    let import = "`dxtab import FILE -o TABLE.toml` turns it into one";
    match extension {
        Some("td") => Some(("TableGen source", import)),
        _ if text.trim_start().starts_with('{') => Some((
            "JSON",
            "if it holds TableGen's records, `dxtab import FILE -o TABLE.toml` turns it into one",
        )),
        _ if has_line(&["def ", "defvar ", "include \""]) => Some(("TableGen source", import)),
        _ if extension == Some("ll") || has_line(&["target triple", "define ", "; ModuleID"]) => {
            Some(("LLVM IR", "to lower it, run `dxtab lower FILE`"))
        }
        _ if matches!(extension, Some("hlsl" | "hlsli"))
            || has_line(&["[numthreads", "cbuffer ", "void "]) =>
        {
            Some((
                "HLSL source",
                "compile it with clang's `-S -emit-llvm`, and give that to `dxtab lower`",
            ))
        }
        _ => None,
    }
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
            return Err(Diagnostic::FOLLOW_ON);
        }
        let key = cx.text(span).trim_matches(['"', '\'']);
        let error = Diagnostic::new(span, format!("`{key}` is defined twice"))
            .help("merge the two, or rename one");
        cx.report(match earlier_definition(text, span) {
            Some(first) => error.also(first, "first defined here"),
            None => error,
        });
        let fresh = format!("{:->width$}", hidden.len(), width = range.len());
        text.replace_range(range.clone(), &fresh[fresh.len() - range.len()..]);
        hidden.push(span);
    }
    Ok(hidden)
}

/// The same key earlier in this line, or at the same place in the nearest line that starts alike.
fn earlier_definition(text: &str, key: Span) -> Option<Span> {
    let line = text[..key.start].rfind('\n').map_or(0, |newline| newline + 1);
    let (name, start) = (&text[key.start..key.end], text[line..key.end].trim_start());
    let ends_key = |end: &usize| text[*end..].starts_with([' ', '\t', '=', ']', '.']);
    let in_line = text[line..key.start].rmatch_indices(name).map(|(at, _)| line + at + name.len());
    let above = text[..line].rmatch_indices(start).map(|(at, _)| at + start.len());
    let end = in_line.chain(above).find(ends_key)?;
    Some((end - name.len()..end).into())
}

fn syntax_error(cx: &Context<'_>, span: Span, message: &str) -> Diagnostic {
    let error = Diagnostic::new(span, format!("not valid TOML: {message}"));
    match cx.text(span) {
        text if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => {
            error.help(format!("letter case matters: write `{}`", text.to_ascii_lowercase()))
        }
        _ => error,
    }
}

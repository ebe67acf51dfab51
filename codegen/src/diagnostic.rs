//! Collects the errors and warnings of one load.
//!
//! A [`Diagnostic`] here points at its source with a [`Span`], which is cheap to make. At the end
//! the [`Context`] renders each into the public kind, which has lines, columns and excerpts.
//!
//! Checking goes on after an error. The entry that has it is left out, and its name is marked as
//! broken, so that a use of that name is not reported as a second error.

use std::cell::RefCell;
use std::ops::Range;

use dxtab_table::error::Error;
use dxtab_table::model::{BUILTIN_PREFIX, DERIVED_PREFIX, joined};
use dxtab_table::source::Source;
use dxtab_table::{Diagnostic as Rendered, Severity};
use rustc_hash::FxHashSet;

use crate::syntax::Located;

/// More than this many messages help nobody.
pub(crate) const MAX_DIAGNOSTICS: usize = 200;
/// The most names that a help lists.
const MAX_LISTED: usize = 24;
/// The most edits between a name and the one that is suggested for it.
const MAX_EDITS: usize = 6;

/// Bytes of the tables, counted as if all files were laid end to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(hidden)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

impl Span {
    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

pub(crate) type Checked<T> = Result<T, Diagnostic>;

/// An error or a warning. It is empty if it only follows from one that is reported already.
#[derive(Debug)]
pub(crate) struct Diagnostic(Option<Box<Details>>);

#[derive(Debug)]
struct Details {
    message: String,
    /// The place of the error first, then related places.
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Diagnostic {
    /// Stops the work on an entry without a message, since the cause has one already.
    pub const ALREADY_REPORTED: Self = Self(None);

    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self::from_error(span, Error::new(message))
    }

    pub fn from_error(span: Span, error: Error) -> Self {
        Self(Some(Box::new(Details {
            message: error.message,
            labels: vec![(span, String::new())],
            notes: Vec::new(),
            help: error.help,
        })))
    }

    /// Adds the other place of a conflict.
    pub fn also(self, span: Span, message: impl Into<String>) -> Self {
        self.edit(|details| details.labels.push((span, message.into())))
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        self.edit(|details| details.notes.push(note.into()))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.edit(|details| details.help = Some(help.into()))
    }

    /// Offers the nearest of the `known` names, and lists them if they are few.
    pub fn suggest<'k>(self, name: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        self.suggest_from(name, &known)
    }

    /// This is not generic, so that it is compiled once and not for each caller.
    fn suggest_from(self, name: &str, known: &[&str]) -> Self {
        match nearest(name, known.iter().copied()) {
            Some(near) if near.eq_ignore_ascii_case(name) => {
                self.help(format!("letter case matters: write `{near}`"))
            }
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if known.is_empty() || known.len() > MAX_LISTED => self,
            None => self.help(format!("expected one of: {}", joined(known))),
        }
    }

    fn edit(mut self, change: impl FnOnce(&mut Details)) -> Self {
        if let Some(details) = &mut self.0 {
            change(details);
        }
        self
    }
}

/// The one of `known` that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    // All builtins share a prefix, so only the rest of the name decides how many edits are close.
    let stem = name.strip_prefix(DERIVED_PREFIX).or(name.strip_prefix(BUILTIN_PREFIX));
    let limit = stem.unwrap_or(name).len().div_ceil(3).min(MAX_EDITS);
    let name = name.to_ascii_lowercase();
    let (_, nearest) = known
        .into_iter()
        .filter(|known| known.len().abs_diff(name.len()) <= limit)
        .map(|known| (strsim::osa_distance(&name, &known.to_ascii_lowercase()), known))
        .filter(|&(distance, _)| distance <= limit && distance < name.len())
        .min()?;
    Some(nearest)
}

/// One of the files that are being loaded.
#[derive(Clone, Copy)]
pub(crate) struct SourceFile<'a> {
    /// Where its spans start.
    pub base: usize,
    pub name: &'a str,
    pub text: &'a str,
}

impl SourceFile<'_> {
    pub fn span(self) -> Span {
        Span { start: self.base, end: self.base + self.text.len() }
    }
}

/// The table files, and the errors found in them so far.
#[derive(Default)]
pub(crate) struct Context<'a> {
    /// Each file with the offset at which its spans start.
    files: Vec<(usize, Source<'a>)>,
    errors: Vec<Details>,
    warnings: Vec<Details>,
    /// Rules are tried with every case that could differ from another, not with a sample.
    pub is_exhaustive: bool,
    /// The release of LLVM that outputs are for, if one is chosen.
    pub llvm_release: Option<u32>,
    /// The names that invalid entries would have defined. Using one is not a second error.
    broken: FxHashSet<String>,
    /// The names that a `let` of some formula binds and nothing uses.
    pub unused_lets: RefCell<Vec<(String, Span)>>,
}

impl<'a> Context<'a> {
    /// Gives a file the spans that follow those of the last one.
    pub fn add_file(&mut self, name: &'a str, text: &'a str) -> SourceFile<'a> {
        // The gap of one byte keeps the end of a file apart from the start of the next.
        let base = self.files.last().map_or(0, |(base, last)| base + last.text.len() + 1);
        self.files.push((base, Source::new(name, text)));
        SourceFile { base, name, text }
    }

    pub fn files(&self) -> Vec<(usize, &'a str, &'a str)> {
        self.files.iter().map(|(base, source)| (*base, source.name, source.text)).collect()
    }

    pub fn report(&mut self, error: Diagnostic) {
        if let Some(details) = error.0 {
            self.errors.push(*details);
        }
    }

    /// Reports something that looks wrong, but does not keep the tables from loading.
    pub fn warn(&mut self, warning: Diagnostic) {
        if let Some(details) = warning.0 {
            self.warnings.push(*details);
        }
    }

    /// The warnings so far, in the order of the files.
    pub fn take_warnings(&mut self) -> Vec<Rendered> {
        let warnings = in_file_order(std::mem::take(&mut self.warnings));
        let mut rendered = Vec::new();
        for details in warnings.into_iter().take(MAX_DIAGNOSTICS) {
            let mut warning = self.render_details(details);
            warning.severity = Severity::Warning;
            rendered.push(warning);
        }
        rendered
    }

    /// The value, or `None` after reporting the error.
    pub fn ok<T>(&mut self, result: Checked<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.report(error);
                None
            }
        }
    }

    /// Every value, or `None` after reporting every error.
    pub fn all<T>(&mut self, results: impl IntoIterator<Item = Checked<T>>) -> Option<Vec<T>> {
        // Collecting straight into an `Option` would stop at the first error.
        let values: Vec<Option<T>> = results.into_iter().map(|result| self.ok(result)).collect();
        values.into_iter().collect()
    }

    /// Whether further errors will only be counted, and not shown.
    pub fn has_too_many_errors(&self) -> bool {
        self.errors.len() > MAX_DIAGNOSTICS
    }

    pub fn mark_broken(&mut self, name: &str) {
        self.broken.insert(name.into());
    }

    pub fn is_broken(&self, name: &str) -> bool {
        self.broken.contains(name)
    }

    /// "unknown `what`", with the nearest of the `known` names.
    pub fn unknown<'k>(
        &self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Diagnostic {
        if self.is_broken(name) {
            return Diagnostic::ALREADY_REPORTED;
        }
        let error = Diagnostic::new(span, format!("unknown {what} `{name}`"));
        if self.has_too_many_errors() {
            // Searching for a near name is slow, and nobody would see the result.
            return error;
        }
        error.suggest(name, known)
    }

    pub fn are_in_one_file(&self, one: Span, other: Span) -> bool {
        self.file_of(one).0 == self.file_of(other).0
    }

    /// The text of the tables at `span`.
    pub fn text(&self, span: Span) -> &'a str {
        let (base, source) = self.file_of(span);
        source.text.get(span.start - base..span.end - base).unwrap_or_default()
    }

    /// Where bytes of a string's value stand in the file, past its quotes and escapes.
    pub fn within(&self, string: &Located<String>, range: Range<usize>) -> Span {
        let raw = self.text(string.span);
        let (opening, closing) = match raw.as_bytes() {
            [b'"', b'"', b'"', rest @ ..] | [b'\'', b'\'', b'\'', rest @ ..] => {
                (3 + usize::from(rest.starts_with(b"\n")), 3)
            }
            [b'"' | b'\'', ..] => (1, 1),
            _ => (0, 0),
        };
        // Every escape is longer than what it stands for.
        let has_escapes = opening + string.len() + closing < raw.len();
        let offset = |at| {
            let offset = if has_escapes { past_escapes(raw, opening, at) } else { opening + at };
            string.span.start + offset.min(raw.len())
        };
        Span { start: offset(range.start), end: offset(range.end) }
    }

    /// The errors, in the order of the files.
    pub fn finish(mut self) -> Result<(), Vec<Rendered>> {
        let errors = in_file_order(std::mem::take(&mut self.errors));
        if errors.is_empty() {
            return Ok(());
        }
        let left_out = errors.len().saturating_sub(MAX_DIAGNOSTICS);
        let mut rendered = Vec::new();
        for details in errors.into_iter().take(MAX_DIAGNOSTICS) {
            rendered.push(self.render_details(details));
        }
        if left_out > 0 {
            rendered.push(Rendered::error(format!("and {left_out} more errors")));
        }
        Err(rendered)
    }

    /// Renders an error without reporting it. This is for one that stops only a single output.
    pub fn render(&self, error: Diagnostic) -> Option<Rendered> {
        Some(self.render_details(*error.0?))
    }

    fn render_details(&self, details: Details) -> Rendered {
        let mut rendered = Rendered::from(Error { message: details.message, help: details.help });
        for (span, message) in details.labels {
            let (base, source) = self.file_of(span);
            rendered = rendered.label(source.label(span.start - base..span.end - base, message));
        }
        for note in details.notes {
            rendered = rendered.note(note);
        }
        rendered.explain_confusable()
    }

    fn file_of(&self, span: Span) -> &(usize, Source<'a>) {
        &self.files[self.files.partition_point(|(base, _)| *base <= span.start) - 1]
    }
}

/// Sorts diagnostics by their position, and drops repeats.
fn in_file_order(mut diagnostics: Vec<Details>) -> Vec<Details> {
    diagnostics.sort_by_key(|details| details.labels[0].0);
    diagnostics.dedup_by(|a, b| a.labels == b.labels && a.message == b.message);
    diagnostics
}

/// Finds byte `wanted` of a TOML string's value in `raw`, the string as it is written. The value
/// starts at `offset`.
fn past_escapes(raw: &str, mut offset: usize, wanted: usize) -> usize {
    let mut produced = 0;
    while let Some((read, written)) = raw.get(offset..).and_then(next_character) {
        if produced + written > wanted {
            break;
        }
        offset += read;
        produced += written;
    }
    offset
}

/// The length of the character or escape that `raw` starts with, and of what that stands for.
fn next_character(raw: &str) -> Option<(usize, usize)> {
    let Some(escape) = raw.strip_prefix('\\') else {
        let length = raw.chars().next()?.len_utf8();
        return Some((length, length));
    };
    let digits = match escape.chars().next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        // A backslash at the end of a line swallows the white space after it.
        ' ' | '\t' | '\n' => return Some((raw.len() - escape.trim_ascii_start().len(), 0)),
        _ => return Some((2, 1)),
    };
    let code = u32::from_str_radix(escape.get(1..=digits)?, 16).ok()?;
    Some((2 + digits, char::from_u32(code)?.len_utf8()))
}

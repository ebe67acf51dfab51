//! Errors in tables, and the places that they point at.

use std::cell::RefCell;
use std::ops::Range;

use dxtab_table::Severity;
use dxtab_table::error::Error;
use dxtab_table::model::{BUILTIN_PREFIX, DERIVED_PREFIX, joined};
use dxtab_table::source::{Source, blame_pasting};
use rustc_hash::FxHashSet;

use crate::syntax::Located;

/// More than this many messages help nobody.
pub(crate) const MAX_DIAGNOSTICS: usize = 200;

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

/// `None` is an error that follows from one that is reported already.
#[derive(Debug)]
pub(crate) struct Diagnostic(Option<Box<Details>>);

#[derive(Debug)]
struct Details {
    message: String,
    places: Vec<(Span, String)>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Diagnostic {
    pub const FOLLOW_ON: Self = Self(None);

    pub fn new(span: Span, message: impl Into<String>) -> Self {
        let (message, places) = (message.into(), vec![(span, String::new())]);
        Self(Some(Box::new(Details { message, places, notes: Vec::new(), help: None })))
    }

    pub fn from_error(span: Span, error: Error) -> Self {
        error.help.into_iter().fold(Self::new(span, error.message), Self::help)
    }

    /// Adds the other place of a conflict.
    pub fn also(self, span: Span, message: impl Into<String>) -> Self {
        self.edit(|details| details.places.push((span, message.into())))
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
        let list = (1..=24).contains(&known.len()).then(|| joined(&known));
        match (nearest(name, known.iter().copied()), list) {
            (Some(near), _) if near.eq_ignore_ascii_case(name) => {
                self.help(format!("letter case matters: write `{near}`"))
            }
            (Some(near), _) => self.help(format!("did you mean `{near}`?")),
            (None, Some(list)) => self.help(format!("expected one of: {list}")),
            (None, None) => self,
        }
    }

    fn edit(mut self, change: impl FnOnce(&mut Details)) -> Self {
        self.0.as_deref_mut().map(change);
        self
    }
}

/// The one of `known` that `name` is most likely a slip for, if any is close.
pub fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    // Every builtin has a prefix, so that is no likeness.
    let telling =
        [DERIVED_PREFIX, BUILTIN_PREFIX].iter().find_map(|start| name.strip_prefix(start));
    let limit = telling.unwrap_or(name).len().div_ceil(3).min(6);
    let name = name.to_ascii_lowercase();
    let near = known.into_iter().filter(|known| known.len().abs_diff(name.len()) <= limit);
    near.map(|known| (strsim::osa_distance(&name, &known.to_ascii_lowercase()), known))
        .filter(|&(distance, _)| distance <= limit && distance < name.len())
        .min()
        .map(|(_, known)| known)
}

/// The table files, and the errors found in them so far.
pub(crate) struct Context<'a> {
    /// Each file with the offset at which its spans start.
    files: Vec<(usize, Source<'a>)>,
    errors: Vec<Details>,
    warnings: Vec<Details>,
    /// Rules are tried with every case that could differ from another, not with a sample.
    pub is_exhaustive: bool,
    /// The release of LLVM that outputs are for, if one is chosen.
    pub llvm_release: Option<u32>,
    /// The names that faulty entries would have defined. Using one is not a second error.
    broken: FxHashSet<String>,
    /// The names that a `let` of some formula binds and nothing uses.
    pub unused_lets: RefCell<Vec<(String, Span)>>,
}

impl<'a> Context<'a> {
    pub fn new(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = files.into_iter().scan(0, |next, (name, text)| {
            Some((std::mem::replace(next, *next + text.len() + 1), Source::new(name, text)))
        });
        Self {
            files: files.collect(),
            errors: Vec::new(),
            warnings: Vec::new(),
            is_exhaustive: false,
            llvm_release: None,
            broken: FxHashSet::default(),
            unused_lets: RefCell::default(),
        }
    }

    pub fn files(&self) -> Vec<(usize, &'a str, &'a str)> {
        self.files.iter().map(|(base, source)| (*base, source.name, source.text)).collect()
    }

    pub fn report(&mut self, error: Diagnostic) {
        self.errors.extend(error.0.map(|details| *details));
    }

    /// Notes something that is likely a slip, and that does not keep the tables from loading.
    pub fn warn(&mut self, error: Diagnostic) {
        self.warnings.extend(error.0.map(|details| *details));
    }

    /// The warnings so far as messages, in the order of the files.
    pub fn take_warnings(&mut self) -> Vec<dxtab_table::Diagnostic> {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.sort_by_key(|details| details.places[0].0);
        warnings.dedup_by(|a, b| a.places == b.places && a.message == b.message);
        let messages = warnings.into_iter().take(MAX_DIAGNOSTICS).map(|details| {
            let mut message = self.diagnostic(details);
            message.severity = Severity::Warning;
            message
        });
        messages.collect()
    }

    /// The value, or `None` after reporting the error.
    pub fn ok<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// Every value, or `None` after reporting every error.
    pub fn all<T>(&mut self, results: impl IntoIterator<Item = Checked<T>>) -> Option<Vec<T>> {
        let each: Vec<_> = results.into_iter().map(|result| self.ok(result)).collect();
        each.into_iter().collect()
    }

    /// Whether more errors would only be counted, so that no work on their help is repaid.
    pub fn has_enough(&self) -> bool {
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
            return Diagnostic::FOLLOW_ON;
        }
        let error = Diagnostic::new(span, format!("unknown {what} `{name}`"));
        if self.has_enough() { error } else { error.suggest(name, known) }
    }

    pub fn is_one_file(&self, one: Span, other: Span) -> bool {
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

    /// The errors as messages, in the order of the files.
    pub fn finish(mut self) -> Result<(), Vec<dxtab_table::Diagnostic>> {
        let mut errors = std::mem::take(&mut self.errors);
        if errors.is_empty() {
            return Ok(());
        }
        errors.sort_by_key(|details| details.places[0].0);
        errors.dedup_by(|a, b| a.places == b.places && a.message == b.message);
        let left_out = errors.len().saturating_sub(MAX_DIAGNOSTICS);
        let shown =
            errors.into_iter().take(MAX_DIAGNOSTICS).map(|details| self.diagnostic(details));
        let rest = (left_out > 0)
            .then(|| dxtab_table::Diagnostic::error(format!("and {left_out} more mistakes")));
        Err(shown.chain(rest).collect())
    }

    /// The message for an error that stops one output, rather than the loading.
    pub fn held_back(&self, error: Diagnostic) -> Option<dxtab_table::Diagnostic> {
        error.0.map(|details| self.diagnostic(*details))
    }

    fn diagnostic(&self, details: Details) -> dxtab_table::Diagnostic {
        let labels = details.places.into_iter().map(|(span, message)| {
            let (base, source) = self.file_of(span);
            source.label(span.start - base..span.end - base, message)
        });
        let diagnostic = labels
            .fold(dxtab_table::Diagnostic::error(details.message), dxtab_table::Diagnostic::label);
        let diagnostic = details.notes.into_iter().fold(diagnostic, dxtab_table::Diagnostic::note);
        blame_pasting(details.help.into_iter().fold(diagnostic, dxtab_table::Diagnostic::help))
    }

    pub fn are_in_one_file(&self, a: Span, b: Span) -> bool {
        self.file_of(a).0 == self.file_of(b).0
    }

    fn file_of(&self, span: Span) -> &(usize, Source<'a>) {
        &self.files[self.files.partition_point(|(base, _)| *base <= span.start) - 1]
    }
}

/// The offset in a TOML string as written that yields byte `wanted` of its value, which starts at
/// `at`.
fn past_escapes(raw: &str, mut at: usize, wanted: usize) -> usize {
    let mut produced = 0;
    while let Some(next) = raw.get(at..).and_then(|rest| rest.chars().next()) {
        let escaped = if next == '\\' { &raw[at + 1..] } else { "" };
        let code = |digits: usize| {
            let code = escaped.get(1..=digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
            (2 + digits, code.and_then(char::from_u32).map_or(1, char::len_utf8))
        };
        let (read, written) = match escaped.chars().next() {
            None => (next.len_utf8(), next.len_utf8()),
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            Some(' ' | '\t' | '\n') => (1 + escaped.len() - escaped.trim_ascii_start().len(), 0),
            Some(_) => (2, 1),
        };
        if produced + written > wanted {
            break;
        }
        (at, produced) = (at + read, produced + written);
    }
    at
}

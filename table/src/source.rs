//! Input text: how bytes become it, and how a byte offset in it becomes a line and a column.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::ops::Range;

use crate::{Diagnostic, Label};

/// Bytes of a long line that an excerpt keeps on each side of the place.
const CONTEXT: usize = 120;

/// A named text. Its lines are indexed when the first message needs them.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    line_starts: OnceCell<Vec<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, line_starts: OnceCell::new() }
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Points at `span`, or at its part on its first line. Any span is safe.
    pub fn label(&self, span: Range<usize>, message: impl Into<String>) -> Label {
        let start = self.text.floor_char_boundary(span.start);
        let line = self.line_of(start);
        let line_start = self.line_starts()[line - 1];
        let line_end = self.line_starts().get(line).map_or(self.text.len(), |next| next - 1);
        let text = self.text[line_start..line_end].trim_end_matches('\r');
        // From here on, offsets count from the start of the line.
        let from = (start - line_start).min(text.len());
        let to = text.floor_char_boundary(from + span.len().min(CONTEXT));
        let first = text.floor_char_boundary(from.saturating_sub(CONTEXT));
        let last = text.floor_char_boundary(to + CONTEXT);
        Label {
            file: self.name.into(),
            line: line as u32,
            column: text[..from].chars().count() as u32 + 1,
            message: message.into(),
            excerpt: text[first..last].into(),
            highlight: from - first..to - first,
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(newline, _)| newline + 1);
            core::iter::once(0).chain(later).collect()
        })
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and [normalizes](normalize) the text.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = normalize(text);
    if is_malformed {
        let start = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let end = start + char::REPLACEMENT_CHARACTER.len_utf8();
        return Err(Diagnostic::error(format!("`{name}` is not {} text", encoding.name()))
            .label(Source::new(name, &text).label(start..end, "this is no character"))
            .help("if it is text, save it as UTF-8"));
    }
    Ok(text)
}

/// Drops a byte-order mark, and ends every line with `\n` alone.
pub fn normalize(mut text: Cow<'_, str>) -> Cow<'_, str> {
    if text.starts_with('\u{FEFF}') {
        text.to_mut().remove(0);
    }
    if text.as_bytes().contains(&b'\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    text
}

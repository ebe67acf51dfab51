//! The limits on a signature or formula, and running syn so that its errors have their place.

use std::ops::Range;

use proc_macro2::{LineColumn, Span};
use syn::parse::{ParseStream, Parser};

use super::Word;
use crate::diagnostic::{Checked, Context, Diagnostic};

/// The longest signature or formula, in bytes. It bounds how deep syn can recurse.
const MAX_LENGTH: usize = 4096;
/// The deepest nesting of brackets in one.
pub(super) const MAX_BRACKETS: usize = 32;
/// A stack on which syn can parse the worst text within those limits.
pub(crate) const STACK_SIZE: usize = 256 << 20;

/// Refuses a text that no parser should start on. `what` is "signature" or "formula".
pub(super) fn check_text(cx: &Context<'_>, text: &Word, what: &str) -> Checked<()> {
    if text.trim().is_empty() {
        return Err(Diagnostic::new(text.span, format!("the {what} is empty")));
    }
    if text.len() > MAX_LENGTH {
        return Err(Diagnostic::new(
            text.span,
            format!("the {what} is longer than {MAX_LENGTH} bytes"),
        ));
    }
    check_characters(cx, text)
}

pub(crate) fn parse<T>(
    cx: &Context<'_>,
    text: &Word,
    what: &str,
    parser: impl FnOnce(ParseStream<'_>) -> syn::Result<T>,
) -> Checked<T> {
    check_text(cx, text, what)?;
    parser.parse_str(text).map_err(|error| {
        // At the end of the input syn has no span to give.
        let range = Some(error.span().byte_range()).filter(|range| *range != (0..0));
        let end = text.trim_end().len();
        let message = error.to_string();
        let message = match message.strip_prefix("expected one of:") {
            Some(list) if list.len() > 60 => "this is not expected here",
            _ => &message,
        };
        Diagnostic::new(
            cx.within(text, range.unwrap_or(end..end)),
            format!("in the {what}: {message}"),
        )
    })
}

/// Finds syn's spans in the text that it parsed, several times faster than `byte_range` does.
pub(crate) struct Places {
    line_starts: Vec<usize>,
}

impl Places {
    pub fn new(text: &str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { line_starts: std::iter::once(0).chain(later).collect() }
    }

    pub fn of(&self, span: Span) -> Range<usize> {
        self.between(span, span)
    }

    pub fn between(&self, first: Span, last: Span) -> Range<usize> {
        // Columns count characters, but only a comment may hold a wide one, and that ends its line.
        let offset =
            |LineColumn { line, column }| self.line_starts[line.saturating_sub(1)] + column;
        offset(first.start())..offset(last.end())
    }
}

/// syn's lexer only says "cannot parse", so brackets and stray characters are checked first.
fn check_characters(cx: &Context<'_>, text: &Word) -> Checked<()> {
    let at = |range: Range<usize>| cx.within(text, range);
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut in_comment = false;
    let is_plain = |&(_, next): &(usize, char)| next == ' ' || next.is_ascii_alphanumeric();
    for (index, next) in text.char_indices().filter(|each| !is_plain(each)) {
        let here = || at(index..index + next.len_utf8());
        in_comment = next != '\n' && (in_comment || text[index..].starts_with("//"));
        match next {
            _ if in_comment => {}
            '(' | '[' | '{' if open.len() == MAX_BRACKETS => {
                return Err(Diagnostic::new(
                    here(),
                    format!("brackets nest more than {MAX_BRACKETS} deep"),
                ));
            }
            '(' => open.push((index, ')')),
            '[' => open.push((index, ']')),
            '{' => open.push((index, '}')),
            ')' | ']' | '}' => match open.pop() {
                Some((_, closing)) if closing == next => {}
                Some((start, closing)) => {
                    return Err(Diagnostic::new(
                        here(),
                        format!("expected `{closing}`, found `{next}`"),
                    )
                    .also(at(start..start + 1), "to close this"));
                }
                None => {
                    return Err(Diagnostic::new(here(), format!("this `{next}` closes nothing")));
                }
            },
            _ if !next.is_ascii() || matches!(next, '\\' | '`' | '\'') => {
                let code = u32::from(next);
                return Err(Diagnostic::new(
                    here(),
                    format!("the character `{next}` (U+{code:04X}) has no meaning here"),
                ));
            }
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |(start, closing)| {
        let end = text.trim_end().len();
        Err(Diagnostic::new(at(end..end), format!("expected `{closing}`"))
            .also(at(start..start + 1), "to close this"))
    })
}

//! Runs syn on a formula or a condition, so that its errors have a position in the table.

use std::ops::Range;

use proc_macro2::{LineColumn, Span, TokenStream};
use syn::parse::{ParseStream, Parser};

use super::{Word, depth};
use crate::diagnostic::{Checked, Context, Diagnostic};

/// The longest signature or formula, in bytes.
const MAX_LENGTH: usize = 4096;
/// The deepest nesting of brackets in one.
pub(super) const MAX_BRACKETS: usize = 32;
/// syn's list of the tokens that it expected is of no help if it has more bytes than this.
const MAX_EXPECTED_LIST: usize = 60;

/// Refuses a text that no parser should start on. `what` is a word such as "formula".
pub(super) fn check_text(cx: &Context<'_>, text: &Word, what: &str) -> Checked<()> {
    if text.trim().is_empty() {
        return Err(Diagnostic::new(text.span, format!("the {what} is empty")));
    }
    if text.len() > MAX_LENGTH {
        let message = format!("the {what} is longer than {MAX_LENGTH} bytes");
        return Err(Diagnostic::new(text.span, message));
    }
    check_characters(cx, text)
}

/// Parses `text` with one of syn's parsers. The tree is shallow enough to walk by recursion.
pub(crate) fn parse<T>(
    cx: &Context<'_>,
    text: &Word,
    what: &str,
    parser: impl FnOnce(ParseStream<'_>) -> syn::Result<T>,
) -> Checked<T> {
    check_text(cx, text, what)?;
    let tokens = match text.parse::<TokenStream>() {
        Ok(tokens) => tokens,
        Err(error) => return Err(syntax_error(cx, text, what, &error.into())),
    };
    if let Some(token) = depth::too_deep_in_formula(tokens.clone()) {
        let span = cx.within(text, token.byte_range());
        return Err(Diagnostic::new(span, format!("the {what} nests too deep here"))
            .note("each operator of a chain counts as nesting, like a bracket")
            .help("split it into shorter parts"));
    }
    parser.parse2(tokens).map_err(|error| syntax_error(cx, text, what, &error))
}

fn syntax_error(cx: &Context<'_>, text: &Word, what: &str, error: &syn::Error) -> Diagnostic {
    let mut range = error.span().byte_range();
    if range == (0..0) {
        // At the end of the input syn has no span to give.
        let end = text.trim_end().len();
        range = end..end;
    }
    let message = error.to_string();
    let message = match message.strip_prefix("expected one of:") {
        Some(list) if list.len() > MAX_EXPECTED_LIST => "this is not expected here",
        _ => &message,
    };
    Diagnostic::new(cx.within(text, range), format!("in the {what}: {message}"))
}

/// Finds syn's spans in the text that it parsed, several times faster than `byte_range` does.
pub(crate) struct Places {
    line_starts: Vec<usize>,
}

impl Places {
    pub fn new(text: &str) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(newline, _)| newline + 1));
        Self { line_starts }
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
    let error = |range, message: String| Diagnostic::new(cx.within(text, range), message);
    let opening = |start: usize| cx.within(text, start..start + 1);
    // The position of each open bracket, and the character that closes it.
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut in_comment = false;
    for (index, next) in text.char_indices() {
        let here = index..index + next.len_utf8();
        match next {
            '\n' => in_comment = false,
            _ if in_comment => {}
            '/' => in_comment = text[index..].starts_with("//"),
            '(' | '[' | '{' if open.len() == MAX_BRACKETS => {
                return Err(error(here, format!("brackets nest more than {MAX_BRACKETS} deep")));
            }
            '(' => open.push((index, ')')),
            '[' => open.push((index, ']')),
            '{' => open.push((index, '}')),
            ')' | ']' | '}' => match open.pop() {
                Some((_, closing)) if closing == next => {}
                Some((start, closing)) => {
                    let message = format!("expected `{closing}`, found `{next}`");
                    return Err(error(here, message).also(opening(start), "to close this"));
                }
                None => return Err(error(here, format!("this `{next}` closes nothing"))),
            },
            '\\' | '`' | '\'' | '\u{80}'.. => {
                let code = u32::from(next);
                let message = format!("the character `{next}` (U+{code:04X}) has no meaning here");
                return Err(error(here, message));
            }
            _ => {}
        }
    }
    if let Some((start, closing)) = open.pop() {
        let end = text.trim_end().len();
        let message = format!("expected `{closing}`");
        return Err(error(end..end, message).also(opening(start), "to close this"));
    }
    Ok(())
}

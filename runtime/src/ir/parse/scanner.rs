//! Reading tokens straight from the bytes. The position always rests on the start of a token.

use std::ops::Range;

use dxtab_table::Diagnostic;
use dxtab_table::source::Source;

use crate::ir::text::{canonical, is_name_byte};
use crate::ir::{Span, Text};

pub(super) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Characters of a token that a message quotes.
const QUOTED: usize = 60;

/// A table of which bytes pass a test, since looking one up is quicker than the test.
macro_rules! byte_class {
    (|$byte:ident| $test:expr) => {{
        let mut table = [false; 256];
        let mut index = 0;
        while index < table.len() {
            let $byte = index as u8;
            table[index] = $test;
            index += 1;
        }
        table
    }};
}

static NAME_BYTES: [bool; 256] = byte_class!(|byte| is_name_byte(byte));
/// White space, and what may start a comment.
static BLANK_BYTES: [bool; 256] =
    byte_class!(|byte| byte.is_ascii_whitespace() || matches!(byte, b';' | b'/'));

/// What follows a `%` or `@`, or precedes the colon of a label.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    /// Without quotes.
    pub text: &'a str,
    /// With quotes.
    pub span: Span,
    pub number: Option<u32>,
}

impl<'a> Name<'a> {
    /// The spelling by which the name is looked up. Only a quoted name can have escapes.
    #[inline]
    pub fn canonical(&self) -> Text<'a> {
        let is_quoted = self.range().len() > self.text.len();
        if is_quoted { canonical(self.text) } else { self.text.into() }
    }

    pub fn range(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'s, 'a> {
    pub source: &'s Source<'s>,
    pub text: &'a str,
    pub at: usize,
    /// Where the last token ended.
    pub last_end: usize,
}

impl<'a> Scanner<'_, 'a> {
    /// Moves to `end`, and on past white space and comments.
    #[inline(always)]
    pub fn advance_to(&mut self, end: usize) {
        self.last_end = end;
        // Most tokens are followed by one space or none, which takes no loop.
        self.at = end + usize::from(self.byte(end) == b' ');
        if BLANK_BYTES[usize::from(self.peek())] {
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        let mut rest = &self.text.as_bytes()[self.at..];
        loop {
            rest = match rest.trim_ascii_start() {
                comment @ [b';', ..] => {
                    &comment[memchr::memchr(b'\n', comment).unwrap_or(comment.len())..]
                }
                [b'/', b'*', inside @ ..]
                    if let Some(end) = memchr::memmem::find(inside, b"*/") =>
                {
                    &inside[end + 2..]
                }
                token => {
                    self.at = self.text.len() - token.len();
                    return;
                }
            };
        }
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline]
    pub fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    pub fn at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    pub fn at_line_start(&self) -> bool {
        self.text.as_bytes()[self.last_end..self.at].contains(&b'\n')
    }

    /// The text from `start` to the end of the last token.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.last_end.max(start)]
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance_to(self.at + 1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[inline]
    pub fn word_at(&self, start: usize) -> &'a str {
        let rest = &self.text.as_bytes()[start..];
        let length = rest.iter().position(|&byte| !NAME_BYTES[usize::from(byte)]);
        &self.text[start..start + length.unwrap_or(rest.len())]
    }

    /// The next keyword or number, without moving; empty if something else comes next.
    #[inline]
    pub fn word(&self) -> &'a str {
        self.word_at(self.at)
    }

    /// Moves past what [`Self::word`] returned.
    #[inline]
    pub fn skip(&mut self, word: &str) {
        self.advance_to(self.at + word.len());
    }

    #[inline]
    pub fn take_word(&mut self) -> &'a str {
        let word = self.word();
        self.skip(word);
        word
    }

    #[inline]
    pub fn at_word(&self, word: &str) -> bool {
        self.text.as_bytes()[self.at..].starts_with(word.as_bytes())
            && !NAME_BYTES[usize::from(self.byte(self.at + word.len()))]
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.skip(word);
        }
        found
    }

    /// The text up to and with the next `byte`; empty if that is not near.
    #[inline]
    pub fn text_through(&self, byte: u8) -> &'a str {
        const NEAR: usize = 256;
        let rest = &self.text.as_bytes()[self.at..];
        let end = memchr::memchr(byte, &rest[..rest.len().min(NEAR)]);
        end.map_or("", |end| &self.text[self.at..=self.at + end])
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Takes the next word if `recognize` knows it.
    #[inline]
    pub fn keyword<T>(&mut self, recognize: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.word();
        let recognized = recognize(word)?;
        self.skip(word);
        Some(recognized)
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        self.keyword(|word| word.parse().ok()).ok_or_else(|| self.expected("a number in range"))
    }

    /// The text between quotes, in the one spelling that can be compared with others.
    pub fn canonical_string(&mut self) -> Result<Text<'a>> {
        self.string().map(canonical)
    }

    /// The text between quotes.
    pub fn string(&mut self) -> Result<&'a str> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let start = self.at + 1;
        let Some(length) = memchr::memchr(b'"', &self.text.as_bytes()[start..]) else {
            return Err(self.error(self.at..start, "this string has no end"));
        };
        self.advance_to(start + length + 1);
        Ok(&self.text[start..start + length])
    }

    /// A name after its one-byte sigil.
    #[inline(always)]
    pub fn sigil_name(&mut self) -> Result<Name<'a>> {
        self.at += 1;
        self.name()
    }

    #[inline(always)]
    pub fn name(&mut self) -> Result<Name<'a>> {
        let start = self.at;
        let (text, number) = if self.peek() == b'"' {
            (self.string()?, None)
        } else {
            let numbered = self.peek().is_ascii_digit();
            let word = self.take_word();
            (word, if numbered { word.parse().ok() } else { None })
        };
        if text.is_empty() {
            self.at = start;
            return Err(self.expected("a name"));
        }
        Ok(Name { text, number, span: Span { start: start as u32, end: self.last_end as u32 } })
    }

    /// Moves to the `,` or `)` that ends an argument, over strings and inner parentheses.
    pub fn skip_argument(&mut self) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            match self.peek() {
                b',' | b')' if depth == 0 => return Ok(()),
                b'"' => {
                    self.string()?;
                }
                b'(' => {
                    depth += 1;
                    self.eat(b'(');
                }
                b')' => {
                    depth -= 1;
                    self.eat(b')');
                }
                byte @ (b',' | b':' | b'|' | b'+' | b'=' | b'^') => {
                    self.eat(byte);
                }
                byte if is_name_byte(byte) => {
                    self.take_word();
                }
                _ => return Err(self.expected_byte(b')')),
            }
        }
    }

    /// The text between the parentheses that come next.
    pub fn parenthesized(&mut self) -> Result<&'a str> {
        self.expect(b'(')?;
        let start = self.at;
        self.skip_argument()?;
        while self.eat(b',') {
            self.skip_argument()?;
        }
        let text = self.since(start);
        self.expect(b')')?;
        Ok(text)
    }

    #[cold]
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).label(self.source.label(span, "")))
    }

    /// An error about the text from `start` to the end of the last token.
    #[cold]
    pub fn error_since(&self, start: usize, message: impl Into<String>) -> Box<Diagnostic> {
        self.error(start..self.last_end.max(start), message)
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Box<Diagnostic> {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let Some(first) = self.text[self.at..].chars().next() else {
            let message = format!("expected {what}, but the file ends");
            return self.error(self.last_end..self.last_end, message);
        };
        let word = self.word();
        if let Some(feature) = unsupported_feature(word) {
            let message = format!("`{word}` is not supported, since DXIL has no {feature}");
            return self.error(self.at..self.at + word.len(), message);
        }
        let is_word = first.is_ascii_alphanumeric() || "%@!#-".contains(first);
        let rest = if is_word { self.word_at(self.at + 1) } else { "" };
        let span = self.at..self.at + first.len_utf8() + rest.len();
        let first = if first == '"' { first.to_string() } else { first.escape_debug().to_string() };
        self.error(span, format!("expected {what}, found `{first}{rest:.QUOTED$}`"))
    }
}

/// For a keyword of LLVM that no shader can use, what it needs.
fn unsupported_feature(word: &str) -> Option<&'static str> {
    Some(match word {
        "invoke" | "landingpad" | "resume" | "personality" => "exceptions",
        "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" => "exceptions",
        "indirectbr" | "callbr" | "blockaddress" => "computed jumps",
        "ifunc" | "dso_local_equivalent" | "no_cfi" | "ptrauth" => "addresses of code",
        "prefix" | "prologue" => "data among code",
        "vscale" => "scalable vectors",
        "ppc_fp128" | "x86_amx" => "such type",
        _ => return None,
    })
}

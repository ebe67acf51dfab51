//! Input text: decoding it from the bytes that editors and shells save, and finding places in it.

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
            let rest = self.text.match_indices('\n').map(|(at, _)| at + 1);
            core::iter::once(0).chain(rest).collect()
        })
    }
}

/// Gives an error that has no way out yet one, if its cause came along with text that was pasted
/// from a web page or a document.
pub fn blame_pasting(error: Diagnostic) -> Diagnostic {
    let Some(Label { excerpt, highlight, .. }) =
        error.labels.first().filter(|_| error.help.is_none())
    else {
        return error;
    };
    if excerpt.trim_start().starts_with("```") {
        return error.help("this line is a Markdown code fence; remove it");
    }
    let end = excerpt.ceil_char_boundary(highlight.end.max(highlight.start + 1));
    // A value that opens with the wrong quote may only fail some words later.
    let opening = excerpt.split_once('=').and_then(|(_, value)| value.trim_start().chars().next());
    let mut suspects = excerpt.get(highlight.start..end).unwrap_or_default().chars().chain(opening);
    let help = suspects.find_map(|c| {
        let (what, fix) = match c {
            '“' | '”' | '„' | '‘' | '’' => ("a typographic quote", "use straight quotes"),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "use `-`"),
            '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {
                ("invisible", "remove it")
            }
            _ if c.is_whitespace() && !c.is_ascii() => ("not a plain space", "retype it as one"),
            _ => return None,
        };
        Some(format!("the character U+{:04X} here is {what}; {fix}", u32::from(c)))
    });
    help.into_iter().fold(error, Diagnostic::help)
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. The result has no mark and no CRLF.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    let error = |what: &str, help: &str| Diagnostic::error(format!("`{name}` {what}")).help(help);
    let text = match bytes {
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            let help = "for text IR, run `llvm-dis` on it, or give clang `-S -emit-llvm`";
            return Err(error("is LLVM bitcode, not text", help));
        }
        [b'D', b'X', b'B', b'C', ..] if bytes.contains(&0) => {
            let help = "dxtab reads tables and the text IR that clang writes with `-S -emit-llvm`";
            return Err(error("is a compiled DXIL container, not text", help));
        }
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(error("is encoded as UTF-32", "save it as UTF-8"));
        }
        [0xFF, 0xFE, rest @ ..] => Cow::Owned(utf16(name, rest, u16::from_le_bytes)?),
        [0xFE, 0xFF, rest @ ..] => Cow::Owned(utf16(name, rest, u16::from_be_bytes)?),
        [0, _, 0, ..] | [_, 0, _, 0, ..] => {
            let what = "is binary, or UTF-16 without a byte-order mark";
            return Err(error(what, "save it as UTF-8 text"));
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => Cow::Borrowed(utf8(name, rest)?),
    };
    let has_returns = text.as_bytes().contains(&b'\r');
    Ok(if has_returns { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

fn utf8<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str, Diagnostic> {
    str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(at + CONTEXT)]);
        let byte = format!("the byte 0x{:02X}", bytes[at]);
        Diagnostic::error(format!("`{name}` is not UTF-8 text"))
            .label(Source::new(name, &shown).label(at..at + '\u{FFFD}'.len_utf8(), byte))
            .help("it may be in another encoding, such as Windows-1252; save it as UTF-8")
    })
}

fn utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Diagnostic> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| odd.is_empty()).ok_or_else(|| {
        Diagnostic::error(format!("`{name}` starts as UTF-16 but is damaged or cut short"))
            .help("save it again, as UTF-8")
    })
}

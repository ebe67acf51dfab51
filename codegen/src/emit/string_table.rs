//! A C array of strings, each ended by a zero and found by its offset.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// MSVC refuses a string literal of 65,535 bytes, or one piece of it that has 16,380.
const LONGEST_LITERAL: usize = 65_000;
const LONGEST_PIECE: usize = 16_000;

/// Displays as the array's initializer, indented for a declaration at the margin.
#[derive(Default)]
pub(super) struct StringTable<'a> {
    offsets: IndexMap<&'a str, usize, FxBuildHasher>,
    size: usize,
}

impl<'a> StringTable<'a> {
    /// The offset of `text`, which is added if it is new.
    pub(super) fn offset(&mut self, text: &'a str) -> usize {
        *self.offsets.entry(text).or_insert_with(|| {
            let offset = self.size;
            self.size += text.len() + 1;
            offset
        })
    }
}

impl fmt::Display for StringTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts = self.offsets.keys();
        if self.size == 0 {
            return f.write_str(" \"\"");
        }
        if self.size <= LONGEST_LITERAL && texts.clone().all(|text| text.len() <= LONGEST_PIECE) {
            for text in texts {
                write!(f, "\n    \"{}\\0\"", escaped(text))?;
            }
            return Ok(());
        }
        // The strings are too long for a literal, so they become a list of characters.
        f.write_str(" {")?;
        for text in texts {
            f.write_str("\n    ")?;
            for byte in text.bytes() {
                write!(f, "'{}',", escaped_byte(byte))?;
            }
            f.write_str("0,")?;
        }
        // A literal would end in one more zero, which `llvm::StringTable` may count on.
        f.write_str("0\n}")
    }
}

/// The text as the inside of a C string literal.
pub(super) fn escaped(text: &str) -> impl fmt::Display {
    fmt::from_fn(|f| {
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return f.write_str(text);
        }
        text.bytes().try_for_each(|byte| write!(f, "{}", escaped_byte(byte)))
    })
}

fn escaped_byte(byte: u8) -> impl fmt::Display {
    fmt::from_fn(move |f| match byte {
        b'"' | b'\'' | b'\\' | b'?' => write!(f, "\\{}", char::from(byte)),
        b' '..=b'~' => write!(f, "{}", char::from(byte)),
        _ => write!(f, "\\{byte:03o}"),
    })
}

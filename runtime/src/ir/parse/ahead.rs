//! Searching the text ahead for a definition, which a comment or a string must not pass for.

use memchr::{memchr, memchr3, memmem};

/// Tells code from comments and strings, at places that come in order.
pub(super) struct CodeFilter<'a> {
    text: &'a [u8],
    /// A place in code, past the last comment or string that was found.
    from: usize,
}

impl<'a> CodeFilter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), from: 0 }
    }

    /// Whether the byte at `at` is outside comments and strings.
    pub fn is_code(&mut self, at: usize) -> bool {
        while let Some(before) = self.text.get(self.from..at) {
            let Some(offset) = memchr3(b';', b'"', b'/', before) else {
                self.from = at;
                return true;
            };
            let rest = &self.text[self.from + offset..];
            let length = match rest {
                [b';', inside @ ..] => memchr(b'\n', inside).map(|end| end + 2),
                [b'"', inside @ ..] => memchr(b'"', inside).map(|end| end + 2),
                [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map(|end| end + 4),
                _ => Some(1),
            };
            self.from += offset + length.unwrap_or(rest.len());
        }
        false
    }
}

//! Little-endian numbers and zero-terminated strings, of which all parts are made.

use crate::limits;
use crate::llvm37::ReadError;

pub(super) type Result<T> = std::result::Result<T, ReadError>;

/// A cursor in a part's data. Every read is checked against the end.
///
/// Parts refer to their contents by offsets from their start. So a reader is cheap to copy, and
/// `part.ahead(offset)` follows such an offset without moving `part`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reader<'a> {
    data: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self { data, offset: 0 }
    }

    /// A reader that is `distance` bytes further on.
    pub fn ahead(self, distance: u32) -> Self {
        Self { data: self.data, offset: self.offset.saturating_add(distance as usize) }
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError { offset: self.offset, message: message.into() }
    }

    fn rest(&self) -> &'a [u8] {
        self.data.get(self.offset..).unwrap_or_default()
    }

    pub fn bytes(&mut self, count: u32) -> Result<&'a [u8]> {
        let Some(bytes) = self.rest().get(..count as usize) else {
            let left = self.rest().len();
            return Err(self.error(format!("{count} bytes are needed and {left} are left")));
        };
        self.offset += bytes.len();
        Ok(bytes)
    }

    /// Steps over `size` bytes, and returns a reader that cannot go beyond them.
    pub fn section(&mut self, size: u32) -> Result<Self> {
        let offset = self.offset;
        self.bytes(size)?;
        Ok(Self { data: self.data.get(..self.offset).unwrap_or_default(), offset })
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.bytes(N as u32)?);
        Ok(array)
    }

    pub fn word(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    /// Reads a word that must equal `expected`. `what` is its name in the error.
    pub fn expect_word(&mut self, what: &str, expected: u32) -> Result<()> {
        let start = *self;
        let number = self.word()?;
        if number != expected {
            return Err(start.error(format!("{number} is no {what}")));
        }
        Ok(())
    }

    /// Reads a word and decodes it, as for an enum. `what` is its name in the error.
    pub fn decode_word<T>(
        &mut self,
        what: &str,
        decode: impl FnOnce(u32) -> Option<T>,
    ) -> Result<T> {
        let start = *self;
        let number = self.word()?;
        decode(number).ok_or_else(|| start.error(format!("{number} is no {what}")))
    }

    /// Reads `count` records that are `stride` bytes apart.
    pub fn records<T>(
        &mut self,
        count: u32,
        stride: u32,
        mut read: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count > limits::PART_RECORDS {
            let limit = limits::PART_RECORDS;
            return Err(self.error(format!("{count} records are more than the limit of {limit}")));
        }
        (0..count).map(|_| read(self.section(stride)?)).collect()
    }

    /// The bytes before the next zero.
    pub fn string(&self) -> Result<&'a [u8]> {
        let rest = self.rest();
        let searched = &rest[..rest.len().min(limits::PART_STRING_BYTES)];
        match memchr::memchr(0, searched) {
            Some(length) => Ok(&rest[..length]),
            None => Err(self.error("a string is too long or has no end")),
        }
    }
}

/// Appends to a part's data.
pub(super) trait Append {
    fn word(&mut self, word: u32);
    fn words(&mut self, words: &[u32]);
    /// Appends `text` and a zero.
    fn string(&mut self, text: &[u8]);
    fn pad_to_word(&mut self);
    /// The offset of what is appended next.
    fn offset(&self) -> u32;
}

impl Append for Vec<u8> {
    fn word(&mut self, word: u32) {
        self.extend(word.to_le_bytes());
    }

    fn words(&mut self, words: &[u32]) {
        for &word in words {
            self.word(word);
        }
    }

    fn string(&mut self, text: &[u8]) {
        self.extend(text);
        self.push(0);
    }

    fn pad_to_word(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }

    fn offset(&self) -> u32 {
        self.len() as u32
    }
}

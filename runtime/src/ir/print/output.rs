//! The printer's buffer. A large module is tens of millions of short pieces, so the commonest
//! are kept as [`Word`]s, which are copied without a call of `memcpy`.

use std::io;

/// How much text is gathered before it is written.
const CAPACITY: usize = 1 << 16;

/// The longest piece that is copied at once.
const SHORT: usize = 64;

/// A text of up to `N` bytes, or nothing.
#[derive(Clone, Copy)]
pub(super) struct Word<const N: usize> {
    bytes: [u8; N],
    len: u8,
}

impl<const N: usize> Default for Word<N> {
    fn default() -> Self {
        Self { bytes: [0; N], len: 0 }
    }
}

impl<const N: usize> Word<N> {
    /// Empty if the text is too long.
    pub fn new(text: &str) -> Self {
        let mut word = Self::default();
        if let Some(room) = word.bytes.get_mut(..text.len()) {
            room.copy_from_slice(text.as_bytes());
            word.len = text.len() as u8;
        }
        word
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Turns `%9` into `%10`. Counting in the text saves formatting a number for each value.
    pub fn count_up(&mut self) {
        let len = usize::from(self.len);
        for digit in self.bytes[1..len].iter_mut().rev() {
            if *digit < b'9' {
                *digit += 1;
                return;
            }
            *digit = b'0';
        }
        self.bytes[1] = b'1';
        self.bytes[len] = b'0';
        self.len += 1;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }
}

pub(super) struct Output<'w> {
    /// Less than `CAPACITY` is in use, so a short piece always fits.
    buffer: Box<[u8; CAPACITY + SHORT]>,
    len: usize,
    sink: &'w mut dyn io::Write,
    /// After a failure, nothing more is written.
    result: io::Result<()>,
}

impl<'w> Output<'w> {
    pub fn new(sink: &'w mut dyn io::Write) -> Self {
        let buffer = vec![0; CAPACITY + SHORT].try_into().expect("the length is the array's");
        Self { buffer, len: 0, sink, result: Ok(()) }
    }

    #[inline(always)]
    pub fn put(&mut self, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        if text.len() <= SHORT { self.put_short(text, text.len()) } else { self.put_long(text) }
    }

    #[inline(always)]
    pub fn put_word<const N: usize>(&mut self, word: &Word<N>) {
        self.put_short(&word.bytes, word.len.into());
    }

    /// Copies all of `bytes`, of which the first `len` count.
    #[inline(always)]
    fn put_short(&mut self, bytes: &[u8], len: usize) {
        // The remainder changes nothing, but shows the compiler that the copy is in bounds.
        let start = self.len % CAPACITY;
        self.buffer[start..start + bytes.len()].copy_from_slice(bytes);
        self.len = start + len;
        if self.len >= CAPACITY {
            self.write_out();
        }
    }

    fn put_long(&mut self, text: &[u8]) {
        for piece in text.chunks(SHORT) {
            self.put_short(piece, piece.len());
        }
    }

    #[cold]
    fn write_out(&mut self) {
        let len = std::mem::take(&mut self.len);
        if self.result.is_ok() {
            self.result = self.sink.write_all(&self.buffer[..len]);
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_out();
        self.result.and_then(|()| self.sink.flush())
    }
}

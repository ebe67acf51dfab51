//! Writes LLVM's bitstream: nested blocks of records, packed into 32-bit words.
//!
//! No record is abbreviated. Abbreviations only save space, and every reader takes the plain form.

use super::codes::stream::{END_BLOCK, ENTER_BLOCK, RECORD};

/// The width of the codes that start entries.
const CODE_WIDTH: u32 = 2;

pub(crate) struct Stream {
    bytes: Vec<u8>,
    /// The bits that do not fill a word yet.
    pending: u64,
    pending_width: u32,
}

impl Stream {
    pub(crate) fn new() -> Self {
        Self { bytes: super::MAGIC.to_vec(), pending: 0, pending_width: 0 }
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub(crate) fn block(&mut self, id: u32, write_content: impl FnOnce(&mut Self)) {
        self.fixed(ENTER_BLOCK, CODE_WIDTH);
        self.vbr(id.into(), 8);
        self.vbr(CODE_WIDTH.into(), 4);
        self.finish_word();
        // This word is for the block's length, which is known only at its end.
        self.fixed(0, 32);
        let start = self.bytes.len();
        write_content(self);
        self.fixed(END_BLOCK, CODE_WIDTH);
        self.finish_word();
        let words = ((self.bytes.len() - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    pub(crate) fn record(&mut self, code: u32, operands: &[u64]) {
        self.text_record(code, operands, &[]);
    }

    /// A record whose `operands` are followed by one more for each byte of `text`.
    pub(crate) fn text_record(&mut self, code: u32, operands: &[u64], text: &[u8]) {
        self.fixed(RECORD, CODE_WIDTH);
        self.vbr(code.into(), 6);
        self.vbr((operands.len() + text.len()) as u64, 6);
        for &operand in operands {
            self.vbr(operand, 6);
        }
        for &byte in text {
            self.vbr(byte.into(), 6);
        }
    }

    fn fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_width;
        self.pending_width += width;
        if self.pending_width >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_width -= 32;
        }
    }

    /// Writes chunks of `width` bits, whose top bit says that another follows.
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn finish_word(&mut self) {
        self.fixed(0, (32 - self.pending_width) % 32);
    }
}

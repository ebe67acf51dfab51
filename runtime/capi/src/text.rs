//! Text that C reads.

use std::ffi::c_char;

/// A zero-terminated copy of a text. Its pointer stays valid when it is moved.
pub(crate) struct CText(Vec<u8>);

impl CText {
    /// A text may quote a zero byte of the input, which would end it early. That becomes `\00`.
    pub fn new(text: &str) -> Self {
        let mut bytes = text.replace('\0', "\\00").into_bytes();
        bytes.push(0);
        Self(bytes)
    }

    pub fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }
}

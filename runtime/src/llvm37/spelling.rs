//! How LLVM 3.7's text spells names, strings, floats and lists.

use std::fmt::{self, Display, Write};

use crate::ir::{double_from_float, exact_decimal};

/// Displays `items` with commas between them.
pub(crate) fn list<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut separator = "";
        for item in items.clone() {
            write!(f, "{separator}{item}")?;
            separator = ", ";
        }
        Ok(())
    })
}

/// `text` if the condition holds, and otherwise nothing. It is for optional keywords.
pub(crate) fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

pub(crate) fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for &byte in bytes {
            if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
                f.write_char(byte.into())?;
            } else {
                write!(f, "\\{byte:02X}")?;
            }
        }
        f.write_char('"')
    })
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._".contains(&byte)
}

/// What follows `%` or `@`.
pub(crate) fn name(bytes: &[u8]) -> impl Display {
    let is_plain = bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes.iter().copied().all(is_name_byte);
    fmt::from_fn(move |f| match str::from_utf8(bytes) {
        Ok(text) if is_plain => f.write_str(text),
        _ => quoted(bytes).fmt(f),
    })
}

/// What follows `!` in the name of a list or an attachment. It has escapes, but never quotes.
pub(crate) fn metadata_name(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        for (position, &byte) in bytes.iter().enumerate() {
            if is_name_byte(byte) && (position > 0 || !byte.is_ascii_digit()) {
                f.write_char(byte.into())?;
            } else {
                write!(f, "\\{byte:02X}")?;
            }
        }
        Ok(())
    })
}

/// A short decimal where that is exact, and the bits otherwise.
pub(crate) fn double(bits: u64) -> String {
    exact_decimal(bits).unwrap_or_else(|| format!("0x{bits:016X}"))
}

/// A float is written as the double of the same value.
pub(crate) fn float(bits: u32) -> String {
    double(double_from_float(bits.into()))
}

pub(crate) fn half(bits: u16) -> String {
    format!("0xH{bits:04X}")
}

//! Small helpers for reading names and writing messages.

use alloc::string::String;
use core::fmt::{Display, Write};
use core::str::FromStr;

/// The items with commas between them.
pub fn joined<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    let mut separator = "";
    for item in items {
        // Writing to a string cannot fail.
        let _ = write!(text, "{separator}{item}");
        separator = ", ";
    }
    text
}

/// Reads the number in a name such as `i32`. It has no sign and no leading zero, so that each
/// name has one spelling.
pub(crate) fn parse_decimal<T: FromStr>(text: &str) -> Option<T> {
    if text != "0" && text.starts_with(['0', '+']) {
        return None;
    }
    text.parse().ok()
}

/// Splits `3cosf` into `cos` and `f`. A mangled symbol has the length before each name.
pub(crate) fn split_counted(text: &str) -> Option<(&str, &str)> {
    let digits = text.find(|character: char| !character.is_ascii_digit())?;
    let (length, rest) = text.split_at(digits);
    let length = parse_decimal(length).filter(|&length| length > 0)?;
    rest.split_at_checked(length)
}

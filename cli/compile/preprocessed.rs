//! The output of `clang -E`, from which dxtab learns which words and files a shader uses.

use std::path::PathBuf;

use super::messages::Position;

pub(super) struct Preprocessed {
    text: String,
}

/// One line of the user's, with its macros expanded.
pub(super) struct Line<'t> {
    pub position: Position<'t>,
    pub text: &'t str,
}

impl Preprocessed {
    pub fn new(text: String) -> Self {
        Self { text }
    }

    /// Every file that was included.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for (_, name, flags) in self.text.lines().filter_map(marker) {
            let file = PathBuf::from(unescape(name));
            if flags.starts_with(" 1") && !name.starts_with('<') && !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut next = Position { file: "<none>", line: 1, column: 1 };
        self.text.lines().filter_map(move |text| {
            if let Some((line, file, _)) = marker(text) {
                next = Position { file, line, column: 1 };
                return None;
            }
            let position = next;
            next.line += 1;
            Some(Line { position, text }).filter(|_| position.is_users())
        })
    }

    /// Each word of the user's, with the rest of its line.
    pub fn words(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines().flat_map(|line| line.words())
    }
}

impl<'t> Line<'t> {
    pub fn words(&self) -> impl Iterator<Item = (&'t str, &'t str)> + use<'t> {
        let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let mut rest = self.text;
        std::iter::from_fn(move || {
            rest = &rest[rest.find(is_in_word)?..];
            let word;
            (word, rest) = rest.split_at(rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()));
            Some((word, rest))
        })
    }
}

/// Reads `# 12 "a.hlsl" 1`: the next line's number and file, and the flags.
fn marker(line: &str) -> Option<(usize, &str, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    let (name, flags) = rest.rsplit_once('"')?;
    Some((number.parse().ok()?, name, flags))
}

/// Clang writes a backslash before a backslash or a quote, and other bytes in octal.
fn unescape(name: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = name;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let octal = escaped.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let length = if octal.is_some() { 3 } else { 1 };
        bytes.extend(octal.or(escaped.bytes().next()));
        rest = escaped.get(length..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

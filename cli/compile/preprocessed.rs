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

/// A name, a keyword or a number.
#[derive(Clone, Copy)]
pub(super) struct Word<'t> {
    pub text: &'t str,
    /// What follows it on its line, without the space before.
    pub rest: &'t str,
}

/// A line such as `# 12 "a.hlsl" 1`, which says where the next line is from.
struct LineMarker<'t> {
    line: usize,
    file: &'t str,
    /// Whether an `#include` enters the file here.
    enters_file: bool,
}

impl Preprocessed {
    pub fn new(text: String) -> Self {
        Self { text }
    }

    /// Every file that was included.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for marker in self.text.lines().filter_map(LineMarker::parse) {
            // A name such as `<built-in>` is no file.
            let is_file = !marker.file.starts_with('<');
            let file = PathBuf::from(unescape(marker.file));
            if marker.enters_file && is_file && !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }

    /// The lines that come from the user's files.
    pub fn lines(&self) -> Vec<Line<'_>> {
        let mut lines = Vec::new();
        let mut position = Position::default();
        let mut is_users = false;
        for text in self.text.lines() {
            if let Some(LineMarker { line, file, .. }) = LineMarker::parse(text) {
                position = Position { file, line, column: 1 };
                is_users = position.is_users();
                continue;
            }
            if is_users {
                lines.push(Line { position, text });
            }
            position.line += 1;
        }
        lines
    }

    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.lines().into_iter().flat_map(|line| line.words())
    }
}

impl<'t> Line<'t> {
    pub fn words(&self) -> impl Iterator<Item = Word<'t>> + use<'t> {
        let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let mut rest = self.text;
        std::iter::from_fn(move || {
            rest = &rest[rest.find(is_in_word)?..];
            let length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
            let text = &rest[..length];
            rest = rest[length..].trim_start();
            Some(Word { text, rest })
        })
    }
}

impl Word<'_> {
    pub fn is_followed_by_name(&self) -> bool {
        self.rest.starts_with(|character: char| character.is_alphabetic() || character == '_')
    }
}

impl<'t> LineMarker<'t> {
    fn parse(text: &'t str) -> Option<Self> {
        let (number, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
        let (file, flags) = rest.rsplit_once('"')?;
        Some(Self { line: number.parse().ok()?, file, enters_file: flags.starts_with(" 1") })
    }
}

/// Clang writes a backslash before a backslash or a quote, and other bytes in octal.
fn unescape(name: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = name;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let octal = escaped.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        if let Some(byte) = octal {
            bytes.push(byte);
            rest = &escaped[3..];
        } else {
            bytes.extend(escaped.bytes().take(1));
            rest = escaped.get(1..).unwrap_or_default();
        }
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

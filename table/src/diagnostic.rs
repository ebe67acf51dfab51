//! Messages about a table or a module. Each carries the lines it quotes, so it outlives its source.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

/// Whether a [`Diagnostic`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is accepted, but something about it deserves attention.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A place in an input file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Label {
    /// The file's name, as it was given.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
    /// What this place has to do with the message. May be empty.
    pub message: String,
    /// The text of the line, cut to a window around the place if it is long.
    pub excerpt: String,
    /// The bytes of `excerpt` that the label points at.
    pub highlight: Range<usize>,
}

/// An error or a warning, with its places and the way out.
///
/// It displays as `file:line:column: error: message`, with notes and help on further lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the input is refused.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The place of the error first, then related places. Empty if it has no place.
    pub labels: Vec<Label>,
    /// Facts that explain the error.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
}

/// Messages quote users' names, which can be of any length.
const LONGEST_MESSAGE: usize = 600;

fn clipped(text: impl Into<String>) -> String {
    let text = text.into();
    if text.len() <= LONGEST_MESSAGE {
        return text;
    }
    let head = text.floor_char_boundary(LONGEST_MESSAGE / 2);
    let tail = text.ceil_char_boundary(text.len() - LONGEST_MESSAGE / 2);
    [&text[..head], "...", &text[tail..]].concat()
}

impl Diagnostic {
    /// Whether this message means that the input is refused.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

#[doc(hidden)]
impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: clipped(message),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    #[must_use]
    pub fn label(mut self, label: Label) -> Self {
        self.labels.push(Label { message: clipped(label.message), ..label });
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(clipped(note));
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(clipped(help));
        self
    }

    /// If a syntax error has no help, and points at a character that cannot be seen or that looks
    /// like another, this names the character.
    #[must_use]
    pub fn explain_confusable(self) -> Self {
        if self.help.is_some() {
            return self;
        }
        match self.labels.first().and_then(confusable_at) {
            Some(help) => self.help(help),
            None => self,
        }
    }
}

fn confusable_at(label: &Label) -> Option<String> {
    let Label { excerpt, highlight, .. } = label;
    let end = excerpt.ceil_char_boundary(highlight.end.max(highlight.start + 1));
    if let Some(help) = excerpt.get(highlight.start..end)?.chars().find_map(describe_confusable) {
        return Some(help);
    }
    // A value that opens with the wrong quote may only fail some words later.
    let (_, value) = excerpt.split_once('=')?;
    describe_confusable(value.trim_start().chars().next()?)
}

fn describe_confusable(character: char) -> Option<String> {
    let advice = match character {
        '“' | '”' | '„' | '‘' | '’' => "a typographic quote; use straight quotes",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash; use `-`",
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => "invisible; remove it",
        '\u{80}'.. if character.is_whitespace() => "not a plain space; retype it as one",
        _ => return None,
    };
    Some(format!("the character U+{:04X} here is {advice}", u32::from(character)))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.labels.first() {
            write!(f, "{}:{}:{}: ", label.file, label.line, label.column)?;
        }
        write!(f, "{}: {}", self.severity, self.message)?;
        for label in self.labels.iter().skip(1) {
            write!(f, "\n{}:{}:{}: note: {}", label.file, label.line, label.column, label.message)?;
        }
        for note in &self.notes {
            write!(f, "\n  note: {note}")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        Ok(())
    }
}

impl core::error::Error for Diagnostic {}

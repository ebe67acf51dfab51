//! Making clang's messages, and those of lowering, point into the user's HLSL.

use std::path::Path;
use std::process::ExitStatus;

use dxtab_table::source::Source;
use dxtab_table::{Diagnostic, Label};

use crate::files;

/// The names of the files that dxtab writes for clang.
pub(super) const LIBRARY_FILE: &str = "hlsl.h";
pub(super) const MACROS_FILE: &str = "dxtab-macros.h";

/// A line and a column, in bytes, both from 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position<'t> {
    pub file: &'t str,
    pub line: usize,
    pub column: usize,
}

impl<'t> Position<'t> {
    /// Reads `file:line:column`.
    pub fn parse(text: &'t str) -> Option<Self> {
        let (rest, column) = text.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(Self { file, line: line.parse().ok()?, column: column.parse().ok()? })
    }

    /// Whether it is in a file of the user's, and not in one that dxtab wrote.
    pub fn is_users(&self) -> bool {
        let name = Path::new(self.file).file_name().unwrap_or_default();
        !self.file.starts_with('<') && name != LIBRARY_FILE && name != MACROS_FILE
    }

    /// Marks the word at this position, if the user can look at it.
    fn label(&self) -> Option<Label> {
        if !self.is_users() {
            return None;
        }
        let bytes = files::read_bytes(Path::new(self.file), files::LARGEST_MODULE).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let before = text.split_inclusive('\n').take(self.line.checked_sub(1)?);
        let line_start: usize = before.map(str::len).sum();
        let start = text.floor_char_boundary(line_start + self.column.saturating_sub(1));
        let word = text[start..].find(|it: char| !it.is_alphanumeric() && it != '_');
        let end = text.ceil_char_boundary(start + word.unwrap_or(0).max(1));
        let name = self.file.strip_prefix("./").unwrap_or(self.file);
        Some(Source::new(name, &text).label(start..end, ""))
    }

    pub fn attach_to(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some(label) = self.label() {
            diagnostic.labels.push(label);
        }
        diagnostic
    }
}

/// Reads lines such as `a.hlsl:3:7: error: ...`. An error inside the library is placed at the
/// user's call, which one of its notes names.
pub(super) fn from_clang(log: &str) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    for line in log.lines() {
        let Some((place, kind, message)) = split_message(line) else { continue };
        let position = Position::parse(place).unwrap_or_default();
        match kind {
            "note" => {
                if let Some(last) = diagnostics.last_mut() {
                    add_note(last, position, message);
                }
            }
            "warning" => diagnostics.push(position.attach_to(Diagnostic::warning(message))),
            _ => diagnostics.push(position.attach_to(Diagnostic::error(message))),
        }
    }
    // The user can do nothing about a warning in our own text.
    diagnostics.retain(|diagnostic| diagnostic.is_error() || !diagnostic.labels.is_empty());
    diagnostics
}

fn add_note(diagnostic: &mut Diagnostic, position: Position<'_>, message: &str) {
    const MOST_NOTES: usize = 4;
    match position.label() {
        Some(label) if diagnostic.labels.is_empty() => diagnostic.labels.push(label),
        _ if diagnostic.notes.len() >= MOST_NOTES => {}
        Some(Label { file, line, column, .. }) => {
            diagnostic.notes.push(format!("{file}:{line}:{column}: {message}"));
        }
        None => diagnostic.notes.push(message.into()),
    }
}

/// Splits a line into its place, its kind and its message. The first kind in the line counts.
fn split_message(line: &str) -> Option<(&str, &str, &str)> {
    let found = ["fatal error", "error", "warning", "note"].into_iter().filter_map(|kind| {
        let (place, message) = line.split_once(&format!("{kind}: "))?;
        let place = if place.is_empty() { place } else { place.strip_suffix(": ")? };
        Some((place, kind, message))
    });
    found.min_by_key(|(place, ..)| place.len())
}

pub(super) fn crash(program: &Path, status: ExitStatus, log: &str) -> Diagnostic {
    let mut error = Diagnostic::error(format!("`{}` crashed ({status})", program.display()))
        .help("this is a bug of clang's; other code for the same purpose may avoid it");
    // Its numbered lines say what it was doing, the first being the command.
    for line in log.lines() {
        let Some((number, doing)) = line.split_once(".\t") else { continue };
        if number.parse::<u32>().is_ok_and(|number| number > 0) {
            match doing.split_once(": ").and_then(|(at, _)| Position::parse(at)?.label()) {
                Some(label) => error.labels = vec![label],
                None => error = error.note(doing),
            }
        }
    }
    error
}

pub(super) fn no_entry_point(name: &str) -> Diagnostic {
    Diagnostic::error(format!("the entry point `{name}` is not defined")).help("name it with `-E`")
}

/// Moves a message of lowering from the IR, which the user never sees, to the HLSL.
pub fn from_lowering(mut diagnostic: Diagnostic) -> Diagnostic {
    const PLACE: &str = "in the shader at ";
    let position = diagnostic.notes.iter().find_map(|it| Position::parse(it.strip_prefix(PLACE)?));
    diagnostic.labels = position.and_then(|it| it.label()).into_iter().collect();
    diagnostic.notes.retain(|note| !note.starts_with(PLACE) && !note.starts_with("in function `"));
    diagnostic
}

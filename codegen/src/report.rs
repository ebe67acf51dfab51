//! Diagnostics as text in the style of rustc, or as one line of JSON each.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use dxtab_table::{Diagnostic, Label};
use serde_json::json;

/// Wide enough for a rule on one line. Fixed, so that a message is the same bytes everywhere.
const WIDTH: usize = 140;
/// Stands before an excerpt that does not start where its line does.
const CUT: &str = "...";

/// Renders a diagnostic with its source lines, ending in a newline. Colours are ANSI escapes.
pub fn render(diagnostic: &Diagnostic, colour: bool) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group =
        level.primary_title(printable(&diagnostic.message)).elements([] as [Element; 0]);
    let lines = lines_of(&diagnostic.labels);
    for (at, labels) in lines.iter().enumerate() {
        group = group.elements(quote(labels, at == 0));
    }
    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(printable(note)));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(printable(help)));
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let text = renderer.term_width(WIDTH).render(&[group.elements(notes.chain(help))]);
    lines.iter().fold(text, |text, labels| with_true_column(text, labels[0])) + "\n"
}

/// Renders diagnostics with a blank line between them.
pub fn render_all(diagnostics: &[Diagnostic], colour: bool) -> String {
    diagnostics.iter().map(|one| render(one, colour)).collect::<Vec<_>>().join("\n")
}

/// Renders a diagnostic as one line of JSON, ending in a newline.
pub fn json(diagnostic: &Diagnostic) -> String {
    let place = |label: &Label| {
        let length = label.excerpt.get(label.highlight.clone()).map_or(0, |at| at.chars().count());
        json!({
            "file": label.file,
            "line": label.line,
            "column": label.column,
            "end_column": label.column as usize + length,
            "message": label.message,
        })
    };
    let message = json!({
        "severity": diagnostic.severity.to_string(),
        "message": diagnostic.message,
        "labels": diagnostic.labels.iter().map(place).collect::<Vec<_>>(),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "rendered": render(diagnostic, false),
    });
    format!("{message}\n")
}

/// Whether a character changes the direction of the text after it.
pub(crate) fn changes_direction(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Replaces what a terminal would obey instead of show, one character for one.
pub fn printable(text: &str) -> Cow<'_, str> {
    let stand_in = |c: char| match c {
        '\n' | '\t' => None,
        '\0'..='\x1F' => char::from_u32(0x2400 + c as u32),
        _ => (c.is_control() || changes_direction(c)).then_some('\u{FFFD}'),
    };
    if text.chars().any(|c| stand_in(c).is_some()) {
        text.chars().map(|c| stand_in(c).unwrap_or(c)).collect()
    } else {
        text.into()
    }
}

/// Groups the labels that quote the same text, in order of first mention.
fn lines_of(labels: &[Label]) -> Vec<Vec<&Label>> {
    let mut lines: Vec<Vec<&Label>> = Vec::new();
    for label in labels {
        let same = |first: &Label| {
            (&first.file, first.line, &first.excerpt) == (&label.file, label.line, &label.excerpt)
                && !label.excerpt.is_empty()
        };
        match lines.iter_mut().find(|line| same(line[0])) {
            Some(line) => line.push(label),
            None => lines.push(vec![label]),
        }
    }
    lines
}

fn quote<'a>(labels: &[&'a Label], is_primary: bool) -> Vec<Element<'a>> {
    let first = labels[0];
    let path = printable(&first.file);
    if first.excerpt.is_empty() {
        let origin = Origin::path(path).line(first.line as usize);
        let mut elements = vec![origin.char_column(first.column as usize).into()];
        if !first.message.is_empty() {
            elements.push(Level::NOTE.message(printable(&first.message)).into());
        }
        return elements;
    }
    let lead = if is_cut(first) { CUT } else { "" };
    let offset = |at: usize| lead.len() + printable(before(first, at)).len();
    let marks = labels.iter().enumerate().map(|(at, label)| {
        let kind =
            if is_primary && at == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let message = if label.message.is_empty() { None } else { Some(printable(&label.message)) };
        kind.span(offset(label.highlight.start)..offset(label.highlight.end)).label(message)
    });
    let snippet = Snippet::source([lead, &printable(&first.excerpt)].concat());
    vec![snippet.path(path).line_start(first.line as usize).annotations(marks).into()]
}

fn before(label: &Label, offset: usize) -> &str {
    &label.excerpt[..label.excerpt.floor_char_boundary(offset)]
}

fn column_in_excerpt(label: &Label) -> usize {
    before(label, label.highlight.start).chars().count() + 1
}

fn is_cut(label: &Label) -> bool {
    !label.excerpt.is_empty() && column_in_excerpt(label) < label.column as usize
}

/// annotate-snippets counts columns in the text that it is given, and cannot be told otherwise.
fn with_true_column(text: String, label: &Label) -> String {
    if !is_cut(label) {
        return text;
    }
    let place = |column: usize| format!("{}:{}:{column}\n", printable(&label.file), label.line);
    text.replacen(&place(CUT.len() + column_in_excerpt(label)), &place(label.column as usize), 1)
}

#[cfg(test)]
mod tests {
    use dxtab_table::source::Source;

    use super::*;

    fn pointing_at(text: &str, word: &str) -> Diagnostic {
        let at = text.find(word).unwrap();
        Diagnostic::error("bad")
            .label(Source::new("a.toml", text).label(at..at + word.len(), "here"))
    }

    #[test]
    fn shows_both_places_then_notes_and_help() {
        let source = Source::new("a.toml", "one = 7\n\ntwo = 7\n");
        let clash = Diagnostic::error("7 is taken")
            .label(source.label(15..16, "again"))
            .label(source.label(6..7, "first"))
            .note("a fact")
            .help("a way out");
        let expected = "\
error: 7 is taken
 --> a.toml:3:7
  |
3 | two = 7
  |       ^ again
  |
 ::: a.toml:1:7
  |
1 | one = 7
  |       - first
  |
  = note: a fact
  = help: a way out
";
        assert_eq!(render(&clash, false), expected);
    }

    #[test]
    fn the_column_counts_characters_of_the_whole_line() {
        for lead in ["", "\t", "é日本\u{1b}\u{85}", &"x".repeat(5000), &"日\u{1}".repeat(700)] {
            let diagnostic = pointing_at(&format!("\n{lead}word{}", "y".repeat(900)), "word");
            let place = format!("a.toml:2:{}\n", lead.chars().count() + 1);
            for colour in [false, true] {
                let text = render(&diagnostic, colour);
                assert!(
                    text.contains(&place) && text.contains("^^^^") && text.len() < 1200,
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn escapes_from_the_input_never_reach_the_terminal() {
        let diagnostic = pointing_at("\u{1b}[2J word", "word").note("\u{1b}[2J").help("\u{9b}2J");
        assert!(!render(&diagnostic, false).contains(['\u{1b}', '\u{9b}']));
    }

    #[test]
    fn the_end_of_a_file_is_a_place() {
        for (text, place) in [("ab", "a:1:3"), ("ab\n", "a:2:1"), ("", "a:1:1")] {
            let end = Source::new("a", text).label(text.len()..text.len() + 1, "it ends here");
            let shown = render(&Diagnostic::error("cut short").label(end), false);
            assert!(shown.contains(place) && shown.contains("it ends here"), "{shown}");
        }
    }

    #[test]
    fn json_is_one_line_with_the_place() {
        let line = json(&pointing_at("é \"wörd\"", "wörd"));
        assert_eq!(line.lines().count(), 1);
        let label = &serde_json::from_str::<serde_json::Value>(&line).unwrap()["labels"][0];
        assert_eq!((label["column"].as_u64(), label["end_column"].as_u64()), (Some(4), Some(8)));
    }
}

//! Prints a diff as text for a terminal, or as JSON.

use anstyle::{AnsiColor, Style};
use dxtab_codegen::catalog::words;
use dxtab_codegen::report::printable;
use serde_json::json;

use super::subject::{Change, Subject};
use super::{Diff, Scope};

const HEADING: Style = Style::new().bold();
const BREAKING: Style = AnsiColor::Red.on_default().bold();
/// The version of the JSON's layout. Fields may be added without changing it.
const FORMAT: u32 = 1;
/// Lists of names are broken at about this many characters.
const WIDTH: usize = 96;

impl Diff {
    /// The differences in words, with ANSI colours. Plain additions are listed last, by name only.
    pub fn to_text(&self) -> String {
        let mut lines = Vec::new();
        let mut additions = Vec::new();
        for subject in &self.subjects {
            if subject.changes.iter().all(is_plain_addition) {
                additions.push((subject.kind, title(subject)));
            } else {
                lines.push(format!("{HEADING}{} {}{HEADING:#}", subject.kind, title(subject)));
                lines.extend(subject.changes.iter().map(describe));
            }
        }
        for (kind, titles) in words::grouped(additions) {
            let noun = if kind == "reserved" { "reserved slot" } else { kind };
            lines.push(format!("{HEADING}{} added{HEADING:#}", counted(titles.len(), noun)));
            lines.extend(wrap(&titles));
        }
        lines.extend(self.entries_to_paste());
        if !lines.is_empty() {
            lines.push(String::new());
        }
        if let Some(source) = imported_source(self.scope) {
            lines.push(format!(
                "One table was imported from {source}, so only what that can say was compared."
            ));
        }
        lines.push(self.summary());
        lines.join("\n") + "\n"
    }

    fn entries_to_paste(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for entry in self.subjects.iter().filter_map(|subject| subject.entry.as_ref()) {
            if lines.is_empty() {
                lines.push(format!("\n{HEADING}# Entries to paste{HEADING:#}"));
            }
            lines.push(String::new());
            lines.extend(entry.lines().map(|line| printable(line).to_string()));
        }
        lines
    }

    fn summary(&self) -> String {
        let declared = self.changes().filter(|change| change.reason.is_some()).count();
        let count = self.changes().count() - declared;
        let differences = counted(count, "difference");
        let mut summary = match (count, self.breaking_count()) {
            (0, _) => "no differences".into(),
            (_, 0) => format!("{differences}, all compatible"),
            (_, breaking) => format!("{differences}, {BREAKING}{breaking} breaking{BREAKING:#}"),
        };
        if declared > 0 {
            summary += &format!(", besides {declared} that the table declares");
        }
        summary
    }

    /// The differences as one JSON object.
    pub fn to_json(&self) -> String {
        let mut changes = Vec::new();
        for subject in &self.subjects {
            for change in &subject.changes {
                let mut object = json!({
                    "kind": subject.kind,
                    "name": subject.name,
                    "opcode": subject.opcode,
                    "field": change.field,
                    "breaking": change.is_breaking(),
                    "message": change.message,
                });
                if let Some(reason) = &change.reason {
                    object["reason"] = json!(reason);
                }
                if let Some(entry) = &subject.entry {
                    object["entry"] = json!(entry);
                }
                changes.push(object);
            }
        }
        let is_breaking = self.breaking_count() > 0;
        let object = json!({ "format": FORMAT, "breaking": is_breaking, "changes": changes });
        format!("{object}\n")
    }
}

fn imported_source(scope: Scope) -> Option<&'static str> {
    match scope {
        Scope::Everything => None,
        Scope::WhatLlvmSays => Some("DXIL.td"),
        Scope::WhatDxcSays { .. } => Some("hctdb.py"),
    }
}

fn is_plain_addition(change: &Change) -> bool {
    change.message == "added" && change.reason.is_none()
}

fn describe(change: &Change) -> String {
    let message = printable(&change.message);
    match &change.reason {
        Some(reason) => format!("  declared: {message}\n    {}", printable(reason)),
        None if change.is_breaking() => format!("  {BREAKING}breaking:{BREAKING:#} {message}"),
        None => format!("  {message}"),
    }
}

fn title(subject: &Subject) -> String {
    let name = printable(&subject.name);
    match subject.opcode {
        Some(opcode) => format!("{name} ({})", words::opcode(opcode)),
        None => name.into_owned(),
    }
}

fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// Fills indented lines with the items, with commas between them.
fn wrap(items: &[String]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        if let Some(line) = lines.last_mut() {
            line.push(',');
            if line.len() + item.len() < WIDTH {
                *line += &format!(" {item}");
                continue;
            }
        }
        lines.push(format!("  {item}"));
    }
    lines
}

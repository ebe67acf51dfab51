//! A diff as text for a terminal, or as JSON.

use anstyle::{AnsiColor, Style};
use dxtab_codegen::catalog::words;
use dxtab_codegen::report::printable;
use serde_json::json;

use super::{ADDED, Change, Diff, Scope, Subject};

const HEADING: Style = Style::new().bold();
const BREAKING: Style = AnsiColor::Red.on_default().bold();
/// The version of the JSON's layout. Fields may be added without changing it.
const FORMAT: u32 = 1;
/// Lists of names are broken at about this many characters.
const WIDTH: usize = 96;

impl Diff {
    /// The differences in words, with ANSI colours. Plain additions are listed last, in short.
    pub fn to_text(&self) -> String {
        let is_plain_addition = |subject: &&Subject| {
            subject.changes.iter().all(|change| change.message == ADDED && change.reason.is_none())
        };
        let (added, changed): (Vec<_>, Vec<_>) = self.subjects.iter().partition(is_plain_addition);
        let mut lines = Vec::new();
        for subject in changed {
            lines.push(format!("{HEADING}{} {}{HEADING:#}", subject.kind, subject.title()));
            lines.extend(subject.changes.iter().flat_map(Change::lines));
        }
        for (kind, subjects) in
            words::grouped(added.into_iter().map(|subject| (subject.kind, subject)))
        {
            let noun = if kind == "reserved" { "reserved slot" } else { kind };
            lines.push(format!("{HEADING}{} added{HEADING:#}", counted(subjects.len(), noun)));
            lines.extend(filled(subjects.into_iter().map(Subject::title)));
        }
        lines.extend(self.entries());
        if !lines.is_empty() {
            lines.push(String::new());
        }
        let source = match self.scope {
            Scope::Everything => None,
            Scope::WhatLlvmSays => Some("DXIL.td"),
            Scope::WhatDxcSays { .. } => Some("hctdb.py"),
        };
        lines.extend(source.map(|source| {
            format!("One table was imported from {source}, so only what that can say was compared.")
        }));
        lines.push(self.summary());
        lines.join("\n") + "\n"
    }

    /// The lines of the entries to paste, under a heading.
    fn entries(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for entry in self.subjects.iter().filter_map(|subject| subject.entry.as_ref()) {
            if lines.is_empty() {
                lines.extend([String::new(), format!("{HEADING}# Entries to paste{HEADING:#}")]);
            }
            lines.push(String::new());
            lines.extend(entry.lines().map(|line| printable(line).to_string()));
        }
        lines
    }

    fn summary(&self) -> String {
        let declared = self.changes().filter(|(_, change)| change.reason.is_some()).count();
        let count = self.changes().count() - declared;
        let mut summary = match (count, self.breaks()) {
            (0, _) => "no differences".into(),
            (count, 0) => format!("{}, all compatible", counted(count, "difference")),
            (count, breaks) => {
                format!("{}, {BREAKING}{breaks} breaking{BREAKING:#}", counted(count, "difference"))
            }
        };
        if declared > 0 {
            summary += &format!(", besides {declared} that the table declares");
        }
        summary
    }

    /// The differences as one JSON object.
    pub fn to_json(&self) -> String {
        let changes = self.changes().map(|(subject, change)| {
            let mut object = json!({
                "kind": subject.kind,
                "name": subject.name,
                "opcode": subject.opcode,
                "field": change.field,
                "breaking": change.breaking,
                "message": change.message,
            });
            if let Some(reason) = &change.reason {
                object["reason"] = json!(reason);
            }
            if let Some(entry) = &subject.entry {
                object["entry"] = json!(entry);
            }
            object
        });
        let changes: Vec<_> = changes.collect();
        format!(
            "{}\n",
            json!({ "format": FORMAT, "breaking": self.breaks() > 0, "changes": changes })
        )
    }
}

impl Change {
    fn lines(&self) -> Vec<String> {
        let message = printable(&self.message);
        match &self.reason {
            Some(reason) => {
                vec![format!("  declared: {message}"), format!("    {}", printable(reason))]
            }
            None if self.breaking => vec![format!("  {BREAKING}breaking:{BREAKING:#} {message}")],
            None => vec![format!("  {message}")],
        }
    }
}

impl Subject {
    fn title(&self) -> String {
        let opcode = self.opcode.map(|opcode| format!(" ({})", words::opcode(opcode)));
        format!("{}{}", printable(&self.name), opcode.unwrap_or_default())
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Indented lines of items with commas between them.
fn filled(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        lines.last_mut().into_iter().for_each(|line| line.push(','));
        match lines.last_mut().filter(|line| line.len() + item.len() < WIDTH) {
            Some(line) => *line += &format!(" {item}"),
            None => lines.push(format!("  {item}")),
        }
    }
    lines
}

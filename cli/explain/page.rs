//! Lays an entry out as text for a terminal: a title, then a column of labels beside their facts.

use anstyle::{AnsiColor, Style};
use dxtab_codegen::catalog::{Entry, Item, Line, Span, words};
use dxtab_codegen::report::printable;
use dxtab_table::Table;

use super::example::Example;

const HEADING: Style = Style::new().bold();
const NAME: Style = AnsiColor::Cyan.on_default();
const LABEL_WIDTH: usize = 14;
/// Longer lines of words are broken.
const TEXT_WIDTH: usize = 84;

pub(super) struct Page<'t> {
    table: &'t Table,
    text: String,
}

impl<'t> Page<'t> {
    pub fn new(table: &'t Table) -> Self {
        Self { table, text: String::new() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn entry(&mut self, item: Item<'_>, entry: &Entry<'_>) {
        let mut kind = item.kind().to_owned();
        if let Some(opcode) = item.opcode(self.table) {
            kind += &format!(", opcode {}", words::opcode(opcode));
        }
        self.titled_entry(&item.name(self.table), &kind, entry);
    }

    pub fn titled_entry(&mut self, name: &str, kind: &str, entry: &Entry<'_>) {
        self.line(&format!("{HEADING}{}{HEADING:#} ({kind})", printable(name)));
        if !entry.doc.is_empty() {
            self.line(&printable(entry.doc.trim()));
        }
        self.line("");
        self.fact("Signature", &signatures(entry));
        self.fact("Overloads", &overloads(entry));
        for fact in &entry.facts {
            let lines: Vec<_> = fact.lines.iter().map(|line| self.wrap(line)).collect();
            self.fact(fact.label, &lines);
        }
    }

    pub fn example(&mut self, example: &Example) {
        self.line("");
        let model = example.version.shader_model();
        self.code(&format!("Example, at shader model {model}"), &example.before);
        if example.after != example.before {
            self.code("lowers to", &example.after);
        }
    }

    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    /// Only the first line has the label.
    fn fact(&mut self, mut label: &str, texts: &[String]) {
        for line in texts.iter().flat_map(|text| text.lines()) {
            self.line(&format!("  {HEADING}{label:LABEL_WIDTH$}{HEADING:#} {line}"));
            label = "";
        }
    }

    fn code(&mut self, heading: &str, lines: &[String]) {
        self.line(&format!("  {HEADING}{heading}{HEADING:#}"));
        for line in lines {
            self.line(&format!("  {}", printable(line)));
        }
    }

    /// Breaks a long line after a comma, but not inside code.
    fn wrap(&self, line: &Line<'_>) -> String {
        let mut text = String::new();
        let mut width = 0;
        for span in line {
            let (style, words) = match span {
                Span::Text(words) => (Style::new(), words),
                Span::Link(item) => (NAME, &item.name(self.table)),
                Span::Code(code) => {
                    text += &printable(code);
                    width += code.len();
                    continue;
                }
            };
            for piece in printable(words).split_inclusive(", ") {
                if width + piece.len() > TEXT_WIDTH && text.ends_with(", ") {
                    text.pop();
                    text.push('\n');
                    width = 0;
                }
                text += &format!("{style}{piece}{style:#}");
                width += piece.len();
            }
        }
        text
    }
}

fn signatures(entry: &Entry<'_>) -> Vec<String> {
    let forms = entry.signatures.iter().enumerate();
    forms.map(|(form, signature)| form_number(entry, form) + &printable(signature.trim())).collect()
}

/// The types of each variable, with their shader models in a column beside them.
fn overloads(entry: &Entry<'_>) -> Vec<String> {
    let rows = &entry.overloads;
    let types: Vec<_> =
        rows.iter().map(|row| format!("{} = {}", row.variable, row.types)).collect();
    let width = types.iter().map(String::len).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (row, types) in rows.iter().zip(types) {
        let number = form_number(entry, row.form);
        lines.push(format!("{number}{types:width$}   {}", words::models(&row.versions)));
    }
    lines
}

/// Empty if the entry has only one form.
fn form_number(entry: &Entry<'_>, form: usize) -> String {
    if entry.signatures.len() > 1 { format!("({}) ", form + 1) } else { String::new() }
}

//! Lays an entry out as text for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use dxtab_codegen::catalog::{Entry, Item, Line, Span, words};
use dxtab_codegen::report::printable;
use dxtab_table::Table;

use super::example;

const HEADING: Style = Style::new().bold();
const NAME: Style = AnsiColor::Cyan.on_default();
const LABEL_WIDTH: usize = 14;
/// Longer lines of words are broken.
const TEXT_WIDTH: usize = 84;

pub(super) struct Page<'t> {
    table: &'t Table,
    pub text: String,
}

impl<'t> Page<'t> {
    pub fn new(table: &'t Table) -> Self {
        Self { table, text: String::new() }
    }

    pub fn line(&mut self, line: std::fmt::Arguments<'_>) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    pub fn entry(&mut self, item: Item<'_>, entry: &Entry<'_>) {
        let mut kind = item.kind().to_owned();
        if let Some(opcode) = item.opcode(self.table) {
            kind += &format!(", opcode {}", words::opcode(opcode));
        }
        self.titled_entry(&item.name(self.table), &kind, entry);
    }

    pub fn titled_entry(&mut self, name: &str, kind: &str, entry: &Entry<'_>) {
        self.line(format_args!("{HEADING}{}{HEADING:#} ({kind})", printable(name)));
        if !entry.doc.is_empty() {
            self.line(format_args!("{}", printable(entry.doc.trim())));
        }
        self.text.push('\n');
        let number = |form: usize| {
            if entry.signatures.len() > 1 { format!("({}) ", form + 1) } else { String::new() }
        };
        let signatures = entry.signatures.iter().enumerate();
        self.fact("Signature", signatures.map(|(form, sig)| number(form) + &printable(sig.trim())));
        let width = entry.overloads.iter().map(|row| row.variable.len() + row.types.len()).max();
        let overloads = entry.overloads.iter().map(|row| {
            let types = format!("{} = {}", row.variable, row.types);
            let width = width.unwrap_or_default() + " = ".len();
            format!("{}{types:width$}   {}", number(row.form), words::models(&row.versions))
        });
        self.fact("Overloads", overloads);
        for fact in &entry.facts {
            let lines: Vec<_> = fact.lines.iter().map(|line| self.spans(line)).collect();
            self.fact(fact.label, lines);
        }
    }

    pub fn fact(&mut self, mut label: &str, lines: impl IntoIterator<Item = String>) {
        for text in lines {
            for line in text.lines() {
                self.line(format_args!("  {HEADING}{label:LABEL_WIDTH$}{HEADING:#} {line}"));
                label = "";
            }
        }
    }

    /// Breaks a long line after a comma.
    fn spans(&self, line: &Line<'_>) -> String {
        let (mut text, mut width) = (String::new(), 0);
        for span in line {
            let (style, words) = match span {
                Span::Text(words) => (Style::new(), words),
                Span::Code(code) => {
                    text += &printable(code);
                    width += code.len();
                    continue;
                }
                Span::Link(item) => (NAME, &item.name(self.table)),
            };
            for piece in printable(words).split_inclusive(", ") {
                if width + piece.len() > TEXT_WIDTH && text.ends_with(", ") {
                    text.replace_range(text.len() - 1.., "\n");
                    width = 0;
                }
                text += &format!("{style}{piece}{style:#}");
                width += piece.len();
            }
        }
        text
    }

    pub fn example(&mut self, example: &example::Example) {
        self.text.push('\n');
        let model = example.version.shader_model();
        self.code(&format!("Example, at shader model {model}"), &example.before);
        if example.after != example.before {
            self.code("lowers to", &example.after);
        }
    }

    fn code(&mut self, heading: &str, lines: &[String]) {
        self.line(format_args!("  {HEADING}{heading}{HEADING:#}"));
        lines.iter().for_each(|line| self.line(format_args!("  {}", printable(line))));
    }
}

//! Writes a TOML file laid out as a person would: one entry a paragraph, and long lists wrapped.
//!
//! `toml_edit` spells the keys and the values. This module only puts them on lines, and counts the
//! lines, so that an error in the finished table can be traced to what wrote it.

use std::fmt::Display;

use toml_edit::{Array, InlineTable, Key, Value};

const WIDTH: usize = 100;

#[derive(Default)]
pub(super) struct Document {
    text: String,
    line_count: u32,
}

impl Document {
    pub fn into_text(self) -> String {
        self.text
    }

    /// The number, from 1, of the line that will be written next.
    pub fn next_line(&self) -> u32 {
        self.line_count + 1
    }

    pub fn append(&mut self, other: &Self) {
        self.text += &other.text;
        self.line_count += other.line_count;
    }

    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
        self.line_count += 1 + line.matches('\n').count() as u32;
    }

    pub fn comment(&mut self, text: &str) {
        self.line(&format!("# {}", text.replace(char::is_control, " ")));
    }

    /// Starts `[a.b]`.
    pub fn section(&mut self, path: &[&str]) {
        self.line(&format!("\n[{}]", dotted(path)));
    }

    pub fn commented_section(&mut self, path: &[&str], comment: &str) {
        self.line("");
        self.comment(comment);
        self.line(&format!("[{}]", dotted(path)));
    }

    /// Starts `[[a.b]]`.
    pub fn repeated_section(&mut self, path: &[&str]) {
        self.line(&format!("\n[[{}]]", dotted(path)));
    }

    /// Writes a key and a value that are both TOML already. [`dotted`] makes such a key.
    pub fn set(&mut self, key: &str, value: impl Display) {
        self.line(&format!("{key} = {value}"));
    }

    pub fn string(&mut self, key: &str, text: impl ToString) {
        self.set(key, Value::from(text.to_string()));
    }

    /// Leaves out an empty string.
    pub fn string_if_any(&mut self, key: &str, text: &str) {
        if !text.is_empty() {
            self.string(key, text);
        }
    }

    /// Leaves out `false`.
    pub fn flag(&mut self, key: &str, is_set: bool) {
        if is_set {
            self.set(key, true);
        }
    }

    pub fn strings(&mut self, key: &str, items: impl IntoIterator<Item: ToString>) {
        self.list(key, string_array(items));
    }

    /// Leaves out an empty list.
    pub fn strings_if_any(&mut self, key: &str, items: impl IntoIterator<Item: ToString>) {
        let array = string_array(items);
        if !array.is_empty() {
            self.list(key, array);
        }
    }

    pub fn list(&mut self, key: &str, array: Array) {
        let one_line = format!("{key} = {array}");
        if one_line.len() <= WIDTH {
            self.line(&one_line);
            return;
        }
        self.set(key, "[");
        let mut line = String::new();
        for value in array {
            let item = format!(" {},", value.decorated("", ""));
            if !line.is_empty() && line.len() + item.len() >= WIDTH {
                self.line(&format!(" {line}"));
                line.clear();
            }
            line += &item;
        }
        self.line(&format!(" {line}"));
        self.line("]");
    }
}

/// The key `a.b`, with quotes around the parts that need them.
pub(super) fn dotted(parts: &[&str]) -> String {
    let keys: Vec<_> = parts.iter().map(|&part| Key::new(part).to_string()).collect();
    keys.join(".")
}

pub(super) fn string_array(items: impl IntoIterator<Item: ToString>) -> Array {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// `{ a = 1, b = 2 }`
pub(super) fn number_table(entries: &[(String, i64)]) -> InlineTable {
    entries.iter().map(|(name, number)| (name, *number)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_read_back_as_it_was_written() {
        for text in ["a.b", "\"'\\", "\"\"\"'''", "one\r\ntwo\n", "\0\u{1b}\u{7f}\u{85}é"] {
            let mut document = Document::default();
            document.commented_section(&[text], text);
            document.string(&dotted(&[text]), text);
            document.strings("list", [text; 40]);
            let next_line = document.next_line() as usize;
            let written = document.into_text();
            assert_eq!(next_line, written.lines().count() + 1);
            let read: toml::Table = written.parse().unwrap();
            assert_eq!(read[text][text].as_str(), Some(text));
            assert_eq!(read[text]["list"], vec![text; 40].into());
        }
    }
}

//! Writes TOML 1.0 laid out as a person would: one entry a paragraph, long lists wrapped.

use std::fmt::Display;

const WIDTH: usize = 100;
const INDENT: &str = "  ";

#[derive(Default)]
pub(super) struct Document {
    pub text: String,
    /// The number of the last line written.
    pub lines: u32,
}

impl Document {
    pub(super) fn line(&mut self, line: impl Display) {
        let line = format!("{line}\n");
        self.lines += line.matches('\n').count() as u32;
        self.text += &line;
    }

    pub(super) fn comment(&mut self, text: &str) {
        self.line(format_args!("# {}", text.replace(char::is_control, " ")));
    }

    /// Starts `[a.b]`, under a comment if there is one.
    pub(super) fn section(&mut self, path: &[&str], comment: Option<&str>) {
        self.line("");
        comment.into_iter().for_each(|comment| self.comment(comment));
        let path: Vec<_> = path.iter().map(|part| key(part)).collect();
        self.line(format_args!("[{}]", path.join(".")));
    }

    /// Both are already TOML.
    pub(super) fn set(&mut self, key: &str, value: impl Display) {
        self.line(format_args!("{key} = {value}"));
    }

    pub(super) fn string(&mut self, key: &str, text: &str) {
        self.set(key, string(text));
    }

    /// Leaves out an empty string.
    pub(super) fn string_if_any(&mut self, key: &str, text: &str) {
        if !text.is_empty() {
            self.string(key, text);
        }
    }

    /// Leaves out `false`.
    pub(super) fn flag(&mut self, key: &str, set: bool) {
        if set {
            self.set(key, true);
        }
    }

    /// Text that may have several lines. Leaves out an empty one.
    pub(super) fn prose(&mut self, key: &str, text: &str) {
        let text = text.trim();
        if text.contains('\n') {
            let lines: Vec<_> = text.lines().map(escaped).collect();
            self.set(key, format_args!("\"\"\"\n{}\"\"\"", lines.join("\n")));
        } else {
            self.string_if_any(key, text);
        }
    }

    pub(super) fn strings(&mut self, key: &str, items: impl IntoIterator<Item: AsRef<str>>) {
        self.values(key, items.into_iter().map(|item| string(item.as_ref())).collect());
    }

    /// A list of items that are already TOML.
    pub(super) fn values(&mut self, key: &str, items: Vec<String>) {
        let flat = format!("{key} = [{}]", items.join(", "));
        if flat.len() <= WIDTH {
            return self.line(flat);
        }
        self.set(key, "[");
        let mut line = String::new();
        for item in items {
            if !line.is_empty() && line.len() + item.len() + " ,".len() > WIDTH {
                self.line(std::mem::take(&mut line));
            }
            line = [&*line, if line.is_empty() { INDENT } else { " " }, &item, ","].concat();
        }
        self.line(line);
        self.line("]");
    }

    /// Leaves out an empty list.
    pub(super) fn strings_if_any(&mut self, key: &str, items: &[impl AsRef<str>]) {
        if !items.is_empty() {
            self.strings(key, items);
        }
    }
}

pub(super) fn key(name: &str) -> String {
    let bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if bare && !name.is_empty() { name.into() } else { string(name) }
}

pub(super) fn string(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// `{ a = 1, b = 2 }`, from names and values that are already TOML.
pub(super) fn inline_table<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let entry = |(name, value)| format!("{} = {value}", key(name));
    let entries: Vec<_> = entries.into_iter().map(entry).collect();
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

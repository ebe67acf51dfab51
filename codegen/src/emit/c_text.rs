//! What the C and HLSL headers share: spelling text and constants in C, and running templates.

use std::fmt::Write;
use std::hash::Hasher;

use dxtab_table::model::Enum;
use fnv::FnvHasher;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tera::{Context, Tera};

use crate::report::changes_direction;

/// A template's name and its text.
pub(super) type Template = (&'static str, &'static str);

macro_rules! template {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $name)))
    };
}
pub(super) use template;

/// Renders the first of `templates`, which may include the others.
pub(super) fn render(templates: &[Template], context: &impl Serialize) -> String {
    let mut tera = Tera::new();
    tera.add_raw_templates(templates.iter().copied()).expect("the built-in templates parse");
    let context = Context::from_serialize(context).expect("the context is plain data");
    tera.render(templates[0].0, &context).expect("the context has what the templates use")
}

/// Fills in the number by which the include guard tells a second copy of a header from a header for
/// other tables.
///
/// For the built-in tables, the number depends only on the release. Otherwise every change to the
/// tables would rewrite that line of the committed headers, and any two changes would conflict.
pub(super) fn fingerprinted(text: &str, is_built_in: bool) -> String {
    let source = if is_built_in { env!("CARGO_PKG_VERSION") } else { text };
    // Unlike the hashers of std, FNV gives the same number on every host and with every compiler.
    let mut hasher = FnvHasher::default();
    hasher.write(source.as_bytes());
    let fingerprint = hasher.finish() as u32;
    text.replacen("@FINGERPRINT@", &format!("{fingerprint:#010X}"), 2)
}

/// C99 promises string literals only up to 4095 bytes.
const LONGEST_STRING: usize = 4000;

/// A string literal. A `?` is escaped because two of them can start a trigraph.
pub(super) fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text[..text.floor_char_boundary(LONGEST_STRING)].bytes() {
        match byte {
            b'"' | b'\\' | b'?' => literal.extend(['\\', byte.into()]),
            b' '..=b'~' => literal.push(byte.into()),
            _ => write!(literal, "\\{byte:03o}").expect("a String accepts all writes"),
        }
    }
    literal + "\""
}

/// One line that can stand inside `/* */`.
pub(super) fn comment(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for next in text.trim().chars() {
        // A space keeps two characters from ending the comment, or starting one or a trigraph.
        let pair = (line.chars().next_back(), next);
        if matches!(pair, (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')) {
            line.push(' ');
        }
        // Compilers warn of characters that change the direction of text.
        let is_hidden = next.is_control() || changes_direction(next);
        line.push(if is_hidden { ' ' } else { next });
    }
    line
}

/// Hands out identifiers that differ from each other and from those in the templates.
pub(super) struct Names(FxHashSet<String>);

impl Names {
    pub(super) fn new(templates: &[Template]) -> Self {
        let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let words = templates.iter().flat_map(|(_, text)| text.split(is_gap));
        let own = words.filter(|word| word.starts_with("dxtab_") || word.starts_with("DXTAB_"));
        Self(own.map(String::from).collect())
    }

    /// Keeps a fixed name, which the templates may use too, from being handed out.
    pub(super) fn claim(&mut self, name: String) -> String {
        self.0.insert(name.clone());
        name
    }

    /// `name`, with as many underscores after it as make it new.
    pub(super) fn fresh(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// Named numbers: an enum, and macros for those that an `int` cannot hold.
#[derive(Serialize)]
pub(super) struct Constants {
    tag: String,
    doc: String,
    /// Those that an `int` holds.
    small: Vec<Constant>,
    large: Vec<Constant>,
}

#[derive(Serialize)]
struct Constant {
    id: String,
    /// Empty for one more than the constant before.
    value: String,
    doc: String,
}

impl Constants {
    pub(super) fn new(tag: String, doc: &str) -> Self {
        Self { tag, doc: comment(doc), small: Vec::new(), large: Vec::new() }
    }

    /// The values of an operand's enum, each named `<prefix><Enum>_<Value>`.
    pub(super) fn of_enum(enumeration: &Enum, prefix: &str, names: &mut Names) -> Self {
        let Enum { name, doc, values, .. } = enumeration;
        let tag = names.fresh(format!("{}{name}", prefix.to_lowercase()));
        let mut group = Self::new(tag, if doc.is_empty() { name } else { doc });
        for value in values.iter() {
            let id = names.fresh(format!("{prefix}{name}_{}", value.name));
            group.push(id, value.value, "");
        }
        group
    }

    /// Adds a constant whose value is its position in the group. That is left to C, so that a new
    /// constant changes no other line.
    pub(super) fn push_next(&mut self, id: String, doc: &str) {
        self.small.push(Constant { id, value: String::new(), doc: comment(doc) });
    }

    pub(super) fn push(&mut self, id: String, value: u64, doc: &str) {
        let list = if i32::try_from(value).is_ok() { &mut self.small } else { &mut self.large };
        list.push(Constant { id, value: number(value), doc: comment(doc) });
    }
}

/// An integer literal that keeps its value in any C.
pub(super) fn number(value: u64) -> String {
    if i32::try_from(value).is_ok() { value.to_string() } else { format!("{value:#X}u") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(string("a\"b\\??/\né1"), r#""a\"b\\\?\?/\012\303\2511""#);
        assert_eq!(comment("a */ b /*/ c??/\nd"), "a * / b / * / c? ?/ d");
    }

    #[test]
    fn a_taken_name_gets_an_underscore() {
        let mut names = Names::new(&[("t", "#define DXTAB_A(x)")]);
        assert_eq!(names.fresh("DXTAB_A".into()), "DXTAB_A_");
        assert_eq!(names.fresh("DXTAB_A".into()), "DXTAB_A__");
    }
}

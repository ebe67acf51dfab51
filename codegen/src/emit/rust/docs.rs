//! The documentation of generated items.

use dxtab_table::Table;
use dxtab_table::model::{Builtin, Op};
use proc_macro2::TokenStream;
use quote::quote;

use crate::report::changes_direction;

pub(super) fn op_docs(table: &Table, op: &Op) -> Vec<String> {
    let mut facts = format!("`{}`", op.sig);
    for var in op.vars.iter() {
        facts += &format!(", with `{}` in `{}`", var.name, var.ever());
    }
    facts.push('.');
    if table.is_dxil() {
        facts += &format!(" From shader model {}.", op.versions.since.shader_model());
    }
    vec![op.doc.to_string(), facts]
}

pub(super) fn builtin_docs(builtin: &Builtin) -> Vec<String> {
    let name = &builtin.name;
    let mut docs = vec![builtin.doc.to_string()];
    if builtin.forms.is_empty() {
        docs.push(format!("`{name}`"));
    }
    for form in builtin.forms.iter() {
        docs.push(format!("`{name}{}`", form.describe()));
    }
    docs
}

/// Doc attributes with a paragraph for each text that is not blank.
pub(super) fn paragraphs(texts: &[String]) -> TokenStream {
    let mut attributes = TokenStream::new();
    for text in texts.iter().filter(|text| !text.trim().is_empty()) {
        if !attributes.is_empty() {
            attributes.extend(quote!(#[doc = ""]));
        }
        attributes.extend(doc(text));
    }
    attributes
}

/// A doc attribute in which `text` shows as written, whatever Markdown or HTML it holds.
pub(super) fn doc(text: &str) -> TokenStream {
    let words: Vec<_> = text.split_whitespace().collect();
    let line = format!(" {}", escape_markdown(&words.join(" ")));
    quote!(#[doc = #line])
}

/// Keeps code spans if the backticks pair up, and escapes anything else that has a meaning.
fn escape_markdown(text: &str) -> String {
    let has_code_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let mut escaped = String::with_capacity(text.len());
    let mut in_code = false;
    for (offset, character) in text.char_indices() {
        if changes_direction(character) || character.is_ascii_control() {
            // rustc refuses the characters that change the direction of text.
            escaped += &format!("&#{};", u32::from(character));
            continue;
        }
        if has_code_spans && character == '`' {
            in_code = !in_code;
        } else if !in_code && is_markup(text, offset, character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn is_markup(text: &str, offset: usize, character: char) -> bool {
    match character {
        '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '#' | '&' | '|' | '~' => true,
        // These start a list or a heading.
        '+' | '-' | '=' => offset == 0,
        '.' | ')' => text[..offset].bytes().all(|byte| byte.is_ascii_digit()),
        // rustdoc warns of a bare address.
        ':' => text[offset..].starts_with("://"),
        _ => false,
    }
}

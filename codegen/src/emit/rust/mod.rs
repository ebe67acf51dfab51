//! Rust, through quote, syn and prettyplease.

mod builtins;
mod data;
mod enums;
mod layout;

use std::fmt::Write;

use std::collections::BTreeMap;

use dxtab_table::model::OpId;
use dxtab_table::{Diagnostic, Table};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::{BANNER, Rendered};
use crate::report::changes_direction;

/// The enums and the table, as items to `include!` or to use as a module.
pub(super) fn whole(table: &Table) -> Rendered {
    Ok(data::render(enums_file(table)?, table))
}

pub(super) fn enums_file(table: &Table) -> Rendered {
    laid_out(enums::render(table).map(syn::parse2))
}

pub(super) fn table_file(table: &Table) -> Rendered {
    Ok(data::render(format!("// {BANNER}\n"), table))
}

pub(super) fn builder_file(table: &Table, no_way_in: &BTreeMap<OpId, String>) -> Rendered {
    laid_out([syn::parse2(builtins::builder_methods(table, no_way_in))])
}

/// One part at a time, since syn's tree is a hundred times the size of its text.
fn laid_out(parts: impl IntoIterator<Item = syn::Result<syn::File>>) -> Rendered {
    parts.into_iter().try_fold(format!("// {BANNER}\n\n"), |text, part| {
        let part = part.map_err(|error| {
            vec![Diagnostic::error(format!("the generated Rust does not parse: {error}"))]
        })?;
        Ok(text + &prettyplease::unparse(&part))
    })
}

/// The checks have made sure that `name` is an identifier.
fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Doc attributes in which `text` shows as written, whatever Markdown or HTML it holds.
fn doc(text: &str) -> TokenStream {
    let words: Vec<_> = text.split_whitespace().collect();
    let text = words.join(" ");
    // Code spans are kept if the backticks pair up. Anything else that has a meaning is escaped.
    let has_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let (mut line, mut in_code, mut copied) = (String::from(" "), false, 0);
    let may_matter = |&(_, next): &(usize, char)| !next.is_ascii_alphanumeric() && next != ' ';
    for (at, next) in text.char_indices().filter(may_matter) {
        line += &text[std::mem::replace(&mut copied, at + next.len_utf8())..at];
        in_code ^= has_spans && next == '`';
        let starts_block = at == 0 && "+-=".contains(next)
            || ".)".contains(next) && text[..at].bytes().all(|b| b.is_ascii_digit());
        let starts_link = text[at..].starts_with("://");
        match next {
            // rustc refuses the characters that change the direction of text.
            _ if changes_direction(next) || next.is_ascii_control() => {
                let _ = write!(line, "&#{};", u32::from(next));
            }
            _ if in_code || has_spans && next == '`' => line.push(next),
            _ if starts_block || starts_link || "\\`*[]<>#&|~".contains(next) => {
                line.extend(['\\', next])
            }
            _ => line.push(next),
        }
    }
    let line = Literal::string(&(line + &text[copied..]));
    quote!(#[doc = #line])
}

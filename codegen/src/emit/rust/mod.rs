//! Writes the generated Rust.
//!
//! The enums and the builder's methods are built with quote, and laid out by prettyplease. The
//! static table is too large for that, so `data` writes it as text and `layout` breaks its lines.

mod builder;
mod builtins;
mod data;
mod docs;
mod enums;
mod identifiers;
mod layout;
mod writer;

use std::collections::BTreeMap;

use dxtab_table::model::OpId;
use dxtab_table::{Diagnostic, Table};
use proc_macro2::TokenStream;

use super::{BANNER, Rendered};

/// The enums and the table, as items to `include!` or to use as a module.
pub(super) fn whole(table: &Table) -> Rendered {
    Ok(data::render(enums_file(table)?, table))
}

pub(super) fn enums_file(table: &Table) -> Rendered {
    format(enums::render(table))
}

pub(super) fn table_file(table: &Table) -> Rendered {
    Ok(data::render(format!("// {BANNER}\n"), table))
}

pub(super) fn builder_file(table: &Table, no_way_in: &BTreeMap<OpId, String>) -> Rendered {
    format([builder::methods(table, no_way_in)])
}

/// Formats one part at a time, since syn's tree is a hundred times the size of its text.
fn format(parts: impl IntoIterator<Item = TokenStream>) -> Rendered {
    let mut text = format!("// {BANNER}\n\n");
    for part in parts {
        let file = syn::parse2(part).map_err(|error| {
            vec![Diagnostic::error(format!("the generated Rust does not parse: {error}"))]
        })?;
        text += &prettyplease::unparse(&file);
    }
    Ok(text)
}

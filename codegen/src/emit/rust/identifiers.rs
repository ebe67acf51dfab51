//! Turns the table's names into Rust identifiers.

use heck::ToSnakeCase;
use proc_macro2::{Ident, Span};
use rustc_hash::FxHashSet;

/// For a name that the checks have made sure is an identifier.
pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Makes identifiers of names that may be keywords, start with a digit, or come out alike.
#[derive(Default)]
pub(super) struct Identifiers {
    taken: FxHashSet<String>,
}

impl Identifiers {
    pub fn fresh(&mut self, mut name: String) -> String {
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert(0, '_');
        }
        while is_reserved(&name) || self.taken.contains(&name) {
            name.push('_');
        }
        self.taken.insert(name.clone());
        name
    }

    pub fn snake_case(&mut self, name: &str) -> Ident {
        ident(&self.fresh(name.to_snake_case()))
    }
}

fn is_reserved(name: &str) -> bool {
    // syn does not know that `gen` is reserved from edition 2024.
    name == "gen" || syn::parse_str::<Ident>(name).is_err()
}

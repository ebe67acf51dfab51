//! The enum of builtins.

use dxtab_table::Table;
use dxtab_table::model::{BUILTIN_PREFIX, Builtin};
use heck::ToUpperCamelCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::docs::builtin_docs;
use super::enums::{Variant, named_enum};
use super::identifiers::Identifiers;

pub(super) fn short_name(builtin: &Builtin) -> &str {
    builtin.name.strip_prefix(BUILTIN_PREFIX).unwrap_or(&builtin.name)
}

pub(super) fn enumeration(table: &Table) -> TokenStream {
    let mut names = Identifiers::default();
    let variants = table.builtins.iter().map(|builtin| Variant {
        ident: names.fresh(short_name(builtin).to_upper_camel_case()),
        names: vec![&builtin.name],
        docs: builtin_docs(builtin),
        number: None,
    });
    let docs = "A function that a front end offers in source code. Store its name, not its number, \
                which changes with the tables.";
    let items = named_enum("Builtin", docs, None, &variants.collect::<Vec<_>>());
    quote! {
        #items

        impl ::core::convert::AsRef<str> for Builtin {
            fn as_ref(&self) -> &str {
                self.name()
            }
        }
    }
}

//! The documented enums: opcodes, classes, and the values of operands. They need no crate.

use dxtab_table::Table;
use dxtab_table::model::{Enum, joined};
use indexmap::IndexMap;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::docs::{doc, op_docs, paragraphs};
use super::identifiers::ident;
use crate::resolve::names::upper_first;

/// Each enum with its methods.
pub(super) fn render(table: &Table) -> impl Iterator<Item = TokenStream> {
    let fixed = [opcodes(table), classes(table), super::builtins::enumeration(table)];
    let for_operands = table.enums.iter().map(|it| if it.flags { flags(it) } else { values(it) });
    fixed.into_iter().chain(for_operands)
}

pub(super) struct Variant<'a> {
    pub ident: String,
    /// The name that `name()` gives, then any others that `from_name` takes.
    pub names: Vec<&'a str>,
    /// Paragraphs of documentation.
    pub docs: Vec<String>,
    pub number: Option<u64>,
}

/// An enum with look-up by name. With `repr`, the variants' numbers are its discriminants.
pub(super) fn named_enum(
    name: &str,
    docs: &str,
    repr: Option<&str>,
    variants: &[Variant<'_>],
) -> TokenStream {
    let name = ident(name);
    let docs = doc(docs);
    let idents: Vec<_> = variants.iter().map(|variant| ident(&variant.ident)).collect();
    let first_names = variants.iter().map(|variant| variant.names[0]);
    let names = variants.iter().map(|Variant { names, .. }| quote!(#(#names)|*));
    let items = variants.iter().zip(&idents).map(|(variant, ident)| {
        let docs = paragraphs(&variant.docs);
        match variant.number.map(number) {
            Some(number) => quote!(#docs #ident = #number),
            None => quote!(#docs #ident),
        }
    });
    // Rust gives an enum without variants no representation.
    let repr = repr.filter(|_| !variants.is_empty()).map(ident);
    let repr = repr.map(|repr| quote!(#[repr(#repr)]));
    quote! {
        #docs
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, clippy::enum_variant_names, reason = "the names are the table's")]
        #[non_exhaustive]
        #repr
        pub enum #name { #(#items,)* }

        impl #name {
            /// Every value, in the table's order.
            pub const fn all() -> &'static [Self] {
                &[#(Self::#idents),*]
            }

            /// The name in the table.
            pub const fn name(self) -> &'static str {
                match self { #(Self::#idents => #first_names,)* }
            }

            /// The value with this name in the table.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { #(#names => Some(Self::#idents),)* _ => None, }
            }
        }
    }
}

/// Large numbers are masks or experimental opcodes, which read better in hexadecimal.
fn number(value: u64) -> Literal {
    if value > 0xFFFF {
        format!("{value:#X}").parse().expect("a number is a literal")
    } else {
        Literal::u64_unsuffixed(value)
    }
}

/// Look-up by number, for an enum whose variants all have one.
fn numbering(name: &str, repr: &str, variants: &[Variant<'_>]) -> TokenStream {
    let name = ident(name);
    let repr = ident(repr);
    let idents = variants.iter().map(|variant| ident(&variant.ident));
    let numbers = variants.iter().filter_map(|variant| variant.number).map(number);
    let value = if variants.is_empty() { quote!(match self {}) } else { quote!(self as #repr) };
    quote! {
        impl #name {
            /// The number that stands for this in code.
            pub const fn number(self) -> #repr {
                #value
            }

            /// The value that a number stands for in code.
            #[allow(unreachable_patterns, reason = "the values may take every number")]
            pub const fn from_number(number: #repr) -> Option<Self> {
                match number { #(#numbers => Some(Self::#idents),)* _ => None, }
            }
        }
    }
}

fn opcodes(table: &Table) -> TokenStream {
    let variants = table.ops.iter().map(|op| Variant {
        ident: op.name.to_string(),
        names: op.names().collect(),
        docs: op_docs(table, op),
        number: Some(op.opcode.into()),
    });
    let variants: Vec<_> = variants.collect();
    let items =
        named_enum("OpCode", "An op. `from_name` takes aliases too.", Some("u32"), &variants);
    let numbering = numbering("OpCode", "u32", &variants);
    let mut aliases = Vec::new();
    for op in table.ops.iter() {
        for alias in op.aliases.iter() {
            let docs = format!(" Another name for [`Self::{}`].", op.name);
            let alias = ident(alias);
            let name = ident(&op.name);
            aliases.push(quote!(#[doc = #docs] pub const #alias: Self = Self::#name;));
        }
    }
    let classes = members_by_class(table).into_iter().map(|(class, members)| {
        let class = ident(&upper_first(class));
        let members = members.into_iter().map(ident);
        quote!(#(Self::#members)|* => OpClass::#class,)
    });
    quote! {
        #items
        #numbering

        impl ::core::convert::From<OpCode> for u32 {
            fn from(op: OpCode) -> Self {
                op.number()
            }
        }

        #[allow(non_upper_case_globals, reason = "aliases read like variants")]
        impl OpCode {
            #(#aliases)*

            /// The class whose functions call this op.
            pub const fn class(self) -> OpClass {
                match self { #(#classes)* }
            }
        }
    }
}

fn members_by_class(table: &Table) -> IndexMap<&str, Vec<&str>> {
    let mut classes: IndexMap<_, Vec<_>> = IndexMap::new();
    for op in table.ops.iter() {
        classes.entry(&*op.class).or_default().push(&*op.name);
    }
    classes
}

fn classes(table: &Table) -> TokenStream {
    let variants = members_by_class(table).into_iter().map(|(class, members)| {
        let members = joined(members.iter().map(|op| format!("`{op}`")));
        let doc = format!("`{}.op.{class}`, for {members}.", table.namespace());
        Variant { ident: upper_first(class), names: vec![class], docs: vec![doc], number: None }
    });
    let docs = "A class of ops, which share their functions. Classes have no fixed numbers.";
    named_enum("OpClass", docs, None, &variants.collect::<Vec<_>>())
}

fn doc_of(enumeration: &Enum) -> String {
    if enumeration.doc.trim().is_empty() {
        format!("The values of `{}`.", enumeration.name)
    } else {
        enumeration.doc.to_string()
    }
}

fn values(enumeration: &Enum) -> TokenStream {
    let variants = enumeration.values.iter().map(|value| Variant {
        ident: value.name.to_string(),
        names: vec![&value.name],
        docs: vec![format!("The value {}.", value.value)],
        number: Some(value.value),
    });
    let variants: Vec<_> = variants.collect();
    let repr = format!("u{}", enumeration.bits);
    let items = named_enum(&enumeration.name, &doc_of(enumeration), Some(&repr), &variants);
    let numbering = numbering(&enumeration.name, &repr, &variants);
    quote!(#items #numbering)
}

fn flags(enumeration: &Enum) -> TokenStream {
    let name = ident(&enumeration.name);
    let docs = doc(&doc_of(enumeration));
    let repr = format_ident!("u{}", enumeration.bits);
    let names = enumeration.values.iter().map(|value| &*value.name);
    let idents: Vec<_> = names.clone().map(ident).collect();
    let value_docs =
        enumeration.values.iter().map(|value| format!(" The bits {:#x}.", value.value));
    let numbers = enumeration.values.iter().map(|value| number(value.value));
    let all = number(enumeration.values.iter().fold(0, |all, value| all | value.value));
    quote! {
        #docs
        #[doc = ""]
        #[doc = " Values combine with `|`."]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "the names are the table's")]
        pub struct #name(#repr);

        #[allow(non_upper_case_globals, reason = "flags read like variants")]
        impl #name {
            #(#[doc = #value_docs] pub const #idents: Self = Self(#numbers);)*

            /// The number that stands for this in code.
            pub const fn number(self) -> #repr {
                self.0
            }

            /// The flags in a number, unless it has a bit that none of them has.
            pub const fn from_number(number: #repr) -> Option<Self> {
                if number & !#all == 0 { Some(Self(number)) } else { None }
            }

            /// The flag with this name in the table.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { #(#names => Some(Self::#idents),)* _ => None, }
            }

            /// Whether every bit of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl ::core::ops::BitOr for #name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    }
}

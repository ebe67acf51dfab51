//! The enum of builtins, and the methods that the runtime's builder has for builtins and ops.

use std::collections::BTreeMap;

use dxtab_table::Table;
use dxtab_table::model::{
    BUILTIN_PREFIX, Builtin, EnumId, Op, OpId, Param, Passing, Scalar, SourceParam, Type,
};
use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashSet;

use super::enums::{Variant, named_enum, op_docs};
use super::{doc, ident};

/// Makes identifiers of names that may be keywords, start with a digit, or come out alike.
#[derive(Default)]
struct Identifiers(FxHashSet<String>);

impl Identifiers {
    fn fresh(&mut self, mut name: String) -> String {
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert(0, '_');
        }
        // syn does not know that `gen` is reserved from edition 2024.
        while name == "gen"
            || syn::parse_str::<Ident>(&name).is_err()
            || !self.0.insert(name.clone())
        {
            name.push('_');
        }
        name
    }

    fn snake_case(&mut self, name: &str) -> Ident {
        ident(&self.fresh(name.to_snake_case()))
    }
}

/// Words that a split at each capital would tear apart, each with the word that stands for it.
const WHOLE_WORDS: [(&str, &str); 6] = [
    ("NaN", "Nan"),
    ("CBuffer", "Cbuffer"),
    ("2DMS", "_2dms_"),
    ("SHi", "Shi"),
    ("SInt", "Sint"),
    ("UInt", "Uint"),
];

/// An op's name, spelt so that its words come out right in snake case.
fn with_whole_words(name: &str) -> String {
    let mut name = name.to_owned();
    for (word, replacement) in WHOLE_WORDS {
        name = name.replace(word, replacement);
    }
    // A `to` that follows a type's width is a word of its own, as in `BitcastF32toI32`.
    for digit in '0'..='9' {
        name = name.replace(&format!("{digit}to"), &format!("{digit}To"));
    }
    name
}

fn short_name(builtin: &Builtin) -> &str {
    builtin.name.strip_prefix(BUILTIN_PREFIX).unwrap_or(&builtin.name)
}

fn builtin_docs(builtin: &Builtin) -> Vec<String> {
    let name = &builtin.name;
    let forms = builtin.forms.iter().map(|form| format!("`{name}{}`", form.describe()));
    let bare = builtin.forms.is_empty().then(|| format!("`{name}`"));
    [builtin.doc.to_string()].into_iter().chain(forms).chain(bare).collect()
}

pub(super) fn enumeration(table: &Table) -> TokenStream {
    let mut names = Identifiers::default();
    let variants = table.builtins.iter().map(|builtin| Variant {
        ident: names.fresh(short_name(builtin).to_upper_camel_case()),
        names: vec![&builtin.name],
        docs: builtin_docs(builtin),
        number: None,
    });
    let docs = "A function that a front end offers in source code. Store its name, not its number, which changes with the tables.";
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

/// A parameter of a method, and the `Value` that it is passed on as.
struct Operand(TokenStream, TokenStream);

impl Operand {
    fn of_type(name: &Ident, ty: TokenStream) -> Self {
        Self(quote!(#name: #ty), quote!(#name.into()))
    }

    fn of_enum(name: &Ident, table: &Table, id: EnumId) -> Self {
        let ty = ident(&table[id].name);
        // Through 32 bits, since a constant of 16 would need native 16-bit types.
        let number = if table[id].bits == 16 {
            quote!(u32::from(#name.number()))
        } else {
            quote!(#name.number())
        };
        Self(quote!(#name: super::enums::#ty), quote!(#number.into()))
    }
}

fn method(
    name: &Ident,
    docs: &[String],
    params: &[TokenStream],
    call: &TokenStream,
    is_void: bool,
) -> TokenStream {
    let mut paragraphs = docs.iter().filter(|text| !text.trim().is_empty()).map(|text| doc(text));
    let first = paragraphs.next();
    let (result, body) = if is_void {
        (quote!(()), quote!(#call.map(|_| ())))
    } else {
        (quote!(Value), quote!(crate::builder::promised(#call)))
    };
    quote! {
        #first #(#[doc = ""] #paragraphs)*
        pub fn #name(self, #(#params),*) -> Result<#result, Error> { #body }
    }
}

pub(super) fn builder_methods(table: &Table, no_way_in: &BTreeMap<OpId, String>) -> TokenStream {
    let (mut builtin_names, mut op_names) = (Identifiers::default(), Identifiers::default());
    let builtins = table
        .builtins
        .iter()
        .filter_map(|builtin| builtin_method(table, builtin, &mut builtin_names));
    let ops = table.ops.iter().filter_map(|op| {
        let reason = table.op_id(op.opcode).and_then(|id| no_way_in.get(&id));
        // The first release had methods for ops that lead to no container.
        let warning = reason.map(String::as_str).or(handle_warning(table, op));
        op_method(table, op, warning, &mut op_names)
    });
    let conversions = enum_conversions(table);
    let allow = quote! {
        #[allow(
            non_snake_case, clippy::too_many_arguments, clippy::wrong_self_convention,
            clippy::should_implement_trait, clippy::new_ret_no_self,
            reason = "the names and operands are the table's"
        )]
    };
    quote! {
        use crate::builder::{Builtins, Error, Ops, Value};

        #allow
        impl Builtins<'_, '_, '_> { #(#builtins)* }

        #allow
        impl Ops<'_, '_, '_> { #(#ops)* }

        #conversions
    }
}

/// A builtin has a method if one list of parameters suits all its forms.
fn builtin_method(
    table: &Table,
    builtin: &Builtin,
    methods: &mut Identifiers,
) -> Option<TokenStream> {
    let (first, others) = builtin.forms.split_first()?;
    let kind = |param: &SourceParam| (param.values, param.passing == Passing::Out);
    let is_alike = others.iter().all(|form| {
        form.result.is_some() == first.result.is_some()
            && form.params.iter().map(kind).eq(first.params.iter().map(kind))
    });
    if !is_alike || !builtin.is_in_hlsl() {
        return None;
    }
    let mut names = Identifiers::default();
    let operands =
        first.params.iter().map(|param| match (names.snake_case(&param.name), kind(param)) {
            (name, (Some(id), _)) if param.constant => Operand::of_enum(&name, table, id),
            (name, (_, true)) => Operand::of_type(&name, quote!(crate::builder::Variable)),
            (name, _) => Operand::of_type(&name, quote!(impl Into<Value>)),
        });
    let (params, args): (Vec<_>, Vec<_>) = operands.map(|Operand(param, arg)| (param, arg)).unzip();
    let name = &*builtin.name;
    let call = quote!(self.0.call_builtin(#name, &[#(#args),*]));
    Some(method(
        &methods.snake_case(short_name(builtin)),
        &builtin_docs(builtin),
        &params,
        &call,
        first.result.is_none(),
    ))
}

fn op_operand(table: &Table, param: &Param, name: &Ident) -> Operand {
    match (param.values, param.ty) {
        (Some(id), ty) if param.constant || ty == Type::Scalar(Scalar::I8) => {
            Operand::of_enum(name, table, id)
        }
        (_, Type::Scalar(Scalar::I8)) => Operand::of_type(name, quote!(u8)),
        (_, Type::Scalar(Scalar::I1)) if param.constant => Operand::of_type(name, quote!(bool)),
        _ => Operand::of_type(name, quote!(impl Into<Value>)),
    }
}

/// An op has a method unless it needs a pointer, a struct of the user's or a struct that no op
/// yields, which the builder cannot make.
fn op_method(
    table: &Table,
    op: &Op,
    warning: Option<&str>,
    methods: &mut Identifiers,
) -> Option<TokenStream> {
    let yields_pointer = op.result.var().is_some_and(|var| op.vars[usize::from(var)].ever().udt);
    let is_foreign = yields_pointer || op.vars.iter().any(|var| var.ever().object);
    let cannot_be_made = |param: &Param| match param.ty {
        Type::Struct(id, _) => {
            !table.ops.iter().any(|op| matches!(op.result, Type::Struct(made, _) if made == id))
        }
        other => matches!(other, Type::Pointer(..)),
    };
    if is_foreign || op.params.iter().any(cannot_be_made) {
        return None;
    }
    let mut names = Identifiers::default();
    let operands =
        op.params.iter().map(|param| op_operand(table, param, &names.snake_case(&param.name)));
    let (mut params, args): (Vec<_>, Vec<_>) =
        operands.map(|Operand(param, arg)| (param, arg)).unzip();
    let is_shown = |index| {
        op.params.iter().any(|param| {
            matches!(param.ty, Type::Var(_) | Type::Vector(..)) && param.ty.var() == Some(index)
        })
    };
    let unshown =
        op.vars.iter().zip(0..).filter(|&(var, index)| !is_shown(index) && var.only().is_none());
    let types: Vec<_> =
        unshown.map(|(var, _)| names.snake_case(&format!("type_{}", var.name))).collect();
    params.extend(types.iter().map(|name| quote!(#name: impl Into<crate::sema::Type>)));
    let name = ident(&op.name);
    let call =
        quote!(self.0.call_op(super::enums::OpCode::#name, &[#(#args),*], &[#(#types.into()),*]));
    let is_void = op.result == Type::Void;
    let warning = warning.map(|note| quote!(#[deprecated(note = #note)]));
    let plain_name = methods.snake_case(&op.name);
    let better_name = with_whole_words(&op.name);
    if better_name.to_snake_case() == op.name.to_snake_case() {
        let method = method(&plain_name, &op_docs(table, op), &params, &call, is_void);
        return Some(quote!(#warning #method));
    }
    // The first release had only the plain split.
    let better_name = methods.snake_case(&better_name);
    let current = method(&better_name, &op_docs(table, op), &params, &call, is_void);
    let note = format!("use `{better_name}`");
    let old_docs = [format!("The earlier name of [`{better_name}`](Self::{better_name}).")];
    let old = method(&plain_name, &old_docs, &params, &call, is_void);
    Some(quote!(#warning #current #[deprecated(note = #note)] #old))
}

/// A handle that an op yields has no type, so nothing can use it.
fn handle_warning(table: &Table, op: &Op) -> Option<&'static str> {
    match op.result {
        Type::Struct(id, _) if table[id].forms.iter().any(|it| it.ir_name == Op::HANDLE_TYPE) => {
            Some("use `FunctionBuilder::handle` or `handle_from_heap`")
        }
        _ => None,
    }
}

/// An enum that an op may be given at run time converts into a `Value`.
fn enum_conversions(table: &Table) -> TokenStream {
    let params = table.ops.iter().flat_map(|op| op.params.iter());
    let mut enums: Vec<EnumId> =
        params.filter(|param| !param.constant).filter_map(|param| param.values).collect();
    enums.sort_by_key(|&id| &table[id].name);
    enums.dedup();
    let conversions = enums.into_iter().map(|id| {
        let ty = ident(&table[id].name);
        let Operand(_, value) = Operand::of_enum(&ident("value"), table, id);
        quote! {
            impl From<super::enums::#ty> for Value {
                fn from(value: super::enums::#ty) -> Self { #value }
            }
        }
    });
    conversions.collect()
}

//! The methods that the runtime's builder has for builtins and ops.

use std::collections::BTreeMap;

use dxtab_table::Table;
use dxtab_table::model::{
    Builtin, EnumId, Op, OpId, Param, Passing, Scalar, SourceParam, Ty, Type,
};
use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::builtins::short_name;
use super::docs::{builtin_docs, op_docs, paragraphs};
use super::identifiers::{Identifiers, ident};

/// Words that a split at each capital would tear apart, each with a spelling that stays whole.
const WHOLE_WORDS: [(&str, &str); 6] = [
    ("NaN", "Nan"),
    ("CBuffer", "Cbuffer"),
    ("2DMS", "_2dms_"),
    ("SHi", "Shi"),
    ("SInt", "Sint"),
    ("UInt", "Uint"),
];

/// `no_way_in` has the ops that lead to no container, each with the reason.
pub(super) fn methods(table: &Table, no_way_in: &BTreeMap<OpId, String>) -> TokenStream {
    let mut names = Identifiers::default();
    let mut builtins = Vec::new();
    for builtin in table.builtins.iter().filter(|builtin| builtin_has_method(builtin)) {
        builtins.push(builtin_method(table, builtin, &mut names));
    }

    let mut names = Identifiers::default();
    let mut ops = Vec::new();
    for (op, index) in table.ops.iter().zip(0..) {
        if op_has_method(table, op) {
            // The first release had methods for these ops, so they stay and are deprecated.
            let reason = no_way_in.get(&OpId(index)).map(String::as_str);
            let deprecation = reason.or(handle_deprecation(table, op));
            ops.push(op_methods(table, op, deprecation, &mut names));
        }
    }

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

/// The parameters of a method, and the `Value`s that it passes on for them.
#[derive(Default)]
struct Operands {
    names: Identifiers,
    params: Vec<TokenStream>,
    values: Vec<TokenStream>,
}

impl Operands {
    fn add(&mut self, name: &str, ty: TokenStream) {
        let name = self.names.snake_case(name);
        self.params.push(quote!(#name: #ty));
        self.values.push(quote!(#name.into()));
    }

    fn add_enum(&mut self, name: &str, table: &Table, id: EnumId) {
        let name = self.names.snake_case(name);
        let ty = ident(&table[id].name);
        self.params.push(quote!(#name: super::enums::#ty));
        self.values.push(enum_to_value(&name, table, id));
    }
}

fn enum_to_value(name: &Ident, table: &Table, id: EnumId) -> TokenStream {
    if table[id].bits == 16 {
        // A constant of 16 bits would need native 16-bit types.
        quote!(u32::from(#name.number()).into())
    } else {
        quote!(#name.number().into())
    }
}

fn method(
    name: &Ident,
    docs: &[String],
    params: &[TokenStream],
    call: &TokenStream,
    is_void: bool,
) -> TokenStream {
    let docs = paragraphs(docs);
    let (result, body) = if is_void {
        (quote!(()), quote!(#call.map(|_| ())))
    } else {
        (quote!(Value), quote!(crate::builder::promised(#call)))
    };
    quote! {
        #docs
        pub fn #name(self, #(#params),*) -> Result<#result, Error> { #body }
    }
}

/// A builtin of HLSL has a method if one list of parameters suits all its forms.
fn builtin_has_method(builtin: &Builtin) -> bool {
    let Some((first, others)) = builtin.forms.split_first() else { return false };
    let kind = |param: &SourceParam| (param.values, param.passing == Passing::Out);
    let are_alike = others.iter().all(|form| {
        form.result.is_some() == first.result.is_some()
            && form.params.iter().map(kind).eq(first.params.iter().map(kind))
    });
    are_alike && builtin.is_in_hlsl()
}

fn builtin_method(table: &Table, builtin: &Builtin, method_names: &mut Identifiers) -> TokenStream {
    let form = &builtin.forms[0];
    let mut operands = Operands::default();
    for param in form.params.iter() {
        if let Some(id) = param.values
            && param.constant
        {
            operands.add_enum(&param.name, table, id);
        } else if param.passing == Passing::Out {
            operands.add(&param.name, quote!(crate::builder::Variable));
        } else {
            operands.add(&param.name, quote!(impl Into<Value>));
        }
    }
    let Operands { params, values, .. } = operands;
    let full_name = &*builtin.name;
    let call = quote!(self.0.call_builtin(#full_name, &[#(#values),*]));
    let name = method_names.snake_case(short_name(builtin));
    method(&name, &builtin_docs(builtin), &params, &call, form.result.is_none())
}

/// An op has a method unless it needs what the builder cannot make: a pointer, a struct of the
/// user's, or a struct that no op yields.
fn op_has_method(table: &Table, op: &Op) -> bool {
    let yields_pointer = op.result.var().is_some_and(|var| op.vars[usize::from(var)].ever().udt);
    let takes_object = op.vars.iter().any(|var| var.ever().object);
    let is_yielded =
        |id| table.ops.iter().any(|op| matches!(op.result, Type::Struct(made, _) if made == id));
    let can_be_made = |param: &Param| match param.ty {
        Type::Struct(id, _) => is_yielded(id),
        Type::Pointer(..) => false,
        _ => true,
    };
    !yields_pointer && !takes_object && op.params.iter().all(can_be_made)
}

/// The op's method, and a second under its name in the first release if that has changed.
fn op_methods(
    table: &Table,
    op: &Op,
    deprecation: Option<&str>,
    method_names: &mut Identifiers,
) -> TokenStream {
    let Operands { mut names, mut params, values } = op_operands(table, op);
    // The caller names each type that the operands do not show.
    let mut types = Vec::new();
    for (var, index) in op.vars.iter().zip(0..) {
        if var.only().is_none() && !op.params.iter().any(|param| shows_variable(param, index)) {
            let name = names.snake_case(&format!("type_{}", var.name));
            params.push(quote!(#name: impl Into<crate::sema::Type>));
            types.push(quote!(#name.into()));
        }
    }
    let opcode = ident(&op.name);
    let call =
        quote!(self.0.call_op(super::enums::OpCode::#opcode, &[#(#values),*], &[#(#types),*]));
    let define =
        |name, docs: &[String]| method(name, docs, &params, &call, op.result == Type::Void);
    let deprecation = deprecation.map(|note| quote!(#[deprecated(note = #note)]));

    // The first release split an op's name at each capital.
    let first_name = method_names.snake_case(&op.name);
    let respelled = with_whole_words(&op.name);
    if respelled.to_snake_case() == op.name.to_snake_case() {
        let method = define(&first_name, &op_docs(table, op));
        return quote!(#deprecation #method);
    }
    let name = method_names.snake_case(&respelled);
    let current = define(&name, &op_docs(table, op));
    let earlier = define(&first_name, &[format!("The earlier name of `{name}`.")]);
    let note = format!("use `{name}`");
    quote!(#deprecation #current #[deprecated(note = #note)] #earlier)
}

fn op_operands(table: &Table, op: &Op) -> Operands {
    let mut operands = Operands::default();
    for param in op.params.iter() {
        let is_byte = param.ty == Type::Scalar(Scalar::I8);
        if let Some(id) = param.values
            && (param.constant || is_byte)
        {
            operands.add_enum(&param.name, table, id);
        } else if is_byte {
            operands.add(&param.name, quote!(u8));
        } else if param.constant && param.ty == Type::Scalar(Scalar::I1) {
            operands.add(&param.name, quote!(bool));
        } else {
            operands.add(&param.name, quote!(impl Into<Value>));
        }
    }
    operands
}

fn shows_variable(param: &Param, var: u8) -> bool {
    matches!(param.ty, Type::Var(_) | Type::Vector(..)) && param.ty.var() == Some(var)
}

/// An op's name, spelled so that its words come out right in snake case.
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

/// A handle that an op yields has no type, so nothing can use it.
fn handle_deprecation(table: &Table, op: &Op) -> Option<&'static str> {
    match op.result {
        Type::Struct(id, _) if table[id].forms.iter().any(|it| it.ir_name == Ty::HANDLE) => {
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
        let value = enum_to_value(&ident("value"), table, id);
        quote! {
            impl From<super::enums::#ty> for Value {
                fn from(value: super::enums::#ty) -> Self { #value }
            }
        }
    });
    conversions.collect()
}

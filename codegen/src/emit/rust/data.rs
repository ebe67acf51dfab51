//! The resolved table as a `static`, built at compile time so that it costs nothing at start-up.

use dxtab_table::model::*;
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{StageSet, Version};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::ident;

pub(super) fn render(table: &Table) -> TokenStream {
    let table = table.expr();
    quote! {
        /// The ops, lowering rules and builtins of the tables that this file was generated from.
        #[allow(unused_imports, clippy::approx_constant, reason = "it depends on the tables")]
        pub static TABLE: ::dxtab_table::Table = {
            use ::dxtab_table::model::generated::*;
            #table
        };
    }
}

/// A value of the model, as a constant expression over `dxtab_table::model::generated`.
pub(super) trait Expr {
    fn expr(&self) -> TokenStream;
}

/// Structs by their fields. The pattern is exhaustive, so a new field cannot be forgotten.
macro_rules! structs {
    ($($name:ident { $($field:ident),* $(,)? })*) => {$(
        impl Expr for $name {
            fn expr(&self) -> TokenStream {
                let Self { $($field),* } = self;
                fields(stringify!($name), [$((stringify!($field), $field.expr())),*])
            }
        }
    )*};
}

/// Enums by their variants, with a name for each part.
macro_rules! enums {
    ($($name:ident { $($variant:ident $(($($part:ident),*))?),* $(,)? })*) => {$(
        impl Expr for $name {
            fn expr(&self) -> TokenStream {
                match self {$(
                    Self::$variant $(($($part),*))? => {
                        variant(stringify!($name), stringify!($variant), &[$($($part.expr()),*)?])
                    }
                )*}
            }
        }
    )*};
}

/// Enums without parts, whose `Debug` is the variant's name.
macro_rules! words {
    ($($name:ident),* $(,)?) => {$(
        impl Expr for $name {
            fn expr(&self) -> TokenStream {
                variant(stringify!($name), &format!("{self:?}"), &[])
            }
        }
    )*};
}

macro_rules! by {
    ($($name:ty => |$value:ident| $tokens:expr;)*) => {$(
        impl Expr for $name {
            fn expr(&self) -> TokenStream {
                let $value = self;
                $tokens
            }
        }
    )*};
}

fn fields<const N: usize>(name: &str, fields: [(&str, TokenStream); N]) -> TokenStream {
    let (name, fields) =
        (ident(name), fields.into_iter().map(|(field, value)| (ident(field), value)));
    let fields = fields.map(|(field, value)| quote!(#field: #value));
    quote!(#name { #(#fields),* })
}

fn variant(name: &str, variant: &str, parts: &[TokenStream]) -> TokenStream {
    let (name, variant) = (ident(name), ident(variant));
    if parts.is_empty() { quote!(#name::#variant) } else { quote!(#name::#variant(#(#parts),*)) }
}

fn literal(literal: Literal) -> TokenStream {
    quote!(#literal)
}

/// `Name::function(args)`, or a constant if there are no `args`.
fn call(name: &str, function: &str, args: &[&dyn Expr]) -> TokenStream {
    variant(name, function, &args.iter().map(|arg| arg.expr()).collect::<Vec<_>>())
}

structs! {
    Table { ops, reserved, enums, structs, rules, builtins, policies }
    Op {
        name, aliases, opcode, class, class_exception, subject, doc, sig, vars, params, result,
        result_unsigned, memory, flags, shader_flags, versions, stages,
    }
    Reserved { name, opcode }
    Enum { name, doc, bits, flags, values, needs }
    Need { name, value, since, stages }
    Struct { name, doc, forms }
    StructForm { ir_name, types, precision, fields }
    TypeVar { name, types }
    LenVar { name, lengths }
    Rule { intrinsic, doc, sig, vars, lens, params, results, versions, body, domain, approximate }
    Formula { text, nodes }
    Builtin {
        name, doc, hlsl, in_clang, languages, attributes, derived_from, versions, stages,
        convergent, forms,
    }
    Form { sig, vars, lengths, params, result, lowerings, gaps }
    SourceVar { name, elements, also_in_c }
    Gap { keys, long_only, before }
    Policy { target, doc, missing, native }
    Header { name, suffixes, functions }
    NativeForm { function, operands, replacement }
}

enums! {
    Elem { Scalar(a), Var(a) }
    Len { Fixed(a), Var(a) }
    Base { Element(a), Var(a) }
    Shape { Scalar, Vector(a), Call }
    Lengths { Any, Vectors, Listed(a) }
    Type { Void, Scalar(a), Var(a), Vector(a, b), ElemOf(a), Struct(a, b), Pointer(a, b) }
    TypeExpr { Scalar(a), Var(a), Bits(a), Wide(a) }
    Replacement { Call(a), Split(a, b) }
    Body { Direct(a, b), Formula(a), Native(a, b), Refused(a) }
    Node {
        Int(a), Float(a), Bool(a), Undef, Enum(a, b), Local(a), Len(a), Version, Property(a, b),
        Typed(a, b), Neg(a), Not(a), Binary(a, b, c), Compare(a, b, c), Cast(a, b, c),
        Select(a, b, c), Exact(a), Op(a, b), Rule(a, b), Vector(a), Tuple(a), Spread(a),
        Index(a, b), Tail(a, b), Fold(a, b, c), Let(a, b), MatchType(a, b), MatchValue(a, b),
    }
}

words!(Memory, OpFlag, Precision, Native, Property, BinaryOp, Predicate, CastOp, Element, Passing);

by! {
    bool => |value| quote!(#value);
    u8 => |value| u64::from(*value).expr();
    u16 => |value| u64::from(*value).expr();
    u32 => |value| u64::from(*value).expr();
    u64 => |value| literal(Literal::u64_unsuffixed(*value));
    i128 => |value| match *value {
        i128::MIN => quote!(i128::MIN),
        i128::MAX => quote!(i128::MAX),
        value => literal(Literal::i128_unsuffixed(value)),
    };
    f64 => |value| literal(Literal::f64_unsuffixed(*value));
    &str => |text| literal(Literal::string(text));
    Text => |text| { let text = Literal::string(text); quote!(Borrowed(#text)) };
    OpId => |id| { let index = id.0.expr(); quote!(OpId(#index)) };
    EnumId => |id| { let index = id.0.expr(); quote!(EnumId(#index)) };
    StructId => |id| { let index = id.0.expr(); quote!(StructId(#index)) };
    Version => |version| call("Version", "new", &[&version.minor()]);
    EnumValue => |value| call("EnumValue", "new", &[&&*value.name, &value.value]);
    StageSet => |set| match *set {
        StageSet::ALL => quote!(StageSet::ALL),
        set => call("StageSet", "from_bits", &[&set.bits()]),
    };
    Scalar => |scalar| match *scalar {
        Scalar::Int(bits) if !ScalarSet::OVERLOADS.contains(*scalar) => call("Scalar", "Int", &[&bits]),
        usual => call("Scalar", &usual.to_string().to_uppercase(), &[]),
    };
    ScalarSet => |set| match *set {
        ScalarSet::NONE => quote!(ScalarSet::NONE),
        ScalarSet::FLOAT => quote!(ScalarSet::FLOAT),
        ScalarSet::INT => quote!(ScalarSet::INT),
        set if set.iter().count() > 8 => { let bits = Literal::u128_unsuffixed(set.0); quote!(ScalarSet(#bits)) }
        set => { let each = set.iter().map(|scalar| scalar.expr()); quote!(ScalarSet::of(&[#(#each),*])) }
    };
    TypeSet => |set| match *set {
        TypeSet { scalars, .. } if *set == TypeSet::scalars(scalars) => call("TypeSet", "scalars", &[&scalars]),
        TypeSet { scalars, vectors, udt, object } => fields(
            "TypeSet",
            [("scalars", scalars.expr()), ("vectors", vectors.expr()), ("udt", udt.expr()), ("object", object.expr())],
        ),
    };
    Versions => |versions| match *versions {
        Versions::ALL => quote!(Versions::ALL),
        Versions { since, before: None } => call("Versions", "since", &[&since]),
        Versions { since, before } => fields("Versions", [("since", since.expr()), ("before", before.expr())]),
    };
    Param => |param| match param {
        Param { name, ty, unsigned: false, constant: false, values: None, max: None } => call("Param", "new", &[&&**name, ty]),
        Param { name, ty, unsigned, constant, values, max } => fields(
            "Param",
            [
                ("name", name.expr()), ("ty", ty.expr()), ("unsigned", unsigned.expr()),
                ("constant", constant.expr()), ("values", values.expr()), ("max", max.expr()),
            ],
        ),
    };
    ElementSet => |set| { let bits = set.0.expr(); quote!(ElementSet(#bits)) };
    Pattern => |pattern| { let (base, shape) = (pattern.0.expr(), pattern.1.expr()); quote!(Pattern(#base, #shape)) };
    SourceParam => |param| match param {
        SourceParam { name, ty, passing, constant: false, values: None, max: None } => call("SourceParam", "new", &[&&**name, ty, passing]),
        SourceParam { name, ty, passing, constant, values, max } => fields(
            "SourceParam",
            [
                ("name", name.expr()), ("ty", ty.expr()), ("passing", passing.expr()),
                ("constant", constant.expr()), ("values", values.expr()), ("max", max.expr()),
            ],
        ),
    };
}

impl<T: Expr + Clone> Expr for List<T> {
    fn expr(&self) -> TokenStream {
        let items = self.iter().map(Expr::expr);
        quote!(Borrowed(&[#(#items),*]))
    }
}

impl<T: Expr + Clone> Expr for Timeline<T> {
    fn expr(&self) -> TokenStream {
        let entries = self.0.expr();
        quote!(Timeline(#entries))
    }
}

impl<T: Expr> Expr for Option<T> {
    fn expr(&self) -> TokenStream {
        self.as_ref().map(Expr::expr).map_or(quote!(None), |value| quote!(Some(#value)))
    }
}

impl<A: Expr, B: Expr> Expr for (A, B) {
    fn expr(&self) -> TokenStream {
        let (a, b) = (self.0.expr(), self.1.expr());
        quote!((#a, #b))
    }
}

impl<A: Expr, B: Expr, C: Expr> Expr for (A, B, C) {
    fn expr(&self) -> TokenStream {
        let (a, b, c) = (self.0.expr(), self.1.expr(), self.2.expr());
        quote!((#a, #b, #c))
    }
}

//! The resolved table as a `static`, built at compile time so that it costs nothing at start-up.

use dxtab_table::model::*;
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{StageSet, Version};
use proc_macro2::Literal;

/// The item, not yet laid out for reading.
pub(super) fn render(table: &Table) -> String {
    format!(
        r#"/// The ops, lowering rules and builtins of the tables that this file was generated from.
#[allow(unused_imports, clippy::approx_constant, reason = "it depends on the tables")]
pub static TABLE: ::dxtab_table::Table = {{
    use ::dxtab_table::model::generated::*;
    {}
}};
"#,
        table.expr()
    )
}

/// A value of the model, as a constant expression over `dxtab_table::model::generated`.
pub(super) trait Expr {
    fn expr(&self) -> String;
}

/// Structs by their fields. The pattern is exhaustive, so a new field cannot be forgotten.
macro_rules! structs {
    ($($name:ident { $($field:ident),* $(,)? })*) => {$(
        impl Expr for $name {
            fn expr(&self) -> String {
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
            fn expr(&self) -> String {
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
            fn expr(&self) -> String {
                variant(stringify!($name), &format!("{self:?}"), &[])
            }
        }
    )*};
}

macro_rules! by {
    ($($name:ty => |$value:ident| $text:expr;)*) => {$(
        impl Expr for $name {
            fn expr(&self) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}

/// The items between `open` and `close`, with commas. Long ones start a line.
fn enclosed(open: &[&str], items: &[impl AsRef<str>], close: &str) -> String {
    let length: usize = items.iter().map(|item| item.as_ref().len() + 2).sum();
    let mut text = String::with_capacity(length + 32);
    text.extend(open.iter().copied());
    for (at, item) in items.iter().map(AsRef::as_ref).enumerate() {
        let separator = if item.len() > 400 { ",\n        " } else { ", " };
        text.extend([if at == 0 { "" } else { separator }, item]);
    }
    text + close
}

fn fields<const N: usize>(name: &str, fields: [(&str, String); N]) -> String {
    enclosed(&[name, " { "], &fields.map(|(field, value)| [field, ": ", &value].concat()), " }")
}

fn variant(name: &str, variant: &str, parts: &[String]) -> String {
    if parts.is_empty() {
        [name, "::", variant].concat()
    } else {
        enclosed(&[name, "::", variant, "("], parts, ")")
    }
}

fn wrapped(name: &str, value: &impl Expr) -> String {
    enclosed(&[name, "("], &[value.expr()], ")")
}

/// `Name::function(args)`, or a constant if there are no `args`.
fn call(name: &str, function: &str, args: &[&dyn Expr]) -> String {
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
    bool => |value| value.to_string();
    u8 => |value| u64::from(*value).expr();
    u16 => |value| u64::from(*value).expr();
    u32 => |value| u64::from(*value).expr();
    u64 => |value| value.to_string();
    i128 => |value| match *value {
        i128::MIN => "i128::MIN".into(),
        i128::MAX => "i128::MAX".into(),
        value => value.to_string(),
    };
    f64 => |value| Literal::f64_unsuffixed(*value).to_string();
    &str => |text| {
        let is_plain = |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        if text.bytes().all(is_plain) { ["\"", text, "\""].concat() } else { Literal::string(text).to_string() }
    };
    Text => |text| wrapped("Borrowed", &&**text);
    OpId => |id| wrapped("OpId", &id.0);
    EnumId => |id| wrapped("EnumId", &id.0);
    StructId => |id| wrapped("StructId", &id.0);
    Version => |version| call("Version", "new", &[&version.minor()]);
    EnumValue => |value| call("EnumValue", "new", &[&&*value.name, &value.value]);
    StageSet => |set| match *set {
        StageSet::ALL => "StageSet::ALL".into(),
        set => call("StageSet", "from_bits", &[&set.bits()]),
    };
    Scalar => |scalar| match *scalar {
        Scalar::Int(bits) if !ScalarSet::OVERLOADS.contains(*scalar) => call("Scalar", "Int", &[&bits]),
        usual => call("Scalar", &usual.to_string().to_uppercase(), &[]),
    };
    ScalarSet => |set| match *set {
        ScalarSet::NONE => "ScalarSet::NONE".into(),
        ScalarSet::FLOAT => "ScalarSet::FLOAT".into(),
        ScalarSet::INT => "ScalarSet::INT".into(),
        set if set.iter().count() > 8 => format!("ScalarSet({})", set.0),
        set => enclosed(&["ScalarSet::of(&["], &set.iter().map(|each| each.expr()).collect::<Vec<_>>(), "])"),
    };
    TypeSet => |set| match *set {
        TypeSet { scalars, .. } if *set == TypeSet::scalars(scalars) => call("TypeSet", "scalars", &[&scalars]),
        TypeSet { scalars, vectors, udt, object } => fields(
            "TypeSet",
            [("scalars", scalars.expr()), ("vectors", vectors.expr()), ("udt", udt.expr()), ("object", object.expr())],
        ),
    };
    Versions => |versions| match *versions {
        Versions::ALL => "Versions::ALL".into(),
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
    ElementSet => |set| wrapped("ElementSet", &set.0);
    Pattern => |pattern| enclosed(&["Pattern("], &[pattern.0.expr(), pattern.1.expr()], ")");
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
    fn expr(&self) -> String {
        enclosed(&["Borrowed(&["], &self.iter().map(Expr::expr).collect::<Vec<_>>(), "])")
    }
}

impl<T: Expr + Clone> Expr for Timeline<T> {
    fn expr(&self) -> String {
        wrapped("Timeline", &self.0)
    }
}

impl<T: Expr> Expr for Option<T> {
    fn expr(&self) -> String {
        self.as_ref().map_or_else(|| "None".into(), |value| wrapped("Some", value))
    }
}

impl<A: Expr, B: Expr> Expr for (A, B) {
    fn expr(&self) -> String {
        enclosed(&["("], &[self.0.expr(), self.1.expr()], ")")
    }
}

impl<A: Expr, B: Expr, C: Expr> Expr for (A, B, C) {
    fn expr(&self) -> String {
        enclosed(&["("], &[self.0.expr(), self.1.expr(), self.2.expr()], ")")
    }
}

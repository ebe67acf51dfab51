//! The resolved table as a `static`, built at compile time so that it costs nothing at start-up.

use std::fmt::{Display, Write};

use dxtab_table::model::*;
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{StageSet, Version};
use proc_macro2::Literal;

const HEAD: &str = r#"
/// The ops, lowering rules and builtins of the tables that this file was generated from.
#[allow(unused_imports, clippy::approx_constant, reason = "it depends on the tables")]
pub static TABLE: ::dxtab_table::Table = {
    use ::dxtab_table::model::generated::*;
    "#;
/// A line that is longer ends at its next comma.
const LONG_LINE: usize = 400;

/// Appends the item to `text`, not yet laid out for reading.
pub(super) fn render(text: String, table: &Table) -> String {
    let mut out = Writer { line_start: text.len(), text: text + HEAD };
    table.write(&mut out);
    out.text + "\n};\n"
}

/// A value of the model, as a constant expression over `dxtab_table::model::generated`.
trait Expr {
    fn write(&self, out: &mut Writer);
}

struct Writer {
    text: String,
    line_start: usize,
}

impl Writer {
    fn plain(&mut self, text: &str) {
        self.text += text;
    }

    fn shown(&mut self, value: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{value}");
    }

    /// The items between `open` and `close`, with commas.
    fn list(&mut self, open: &str, items: impl IntoIterator<Item: Expr>, close: &str) {
        self.plain(open);
        for (at, item) in items.into_iter().enumerate() {
            if at > 0 && self.text.len() - self.line_start > LONG_LINE {
                self.plain(",\n        ");
                self.line_start = self.text.len();
            } else if at > 0 {
                self.plain(", ");
            }
            item.write(self);
        }
        self.plain(close);
    }

    /// `function(args)`, or a constant if there are no `args`.
    fn call(&mut self, function: &str, args: &[&dyn Expr]) {
        self.plain(function);
        if !args.is_empty() {
            self.list("(", args.iter().copied(), ")");
        }
    }
}

/// A field's name with its colon, and its value.
struct Field<'v>(&'static str, &'v dyn Expr);

/// Writes a struct by its fields. The pattern is exhaustive, so a new field cannot be forgotten.
macro_rules! fields {
    ($out:ident, $value:expr, $name:ident { $($field:ident),* }) => {{
        let $name { $($field),* } = $value;
        let fields = [$(Field(concat!(stringify!($field), ": "), $field)),*];
        $out.list(concat!(stringify!($name), " { "), fields, " }")
    }};
}

macro_rules! by {
    ($($name:ty => |$value:ident, $out:ident| $write:expr;)*) => {$(
        impl Expr for $name {
            fn write(&self, $out: &mut Writer) {
                let $value = self;
                $write
            }
        }
    )*};
}

macro_rules! structs {
    ($($name:ident { $($field:ident),* $(,)? })*) => {
        by!($($name => |value, out| fields!(out, value, $name { $($field),* });)*);
    };
}

/// Enums by their variants, with a name for each part.
macro_rules! enums {
    ($($name:ident { $($variant:ident $(($($part:ident),*))?),* $(,)? })*) => {
        by!($($name => |value, out| match value {$(
            Self::$variant $(($($part),*))? => {
                out.call(concat!(stringify!($name), "::", stringify!($variant)), &[$($($part),*)?])
            }
        )*};)*);
    };
}

/// Enums without parts, whose `Debug` is the variant's name.
macro_rules! words {
    ($($name:ident),* $(,)?) => {
        by!($($name => |word, out| out.shown(format_args!("{}::{word:?}", stringify!($name)));)*);
    };
}

structs! {
    Table {
        declared_version, ops, reserved, enums, structs, resource_kinds, resource_sets, handle_types, natives,
        requirements, shader_flags, rules, builtins, policies, semantics, meanings,
    }
    ResourceKindFacts {
        name, number, classes, contents, coordinates, offsets, gradients, dimensions, texture,
        array, multisampled,
    }
    Condition { text, terms }
    Requirement { group, scope, condition, message, help }
    Message { text, blanks }
    ConditionalFlag { flag, condition }
    ShaderFlagFacts { flag, feature, with, unless, validator }
    HandleType { name, doc, kinds, arguments }
    Semantic { name, kind, doc, hlsl, since, types, columns, op, part_values, uses }
    PartValue { domain, rows }
    SemanticUse { point, interpretation, shader_flags }
    NativeFacts { native, doc, signatures, memory }
    NativeSignature { text, params, result }
    Op {
        name, aliases, opcode, class, class_exception, subject, doc, sig, vars, params, result,
        result_unsigned, max_result, memory, flags, shader_flags, conditional_flags,
        clears_shader_flags, requires, versions, stages,
    }
    Reserved { name, opcode }
    Enum { name, doc, bits, flags, values, needs, unrestricted }
    Need { name, value, since, stages }
    Struct { name, doc, forms }
    StructForm { ir_name, types, precision, fields }
    TypeVar { name, types }
    LenVar { name, lengths, derived }
    DerivedLength { factors, allows_more }
    ResourceSet { name, classes, kinds }
    TypeArg { element, lanes }
    Rule { intrinsic, doc, sig, vars, lens, params, results, versions, body, domain, approximate, tolerance }
    Meanings { ops, intrinsics, builtins }
    BuiltinMeaning { form, keys, definition }
    Tolerance { absolute, ulps }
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
    Expected { Void, Scalar(a), Integer, Pointer, Resource, Coordinates, Data, DataAndStatus }
    Term {
        Bool(a), Int(a), Float(a), Version, Validator, Threads(a), Native16Bit, UsedFields,
        OverloadBits(a), InStage(a), Value(a), Fact(a, b), IsKind(a, b), Test(a, b), Defined(a),
        Within(a, b, c), First(a), Not(a), Binary(a, b, c),
    }
    Operands { All, At(a), WithRole(a), NthWithRole(a, b) }
    RequirementScope { Named, Role(a), Resources }
    Blank { Name, Stage, Number(a), Kind(a), Model(a) }
    Len { Fixed(a), Var(a) }
    Base { Element(a), Var(a) }
    Shape { Scalar, Vector(a), Call }
    Lengths { Any, Vectors, Listed(a) }
    Type {
        Void, Scalar(a), Var(a), Vector(a, b), ElemOf(a), Struct(a, b), Pointer(a, b),
        AnyPointer(a), Resource(a, b),
    }
    Factor { Number(a), Operand(a), Property(a, b) }
    TypeExpr { Scalar(a), Var(a), Bits(a), Wide(a) }
    Replacement { Call(a), Split(a, b) }
    Body { Direct(a, b), Formula(a), Native(a, b), Refused(a) }
    Node {
        Int(a), Float(a), Bool(a), Undef, Enum(a, b), Local(a), Len(a), Version, Property(a, b),
        Typed(a, b), Neg(a), Not(a), Binary(a, b, c), Compare(a, b, c), Cast(a, b, c),
        Select(a, b, c), Exact(a), IsConstant(a), Op(a, b, c), Rule(a, b), Vector(a), Tuple(a), Spread(a),
        Index(a, b), Field(a, b), Head(a, b), Tail(a, b), Pad(a, b, c), Generate(a, b),
        Fold(a, b, c), Let(a, b), MatchType(a, b), MatchValue(a, b), Refuse(a), Atomic(a, b, c),
        CompareExchange(a, b, c),
    }
}

words!(
    Memory, OpFlag, Precision, Native, Property, BinaryOp, Predicate, Conversion, Element, Passing
);
words!(SignaturePoint, Interpretation);
words!(Role, RegisterClass, Contents, HandleArgument, OperandTest, TermOperator, Fact);
words!(AtomicOp, ResourceProperty);

by! {
    Field<'_> => |field, out| out.list(field.0, [field.1], "");
    bool => |value, out| out.plain(if *value { "true" } else { "false" });
    u8 => |value, out| out.shown(value);
    u16 => |value, out| out.shown(value);
    u32 => |value, out| out.shown(value);
    u64 => |value, out| out.shown(value);
    i64 => |value, out| out.shown(value);
    u128 => |value, out| out.shown(value);
    i128 => |value, out| match *value {
        i128::MIN => out.plain("i128::MIN"),
        i128::MAX => out.plain("i128::MAX"),
        value => out.shown(value),
    };
    f64 => |value, out| out.shown(Literal::f64_unsuffixed(*value));
    str => |text, out| match text.bytes().all(needs_no_escape) {
        true => out.text.extend(["\"", text, "\""]),
        false => out.shown(Literal::string(text)),
    };
    Text => |text, out| out.call("Borrowed", &[&&**text]);
    OpId => |id, out| out.call("OpId", &[&id.0]);
    RequirementId => |id, out| out.call("RequirementId", &[&id.0]);
    EnumId => |id, out| out.call("EnumId", &[&id.0]);
    StructId => |id, out| out.call("StructId", &[&id.0]);
    ResourceSetId => |id, out| out.call("ResourceSetId", &[&id.0]);
    ElementSet => |set, out| out.call("ElementSet", &[&set.0]);
    Pattern => |pattern, out| out.call("Pattern", &[&pattern.0, &pattern.1]);
    Version => |version, out| out.call("Version::from_minor", &[&version.minor()]);
    EnumValue => |value, out| out.call("EnumValue::new", &[&&*value.name, &value.value]);
    StageSet => |set, out| match *set {
        StageSet::ALL => out.plain("StageSet::ALL"),
        set => out.call("StageSet::from_bits", &[&set.bits()]),
    };
    Scalar => |scalar, out| match *scalar {
        Scalar::Float(bits) => out.list("Scalar::F", [bits], ""),
        Scalar::Int(bits) if ScalarSet::OVERLOADS.contains(*scalar) => out.list("Scalar::I", [bits], ""),
        Scalar::Int(bits) => out.call("Scalar::Int", &[&bits]),
    };
    ScalarSet => |set, out| match *set {
        ScalarSet::NONE => out.plain("ScalarSet::NONE"),
        ScalarSet::FLOAT => out.plain("ScalarSet::FLOAT"),
        ScalarSet::INT => out.plain("ScalarSet::INT"),
        set if set.0.count_ones() > 8 => out.call("ScalarSet", &[&set.0]),
        set => out.list("ScalarSet::of(&[", set.iter(), "])"),
    };
    TypeSet => |set, out| match set {
        _ if *set == TypeSet::scalars(set.scalars) => out.call("TypeSet::scalars", &[&set.scalars]),
        _ => fields!(out, set, TypeSet { scalars, vectors, udt, object }),
    };
    Versions => |versions, out| match *versions {
        Versions::ALL => out.plain("Versions::ALL"),
        Versions { since, before: None } => out.call("Versions::since", &[&since]),
        _ => fields!(out, versions, Versions { since, before }),
    };
    Param => |param, out| match param {
        Param { name, ty, unsigned: false, constant: false, values: None, max: None, role } => {
            match role {
                None => out.call("Param::new", &[&&**name, ty]),
                Some(role) => out.call("Param::with_role", &[&&**name, ty, role]),
            }
        }
        _ => fields!(out, param, Param { name, ty, unsigned, constant, values, max, role }),
    };
    SourceParam => |param, out| match param {
        SourceParam { name, ty, passing, constant: false, values: None, max: None } => {
            out.call("SourceParam::new", &[&&**name, ty, passing])
        }
        _ => fields!(out, param, SourceParam { name, ty, passing, constant, values, max }),
    };
}

fn needs_no_escape(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\'
}

impl<T: Expr + ?Sized> Expr for &T {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }
}

impl<T: Expr + Clone> Expr for List<T> {
    fn write(&self, out: &mut Writer) {
        out.list("Borrowed(&[", self.iter(), "])");
    }
}

impl<T: Expr + Clone> Expr for Timeline<T> {
    fn write(&self, out: &mut Writer) {
        out.call("Timeline", &[&self.0]);
    }
}

impl<T: Expr> Expr for Option<T> {
    fn write(&self, out: &mut Writer) {
        match self {
            Some(value) => out.call("Some", &[value]),
            None => out.plain("None"),
        }
    }
}

impl<A: Expr, B: Expr> Expr for (A, B) {
    fn write(&self, out: &mut Writer) {
        out.call("", &[&self.0, &self.1]);
    }
}

impl<A: Expr, B: Expr, C: Expr> Expr for (A, B, C) {
    fn write(&self, out: &mut Writer) {
        out.call("", &[&self.0, &self.1, &self.2]);
    }
}

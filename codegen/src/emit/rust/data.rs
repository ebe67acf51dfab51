//! The resolved table as a `static`, built at compile time so that it costs nothing at start-up.
//!
//! This module says how each type of the model is written. Most are written field by field. The
//! frequent ones have short forms, which `dxtab_table::model::generated` defines.

use dxtab_table::model::*;
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{StageSet, Version};
use proc_macro2::Literal;

use super::writer::{ENUMS, Expr, NamedList, OPS, REQUIREMENTS, RESOURCE_SETS, STRUCTS, Writer};

const HEAD: &str = r#"
/// The ops, lowering rules and builtins of the tables that this file was generated from.
#[allow(
    unused_imports, unused_macros, dead_code, non_camel_case_types, clippy::approx_constant,
    clippy::enum_variant_names, clippy::upper_case_acronyms,
    reason = "it depends on the tables"
)]
pub static TABLE: ::dxtab_table::Table = {
    use ::dxtab_table::model::generated::*;
"#;

/// Appends the item to `text`.
pub(super) fn render(text: String, table: &Table) -> String {
    let mut out = Writer::new(table);
    out.named_list(&OPS, &table.ops, |names| &names.ops);
    out.named_list(&ENUMS, &table.enums, |names| &names.enums);
    out.named_list(&STRUCTS, &table.structs, |names| &names.structs);
    out.named_list(&RESOURCE_SETS, &table.resource_sets, |names| &names.resource_sets);
    out.named_list(&REQUIREMENTS, &table.requirements, |names| &names.requirements);
    out.item(true, |out| table.write(out));
    text + HEAD + &out.finish() + "\n};\n"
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

/// Implements [`Expr`] for each type, with what looks like a closure.
macro_rules! impl_expr {
    ($($name:ty => |$value:ident, $out:ident| $write:expr;)*) => {$(
        impl Expr for $name {
            fn write(&self, $out: &mut Writer) {
                let $value = self;
                $write
            }
        }
    )*};
}

/// Structs that are written field by field.
macro_rules! structs {
    ($($name:ident { $($field:ident),* $(,)? })*) => {
        impl_expr!($($name => |value, out| fields!(out, value, $name { $($field),* });)*);
    };
}

/// Enums by their variants, with a name for each part.
macro_rules! enums {
    ($($name:ident { $($variant:ident $(($($part:ident),*))?),* $(,)? })*) => {
        impl_expr!($($name => |value, out| match value {$(
            Self::$variant $(($($part),*))? => {
                out.variant(concat!(stringify!($name), "::", stringify!($variant)), &[$($($part),*)?])
            }
        )*};)*);
    };
}

/// Enums without parts, whose `Debug` is the variant's name.
macro_rules! unit_enums {
    ($($name:ident),* $(,)?) => {
        impl_expr!($($name => |word, out| out.display(format_args!("{}::{word:?}", stringify!($name)));)*);
    };
}

impl Expr for Table {
    fn write(&self, out: &mut Writer) {
        let Self {
            architecture,
            declared_version,
            ops: _,
            reserved,
            enums: _,
            structs: _,
            resource_kinds,
            resource_sets: _,
            handle_types,
            natives,
            requirements: _,
            shader_flags,
            rules,
            builtins,
            policies,
            semantics,
            meanings,
        } = self;
        let fields = [
            Field("architecture: ", architecture),
            Field("declared_version: ", declared_version),
            Field("ops: ", &OPS),
            Field("enums: ", &ENUMS),
            Field("structs: ", &STRUCTS),
            Field("resource_sets: ", &RESOURCE_SETS),
            Field("requirements: ", &REQUIREMENTS),
            Field("reserved: ", &Entries(reserved)),
            Field("resource_kinds: ", &Entries(resource_kinds)),
            Field("handle_types: ", &Entries(handle_types)),
            Field("natives: ", &Entries(natives)),
            Field("shader_flags: ", &Entries(shader_flags)),
            Field("semantics: ", &Entries(semantics)),
            Field("rules: ", &Entries(rules)),
            Field("builtins: ", &Entries(builtins)),
            Field("policies: ", &Entries(policies)),
            Field("meanings: ", meanings),
        ];
        out.list("Table { ", fields, " }");
    }
}

impl Expr for Meanings {
    fn write(&self, out: &mut Writer) {
        let Self { ops, intrinsics, builtins, docs } = self;
        let fields = [
            Field("ops: ", &Entries(ops)),
            Field("intrinsics: ", &Entries(intrinsics)),
            Field("builtins: ", &Entries(builtins)),
            Field("docs: ", &Entries(docs)),
        ];
        out.list("Meanings { ", fields, " }");
    }
}

/// A list of the table's entries, as opposed to one inside an entry.
struct Entries<'v, T>(&'v [T]);

impl<T: Expr> Expr for Entries<'_, T> {
    fn write(&self, out: &mut Writer) {
        out.entries(self.0);
    }
}

structs! {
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
    LenVar { name, lengths, derived }
    DerivedLength { factors, allows_more }
    ResourceSet { name, classes, kinds }
    TypeArg { element, lanes }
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

unit_enums!(
    Memory, OpFlag, Precision, Native, Property, BinaryOp, Predicate, Conversion, Element, Passing
);
unit_enums!(SignaturePoint, Interpretation);
unit_enums!(Role, RegisterClass, Contents, HandleArgument, OperandTest, TermOperator, Fact);
unit_enums!(AtomicOp, ResourceProperty);

impl_expr! {
    Field<'_> => |field, out| out.list(field.0, [field.1], "");
    bool => |value, out| out.push(if *value { "true" } else { "false" });
    u8 => |value, out| out.display(value);
    u16 => |value, out| out.display(value);
    u32 => |value, out| out.display(value);
    u64 => |value, out| out.display(value);
    i64 => |value, out| out.display(value);
    u128 => |value, out| out.display(value);
    i128 => |value, out| match *value {
        i128::MIN => out.push("i128::MIN"),
        i128::MAX => out.push("i128::MAX"),
        value => out.display(value),
    };
    f64 => |value, out| out.display(Literal::f64_unsuffixed(*value));
    str => |text, out| if text.bytes().all(needs_no_escape) {
        out.push("\"");
        out.push(text);
        out.push("\"");
    } else {
        out.display(Literal::string(text));
    };
    Text => |text, out| out.call("B", &[&&**text]);
    NamedList => |kind, out| out.display(format_args!("B({})", kind.list));
    OpId => |id, out| out.id(&OPS, |names| &names.ops, id.0);
    RequirementId => |id, out| out.id(&REQUIREMENTS, |names| &names.requirements, id.0);
    EnumId => |id, out| out.id(&ENUMS, |names| &names.enums, id.0);
    StructId => |id, out| out.id(&STRUCTS, |names| &names.structs, id.0);
    ResourceSetId => |id, out| out.id(&RESOURCE_SETS, |names| &names.resource_sets, id.0);
    ElementSet => |set, out| out.call("ElementSet", &[&set.0]);
    Pattern => |pattern, out| out.call("Pattern", &[&pattern.0, &pattern.1]);
    Version => |version, out| out.call("v1", &[&version.minor()]);
    EnumValue => |value, out| out.call("EnumValue::new", &[&&*value.name, &value.value]);
    StageSet => |set, out| match *set {
        StageSet::ALL => out.push("StageSet::ALL"),
        set => out.call("StageSet::from_bits", &[&set.bits()]),
    };
    Scalar => |scalar, out| match *scalar {
        Scalar::Float(bits) => out.list("Scalar::F", [bits], ""),
        Scalar::Int(bits) if ScalarSet::OVERLOADS.contains(*scalar) => out.list("Scalar::I", [bits], ""),
        Scalar::Int(bits) => out.call("Scalar::Int", &[&bits]),
    };
    ScalarSet => |set, out| match *set {
        ScalarSet::NONE => out.push("ScalarSet::NONE"),
        ScalarSet::FLOAT => out.push("ScalarSet::FLOAT"),
        ScalarSet::INT => out.push("ScalarSet::INT"),
        set if set.without(ScalarSet::OVERLOADS).is_empty() => {
            let names = set.iter().map(|scalar| scalar.to_string().to_uppercase());
            out.display(format_args!("scalars![{}]", joined(names)));
        }
        set if set.0.count_ones() > 8 => out.call("ScalarSet", &[&set.0]),
        set => out.list("ScalarSet::of(&[", set.iter(), "])"),
    };
    TypeSet => |set, out| match set {
        _ if *set == TypeSet::scalars(set.scalars) => out.call("TypeSet::scalars", &[&set.scalars]),
        _ => fields!(out, set, TypeSet { scalars, vectors, udt, object }),
    };
    TypeVar => |var, out| match *var.types.0 {
        [(Version::FIRST, set)] if set == TypeSet::scalars(set.scalars) => {
            out.call("var!", &[&&*var.name, &set.scalars])
        }
        _ => fields!(out, var, TypeVar { name, types }),
    };
    Versions => |versions, out| match *versions {
        Versions::ALL => out.push("Versions::ALL"),
        Versions { since, before: None } => out.call("Versions::since", &[&since]),
        _ => fields!(out, versions, Versions { since, before }),
    };
    Rule => |rule, out| match rule {
        Rule {
            intrinsic, doc, sig, vars, lens, params, results, versions, body,
            domain: None, approximate: false, tolerance: None,
        } => {
            let fields = [
                Field("intrinsic: ", intrinsic),
                Field("doc: ", doc),
                Field("sig: ", sig),
                Field("vars: ", vars),
                Field("lens: ", lens),
                Field("params: ", params),
                Field("results: ", results),
                Field("versions: ", versions),
                Field("body: ", body),
            ];
            out.list("exact_rule! { ", fields, " }")
        }
        _ => fields!(out, rule, Rule {
            intrinsic, doc, sig, vars, lens, params, results, versions, body, domain, approximate,
            tolerance
        }),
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

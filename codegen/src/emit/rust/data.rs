//! The resolved table as a `static`, built at compile time so that it costs nothing at start-up.

use std::fmt::{Display, Write};

use dxtab_table::model::*;
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{StageSet, Version};
use proc_macro2::Literal;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, Item};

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

/// The kinds of node that `dxtab_table::model::generated` imports.
const IMPORTED_NODES: [&str; 6] = ["Binary", "Cast", "Compare", "Let", "Local", "Select"];

/// Appends the item to `text`.
pub(super) fn render(text: String, table: &Table) -> String {
    let mut out =
        Writer { text: String::new(), items: Vec::new(), depth: 0, names: Names::of(table) };
    out.named_list(&OPS, &table.ops, |names| &names.ops);
    out.named_list(&ENUMS, &table.enums, |names| &names.enums);
    out.named_list(&STRUCTS, &table.structs, |names| &names.structs);
    out.named_list(&RESOURCE_SETS, &table.resource_sets, |names| &names.resource_sets);
    out.named_list(&REQUIREMENTS, &table.requirements, |names| &names.requirements);
    out.item(true, |out| table.write(out));
    text + HEAD + &layout::fill(&out.text, &out.items) + "\n};\n"
}

/// A list whose entries others refer to. They do so by name, so that a new entry moves no number.
struct NamedList {
    /// The enum of the names.
    names: &'static str,
    id: &'static str,
    entry: &'static str,
    /// The static that holds the entries.
    list: &'static str,
}

const OPS: NamedList = NamedList { names: "Ops", id: "OpId", entry: "Op", list: "OPS" };
const ENUMS: NamedList = NamedList { names: "Enums", id: "EnumId", entry: "Enum", list: "ENUMS" };
const STRUCTS: NamedList =
    NamedList { names: "Structs", id: "StructId", entry: "Struct", list: "STRUCTS" };
const RESOURCE_SETS: NamedList =
    NamedList { names: "Sets", id: "ResourceSetId", entry: "ResourceSet", list: "SETS" };
const REQUIREMENTS: NamedList =
    NamedList { names: "Requires", id: "RequirementId", entry: "Requirement", list: "REQUIRES" };

/// An identifier for each entry of those lists.
struct Names {
    ops: Vec<String>,
    enums: Vec<String>,
    structs: Vec<String>,
    resource_sets: Vec<String>,
    requirements: Vec<String>,
}

impl Names {
    fn of(table: &Table) -> Self {
        let mut owners: Vec<&str> = table.requirements.iter().map(|each| &*each.group).collect();
        for op in table.ops.iter() {
            for id in op.requires.iter().filter(|&&id| table[id].group.is_empty()) {
                owners[id.0 as usize] = &op.name;
            }
        }
        Self {
            ops: distinct(table.ops.iter().map(|op| &*op.name)),
            enums: distinct(table.enums.iter().map(|known| &*known.name)),
            structs: distinct(table.structs.iter().map(|known| &*known.name)),
            resource_sets: distinct(table.resource_sets.iter().map(|set| &*set.name)),
            requirements: distinct(owners),
        }
    }
}

/// The names, with a number after each that is taken already.
fn distinct<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let mut counts = FxHashMap::<&str, u32>::default();
    let mut list = Vec::new();
    for name in names {
        let mut identifier = name.to_owned();
        while !taken.insert(identifier.clone()) {
            let count = counts.entry(name).or_insert(1);
            *count += 1;
            identifier = format!("{name}_{count}");
        }
        list.push(identifier);
    }
    list
}

/// A value of the model, as a constant expression over `dxtab_table::model::generated`.
trait Expr {
    fn write(&self, out: &mut Writer);
}

struct Writer {
    /// On one line.
    text: String,
    items: Vec<Item>,
    depth: usize,
    names: Names,
}

impl Writer {
    fn plain(&mut self, text: &str) {
        self.text += text;
    }

    fn shown(&mut self, value: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{value}");
    }

    /// Writes something that a line may start with.
    fn item(&mut self, starts_line: bool, write: impl FnOnce(&mut Self)) {
        let index = self.items.len();
        let start = self.text.len();
        self.depth += 1;
        self.items.push(Item { range: start..start, depth: self.depth, starts_line });
        write(self);
        self.depth -= 1;
        self.items[index].range.end = self.text.len();
    }

    /// The items between `open` and `close`, with commas. No line starts with the first.
    fn list(&mut self, open: &str, items: impl IntoIterator<Item: Expr>, close: &str) {
        self.plain(open);
        let mut items = items.into_iter();
        if let Some(first) = items.next() {
            first.write(self);
        }
        for item in items {
            self.plain(", ");
            self.item(false, |out| item.write(out));
        }
        self.plain(close);
    }

    /// A list with each entry on lines of its own.
    fn entries(&mut self, entries: &[impl Expr]) {
        self.plain("B(&[");
        for entry in entries {
            self.item(true, |out| entry.write(out));
            self.plain(",");
        }
        self.item(true, |out| out.plain("])"));
    }

    fn named_list(
        &mut self,
        kind: &NamedList,
        entries: &[impl Expr],
        names: fn(&Names) -> &[String],
    ) {
        let NamedList { names: enumeration, id, entry, list } = kind;
        self.item(true, |out| {
            out.shown(format_args!("named! {{ {enumeration}: {id}, {list}: [{entry}] ="));
            for (index, entry) in entries.iter().enumerate() {
                out.item(true, |out| {
                    let name = names(&out.names)[index].clone();
                    out.shown(format_args!("{name} => "));
                    entry.write(out);
                });
                out.plain(",");
            }
        });
        self.item(true, |out| out.plain("}"));
    }

    fn id(&mut self, kind: &NamedList, names: fn(&Names) -> &[String], index: u32) {
        let name = &names(&self.names)[index as usize];
        self.text.extend([kind.names, "::", name, ".id()"]);
    }

    /// A variant of an enum. The most frequent have short names.
    fn variant(&mut self, path: &str, args: &[&dyn Expr]) {
        let start = self.text.len();
        let is_imported = |name: &&str| IMPORTED_NODES.contains(name);
        self.call(path.strip_prefix("Node::").filter(is_imported).unwrap_or(path), args);

        let written = &self.text[start..];
        let short = match written.strip_prefix("Type::Scalar(Scalar::") {
            Some(scalar) if !scalar.contains('(') => scalar.trim_end_matches(')').to_owned(),
            _ if written == "Type::Var(0)" => "T".into(),
            _ => return,
        };
        self.text.replace_range(start.., &short);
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
                out.variant(concat!(stringify!($name), "::", stringify!($variant)), &[$($($part),*)?])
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
    Text => |text, out| out.call("B", &[&&**text]);
    NamedList => |kind, out| out.shown(format_args!("B({})", kind.list));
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
        set if set.without(ScalarSet::OVERLOADS).is_empty() => {
            let names = set.iter().map(|scalar| scalar.to_string().to_uppercase());
            out.shown(format_args!("scalars![{}]", joined(names)));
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
        Versions::ALL => out.plain("Versions::ALL"),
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

impl<T: Expr + ?Sized> Expr for &T {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }
}

impl<T: Expr + Clone> Expr for List<T> {
    fn write(&self, out: &mut Writer) {
        out.list("B(&[", self.iter(), "])");
    }
}

impl<T: Expr + Clone> Expr for Timeline<T> {
    fn write(&self, out: &mut Writer) {
        match &*self.0 {
            [(Version::FIRST, value)] => out.call("always!", &[value]),
            _ => out.call("Timeline", &[&self.0]),
        }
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

//! Writes the header that declares builtins to an unmodified clang, one overload a line.

use std::collections::{BTreeMap, BTreeSet};

use dxtab_table::model::{
    Base, Builtin, Form, Overload, Passing, SHORT_LANES, SourceVar, Versions, joined,
};
use dxtab_table::source_type::{Element, Type};
use dxtab_table::{Table, Version};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::c_text::{self, Constants, Names, Template, comment, template};

const TEMPLATES: &[Template] = &[template!("hlsl/header.hlsli"), template!("c/constants.h")];
const HAS_16_BIT: &str = "DXTAB_HAS_16_BIT";
/// Beyond this many operands of one variable, their mixes of `int` and `uint` are too many.
const MAX_MIXED_OPERANDS: usize = 4;

#[derive(Serialize)]
struct Header<'t> {
    banner: &'static str,
    newest: u8,
    first_16_bit: u8,
    vectors: Vec<Guarded<Vector>>,
    constants: Vec<Constants>,
    builtins: Vec<Function<'t>>,
}

/// Lines under one `#if`, or under none if `guard` is empty.
#[derive(Serialize)]
struct Guarded<T> {
    guard: String,
    items: Vec<T>,
}

#[derive(Serialize)]
struct Vector {
    element: &'static str,
    lanes: u16,
}

/// The declarations of one builtin.
#[derive(Serialize)]
struct Function<'t> {
    name: &'t str,
    doc: String,
    prototypes: Vec<String>,
    guard: String,
    attributes: String,
    groups: Vec<Guarded<Declaration>>,
}

#[derive(Serialize)]
struct Declaration {
    result: String,
    operands: String,
    symbol: String,
}

pub(super) fn render(table: &Table, is_built_in: bool) -> String {
    // The header defines every short vector, and any other that a declaration uses.
    let mut types = BTreeSet::new();
    for element in Element::ALL {
        types.extend((2..=SHORT_LANES).map(|lanes| element.vector(lanes)));
    }
    let mut enums = BTreeSet::new();
    let mut builtins = Vec::new();
    for builtin in table.builtins.iter().filter(|builtin| needs_declaration(builtin)) {
        builtins.push(declare(builtin, &mut types));
        for form in builtin.forms.iter() {
            enums.extend(form.params.iter().filter_map(|param| param.values));
        }
    }

    let mut names = Names::new(TEMPLATES);
    let constants = enums.iter().map(|&id| Constants::of_enum(&table[id], "DX_", &mut names));
    let vectors = types.into_iter().filter_map(|ty| {
        let guard = if is_16_bit(ty) { HAS_16_BIT } else { "" };
        Some((guard.into(), Vector { element: ty.element().name(), lanes: ty.lanes()? }))
    });
    let header = Header {
        banner: super::BANNER,
        newest: table.newest_version().minor(),
        first_16_bit: Version::NATIVE_16_BIT.minor(),
        vectors: group_by_guard(vectors),
        constants: constants.collect(),
        builtins,
    };
    c_text::fingerprinted(&c_text::render(TEMPLATES, &header), is_built_in)
}

fn needs_declaration(builtin: &Builtin) -> bool {
    !builtin.in_clang && !builtin.forms.is_empty() && (builtin.is_in_hlsl() || builtin.is_in_c())
}

fn is_16_bit(ty: Type) -> bool {
    ty.element().bits() == 16
}

fn group_by_guard<T>(items: impl IntoIterator<Item = (String, T)>) -> Vec<Guarded<T>> {
    let mut groups: BTreeMap<String, Vec<T>> = BTreeMap::new();
    for (guard, item) in items {
        groups.entry(guard).or_default().push(item);
    }
    groups.into_iter().map(|(guard, items)| Guarded { guard, items }).collect()
}

/// The tests for being in `versions`, given that the target is in `outer`.
fn version_tests(versions: Versions, outer: Versions) -> Vec<String> {
    let mut tests = Vec::new();
    if versions.since > outer.since {
        tests.push(format!("DXTAB_SHADER_MINOR >= {}", versions.since.minor()));
    }
    if let Some(before) = versions.before
        && versions.before != outer.before
    {
        tests.push(format!("DXTAB_SHADER_MINOR < {}", before.minor()));
    }
    tests
}

/// Adds the types that the declarations use to `types`.
fn declare<'t>(builtin: &'t Builtin, types: &mut BTreeSet<Type>) -> Function<'t> {
    let mut guard = vec![format!("!__has_builtin({})", builtin.name)];
    if !builtin.is_in_hlsl() {
        guard.push("!defined(__HLSL_VERSION)".into());
    } else if !builtin.is_in_c() {
        guard.push("defined(__HLSL_VERSION)".into());
    }
    guard.extend(version_tests(builtin.versions, Versions::ALL));
    Function {
        name: &builtin.name,
        doc: comment(&builtin.doc),
        prototypes: builtin.forms.iter().map(|form| comment(&form.describe())).collect(),
        guard: guard.join(" && "),
        attributes: attributes(builtin),
        groups: group_by_guard(declarations(builtin, types)),
    }
}

fn attributes(builtin: &Builtin) -> String {
    // Clang warns of `const` and `pure` on a function with no result.
    let has_result = builtin.forms.iter().all(|form| form.result.is_some());
    let mut attributes = vec!["__nothrow__"];
    if has_result && builtin.has("Const") {
        attributes.push("__const__");
    }
    if has_result && builtin.has("Pure") {
        attributes.push("__pure__");
    }
    if builtin.has("NoReturn") {
        attributes.push("__noreturn__");
    }
    if builtin.convergent {
        attributes.push("__convergent__");
    }
    joined(attributes)
}

/// An overload that exists in some version.
struct Instance<'t> {
    form: &'t Form,
    overload: Overload,
    operands: Vec<Type>,
    result: Option<Type>,
    guard: String,
}

impl<'t> Instance<'t> {
    fn new(builtin: &Builtin, form: &'t Form, overload: Overload) -> Option<Self> {
        let versions = versions_of(builtin, form, &overload)?;
        let operands: Vec<_> = form.params.iter().map(|it| overload.instantiate(it.ty)).collect();
        let result = form.result.map(|ty| overload.instantiate(ty));
        let mut guard = version_tests(versions, builtin.versions);
        if operands.iter().chain(&result).any(|&ty| is_16_bit(ty)) {
            guard.push(HAS_16_BIT.into());
        }
        Some(Self { form, overload, operands, result, guard: guard.join(" && ") })
    }
}

/// Each declaration with its guard.
fn declarations(builtin: &Builtin, types: &mut BTreeSet<Type>) -> Vec<(String, Declaration)> {
    let mut instances = Vec::new();
    for form in builtin.forms.iter() {
        for overload in form.overloads(SourceVar::ever, &form.short_shapes()) {
            instances.extend(Instance::new(builtin, form, overload));
        }
    }

    // Of two declarations with the same operands only the first is kept, so the exact ones go
    // first.
    let mut operand_lists = Vec::new();
    for instance in &instances {
        types.extend(instance.operands.iter().chain(&instance.result));
        operand_lists.push((instance, instance.operands.clone()));
    }
    for instance in &instances {
        for operands in with_int_literals(instance) {
            operand_lists.push((instance, operands));
        }
    }

    let mut seen = FxHashSet::default();
    let mut declarations = Vec::new();
    for (instance, operands) in &operand_lists {
        if seen.insert(operands) {
            let declaration = Declaration {
                result: instance.result.map_or("void".into(), |ty| format!("dxtab_{ty}")),
                operands: operand_list(instance.form, operands),
                symbol: builtin.symbol(instance.operands.iter().copied()),
            };
            declarations.push((instance.guard.clone(), declaration));
        }
    }
    declarations
}

fn operand_list(form: &Form, types: &[Type]) -> String {
    let spelt = form.params.iter().zip(types).map(|(param, ty)| match param.passing {
        Passing::Out => format!("DXTAB_OUT(dxtab_{ty})"),
        _ => format!("dxtab_{ty}"),
    });
    if types.is_empty() { "void".into() } else { joined(spelt) }
}

fn versions_of(builtin: &Builtin, form: &Form, overload: &Overload) -> Option<Versions> {
    let exists = |version: Version| {
        let mut vars = form.vars.iter().zip(overload.elements);
        builtin.versions.contains(version)
            && vars.all(|(var, element)| var.elements.at(version).contains(element))
    };
    let since = Version::possible().find(|&version| exists(version))?;
    let before = Version::possible().find(|&later| later > since && !exists(later));
    Some(Versions { since, before })
}

/// A call such as `ubfe(4, 8, word)` fits the `int` and the `uint` overload equally well, so
/// the `uint` one is also declared with `int` wherever a literal may stand.
fn with_int_literals(instance: &Instance<'_>) -> Vec<Vec<Type>> {
    let mut positions = Vec::new();
    for (position, param) in instance.form.params.iter().enumerate() {
        let is_uint = instance.operands[position] == Element::UInt.into();
        if is_uint && param.passing == Passing::Literal && param.ty.0 == Base::Var(0) {
            positions.push(position);
        }
    }
    if instance.overload.lanes.is_some() || positions.len() > MAX_MIXED_OPERANDS {
        return Vec::new();
    }
    // Each bit of a mask makes one position an `int`. With none or all, it is a plain overload.
    let all_bits = (1_u32 << positions.len()) - 1;
    let mut lists = Vec::new();
    for mask in 1..all_bits {
        let mut operands = instance.operands.clone();
        for (bit, &position) in positions.iter().enumerate() {
            if mask & (1 << bit) != 0 {
                operands[position] = Element::Int.into();
            }
        }
        lists.push(operands);
    }
    lists
}

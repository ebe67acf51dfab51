//! Writes the header that declares builtins to an unmodified clang, one overload a line.

use std::collections::BTreeSet;

use dxtab_table::model::{
    Base, Builtin, Form, Overload, Passing, SHORT_LANES, SourceVar, Versions, joined,
};
use dxtab_table::source_type::{Element, Type};
use dxtab_table::{Table, Version};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::c_text::{self, Constants, Names, Template, comment, template};

const TEMPLATES: &[Template] = &[template!("hlsl/header.hlsli"), template!("c/constants.h")];
const HAS_16_BIT: &str = "DXTAB_HAS_16_BIT";
/// Beyond this many operands of one variable, their mixes of `int` and `uint` are too many.
const MOST_MIXED_OPERANDS: usize = 4;

#[derive(Serialize)]
struct Header<'t> {
    banner: &'static str,
    newest: u8,
    first_16_bit: u8,
    vectors: Vec<Guarded<Vector>>,
    constants: Vec<Constants>,
    builtins: Vec<Declared<'t>>,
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

#[derive(Serialize)]
struct Declared<'t> {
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

pub(crate) fn render(table: &Table) -> String {
    let lacked = table.builtins.iter().filter(|builtin| {
        !builtin.in_clang
            && !builtin.forms.is_empty()
            && (builtin.is_in_hlsl() || builtin.is_in_c())
    });
    let short = |&element: &Element| (2..=SHORT_LANES).map(move |lanes| element.vector(lanes));
    let mut types: BTreeSet<_> = Element::ALL.iter().flat_map(short).collect();
    let builtins = lacked.clone().map(|builtin| declare(builtin, &mut types)).collect();

    let forms = lacked.flat_map(|builtin| builtin.forms.iter());
    let enums: BTreeSet<_> =
        forms.flat_map(|form| form.params.iter()).filter_map(|p| p.values).collect();
    let mut names = Names::new(TEMPLATES);
    let constants =
        enums.iter().map(|&id| Constants::of_enum(&table[id], "DX_", &mut names)).collect();

    let vectors = grouped(types.into_iter().filter_map(|ty| {
        let guard = if is_16_bit(ty) { HAS_16_BIT } else { "" };
        Some((guard.into(), Vector { element: ty.element().name(), lanes: ty.lanes()? }))
    }));
    let (newest, first_16_bit) = (table.newest_version().minor(), Version::NATIVE_16_BIT.minor());
    let header =
        Header { banner: super::BANNER, newest, first_16_bit, vectors, constants, builtins };
    c_text::render(TEMPLATES, &header)
}

fn is_16_bit(ty: Type) -> bool {
    ty.element().bits() == 16
}

fn grouped<T>(items: impl IntoIterator<Item = (String, T)>) -> Vec<Guarded<T>> {
    let mut groups: IndexMap<String, Vec<T>> = IndexMap::new();
    items.into_iter().for_each(|(guard, item)| groups.entry(guard).or_default().push(item));
    groups.sort_unstable_keys();
    groups.into_iter().map(|(guard, items)| Guarded { guard, items }).collect()
}

/// The tests for being in `versions`, given that the target is in `outer`.
fn version_tests(versions: Versions, outer: Versions) -> impl Iterator<Item = String> {
    let since = Some(versions.since).filter(|&since| since > outer.since);
    let before = versions.before.filter(|_| versions.before != outer.before);
    let since = since.map(|since| format!("DXTAB_SHADER_MINOR >= {}", since.minor()));
    since.into_iter().chain(before.map(|end| format!("DXTAB_SHADER_MINOR < {}", end.minor())))
}

fn declare<'t>(builtin: &'t Builtin, types: &mut BTreeSet<Type>) -> Declared<'t> {
    let language = match (builtin.is_in_hlsl(), builtin.is_in_c()) {
        (true, true) => None,
        (true, false) => Some("defined(__HLSL_VERSION)".into()),
        (false, _) => Some("!defined(__HLSL_VERSION)".into()),
    };
    let tests = [format!("!__has_builtin({})", builtin.name)].into_iter().chain(language);
    let guard: Vec<_> = tests.chain(version_tests(builtin.versions, Versions::ALL)).collect();
    Declared {
        name: &builtin.name,
        doc: comment(&builtin.doc),
        prototypes: builtin.forms.iter().map(|form| comment(&form.describe())).collect(),
        guard: guard.join(" && "),
        attributes: attributes(builtin),
        groups: grouped(declarations(builtin, types)),
    }
}

fn attributes(builtin: &Builtin) -> String {
    // Clang warns of `const` and `pure` on a function with no result.
    let yields = builtin.forms.iter().all(|form| form.result.is_some());
    let all = [
        (true, "__nothrow__"),
        (yields && builtin.has("Const"), "__const__"),
        (yields && builtin.has("Pure"), "__pure__"),
        (builtin.has("NoReturn"), "__noreturn__"),
        (builtin.convergent, "__convergent__"),
    ];
    joined(all.iter().filter(|each| each.0).map(|each| each.1))
}

/// Each overload with its guard. Of two with the same operands, a call would take the first.
fn declarations(builtin: &Builtin, types: &mut BTreeSet<Type>) -> Vec<(String, Declaration)> {
    let (mut seen, mut all) = (FxHashSet::default(), Vec::new());
    let overloads = builtin.forms.iter().flat_map(|form| {
        form.overloads(SourceVar::ever, &form.short_shapes())
            .into_iter()
            .map(move |each| (form, each))
    });
    let overloads: Vec<_> = overloads.collect();
    for mixes in [false, true] {
        for &(form, overload) in &overloads {
            let Some(versions) = versions_of(builtin, form, &overload) else { continue };
            let used: Vec<_> =
                form.patterns().map(|pattern| overload.instantiate(pattern)).collect();
            let operands = &used[..form.params.len()];
            let narrow = used.iter().copied().any(is_16_bit).then(|| HAS_16_BIT.to_string());
            let guard: Vec<_> = version_tests(versions, builtin.versions).chain(narrow).collect();
            let lists = if mixes {
                with_int_literals(form, &overload, operands)
            } else {
                vec![operands.into()]
            };
            for list in lists.into_iter().filter(|list| seen.insert(list.clone())) {
                let result =
                    used.get(operands.len()).map_or("void".into(), |ty| format!("dxtab_{ty}"));
                let symbol = builtin.symbol(operands.iter().copied());
                let declaration =
                    Declaration { result, operands: operand_list(form, &list), symbol };
                all.push((guard.join(" && "), declaration));
            }
            types.extend(used);
        }
    }
    all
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
    Some(Versions {
        since,
        before: Version::possible().find(|&later| later > since && !exists(later)),
    })
}

/// A call such as `ubfe(4, 8, word)` fits the `int` and the `uint` overload equally well, so
/// the `uint` one is also declared with `int` in the places where a literal may stand.
fn with_int_literals(form: &Form, overload: &Overload, operands: &[Type]) -> Vec<Vec<Type>> {
    let places = form.params.iter().zip(operands).enumerate().filter(|(_, (param, ty))| {
        param.passing == Passing::Literal
            && param.ty.0 == Base::Var(0)
            && **ty == Element::UInt.into()
    });
    let places: Vec<_> = places.map(|(at, _)| at).collect();
    if overload.lanes.is_some() || places.len() > MOST_MIXED_OPERANDS {
        return Vec::new();
    }
    let mix = |mask: u32| {
        let mut list = operands.to_vec();
        let chosen = places.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 != 0);
        chosen.for_each(|(_, &at)| list[at] = Element::Int.into());
        list
    };
    (1..(1 << places.len()) - 1).map(mix).collect()
}

//! `[clang.hlsl.NAME]`: the overloads that clang's header declares for an HLSL function.

use dxtab_table::Version;

use crate::clang::overloads::{Definition, ELEMENTS, Overloads, Pattern, Shape};
use crate::diagnostic::{Checked, Context};
use crate::resolve::names::c_identifier;
use crate::syntax::{File, OverloadsEntry, Word};

/// Words for several element types.
const SETS: [(&str, &[&str]); 3] = [
    ("floats", &["half", "float"]),
    ("signed", &["int16_t", "int", "int64_t"]),
    ("unsigned", &["uint16_t", "uint", "uint64_t"]),
];

pub(crate) fn define(cx: &mut Context<'_>, files: &[File]) -> Vec<Overloads> {
    let mut groups = Vec::new();
    for (name, entries) in files.iter().flat_map(|file| file.clang.hlsl.iter()) {
        groups.extend(entries.0.iter().filter_map(|entry| cx.ok(group(name, entry))));
    }
    groups
}

fn group(name: &Word, entry: &OverloadsEntry) -> Checked<Overloads> {
    c_identifier(name.span, name)?;
    let (params, result) = signature(&entry.sig)?;
    let is_fixed = result.is_fixed() && params.iter().all(|(_, ty)| ty.is_fixed());
    if is_fixed != entry.types.is_empty() {
        let message = if is_fixed {
            "`types` is given, but nothing in the signature varies"
        } else {
            "the signature varies, but no `types` are given"
        };
        return Err(entry.sig.error(message));
    }
    let since = entry.since.as_ref().map(|word| {
        let version = Version::from_dxil(word).map(Version::minor);
        version.ok_or_else(|| word.error(format!("unknown DXIL version `{word}`")))
    });
    Ok(Overloads {
        name: name.value.clone(),
        doc: entry.doc.clone().unwrap_or_default(),
        definition: definition(entry, &params)?,
        params,
        result,
        elements: elements(&entry.types)?,
        shapes: shapes(entry.shapes.as_deref())?,
        since: since.transpose()?,
        is_convergent: entry.convergent,
        is_constexpr: entry.constexpr,
    })
}

fn definition(entry: &OverloadsEntry, params: &[(String, Pattern)]) -> Checked<Definition> {
    match (&entry.builtin, &entry.detail, &entry.body) {
        (Some(builtin), None, None) => {
            c_identifier(builtin.span, builtin)?;
            Ok(Definition::Alias(builtin.value.clone()))
        }
        (None, Some(helper), None) => {
            c_identifier(helper.span, helper)?;
            let names: Vec<&str> = params.iter().map(|(name, _)| name.as_str()).collect();
            Ok(Definition::Body(format!("return __detail::{helper}({});", names.join(", "))))
        }
        (None, None, Some(body)) => Ok(Definition::Body(body.trim().into())),
        _ => Err(entry.sig.error("give exactly one of `builtin`, `detail` and `body`")),
    }
}

fn signature(sig: &Word) -> Checked<(Vec<(String, Pattern)>, Pattern)> {
    let malformed =
        || sig.error("this is not a signature").help("write it like `(x: T, n: uint) -> boolN`");
    let pattern = |text: &str| {
        Pattern::parse(text.trim()).ok_or_else(|| {
            sig.error(format!("unknown type `{}`", text.trim())).help(
                "write `T`, `Elem<T>`, or a type of HLSL, in which `N` may stand for T's shape",
            )
        })
    };
    let (list, result) = sig.split_once("->").ok_or_else(malformed)?;
    let list = list.trim().strip_prefix('(').and_then(|list| list.strip_suffix(')'));
    let mut params = Vec::new();
    for param in list.ok_or_else(malformed)?.split_terminator(',') {
        let (name, ty) = param.split_once(':').ok_or_else(malformed)?;
        c_identifier(sig.span, name.trim())?;
        params.push((name.trim().to_owned(), pattern(ty)?));
    }
    Ok((params, pattern(result)?))
}

fn elements(words: &[Word]) -> Checked<Vec<&'static str>> {
    let mut named = Vec::new();
    for word in words {
        if let Some((_, set)) = SETS.iter().find(|(name, _)| *name == word.value) {
            named.extend(*set);
        } else if ELEMENTS.contains(&word.as_str()) {
            named.push(word.as_str());
        } else {
            let known = ELEMENTS.into_iter().chain(SETS.map(|(name, _)| name));
            return Err(word.error(format!("unknown type `{word}`")).suggest(word, known));
        }
    }
    Ok(ELEMENTS.into_iter().filter(|element| named.contains(element)).collect())
}

fn shapes(words: Option<&[Word]>) -> Checked<Vec<Shape>> {
    let Some(words) = words else {
        return Ok([Shape::Scalar].into_iter().chain((2..=4).map(Shape::Vector)).collect());
    };
    let mut shapes = Vec::new();
    for word in words {
        let named = Shape::parse(word).ok_or_else(|| {
            word.error(format!("unknown shape `{word}`"))
                .help("write `scalar`, `vectors`, `matrices`, or a size such as `3` or `4x4`")
        })?;
        if named.iter().any(|shape| shapes.contains(shape)) {
            return Err(word.error(format!("`{word}` repeats a shape")));
        }
        shapes.extend(named);
    }
    Ok(shapes)
}

//! `[semantic.*]`: the system values of signatures.

use dxtab_table::Table;
use dxtab_table::model::{Interpretation, Op, PartValue, Semantic, SemanticUse, SignaturePoint};

use super::names::{self, Namespace};
use super::scope::Scope;
use super::{enums, sets};
use crate::diagnostic::{Checked, Context};
use crate::syntax::{File, SemanticEntry, Word};

pub(super) fn define(cx: &mut Context<'_>, scope: &Scope<'_>, files: &[File]) -> Vec<Semantic> {
    let mut semantics = Vec::new();
    let mut names = Namespace::default();
    let mut spellings = Namespace::default();
    for (name, entry) in files.iter().flat_map(|file| file.semantics.iter()) {
        let spelling = entry.hlsl.as_ref().map_or(String::new(), |hlsl| hlsl.to_uppercase());
        let semantic = names.claim(name.span, name).and_then(|()| {
            spellings.claim(entry.hlsl.as_ref().unwrap_or(name).span, &spelling)?;
            semantic(cx, scope, name, entry)
        });
        if let Some(semantic) = cx.ok(semantic) {
            semantics.push(semantic);
        }
    }
    semantics.sort_by_key(|semantic| semantic.kind);
    semantics
}

fn semantic(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &SemanticEntry,
) -> Checked<Semantic> {
    let table = &scope.table;
    if let Some(hlsl) = &entry.hlsl {
        check_spelling(hlsl)?;
    }
    if let Some(columns) = &entry.columns
        && !(1..=4).contains(&columns.value)
    {
        return Err(columns.error("an element has from 1 to 4 columns"));
    }
    let since = sets::versions(scope, entry.since.as_ref(), None)?.since;
    let types = entry.types.iter().map(|ty| byte(cx, table, "ComponentType", ty));
    Ok(Semantic {
        name: name.to_text(),
        kind: byte(cx, table, Semantic::ENUM, name)?,
        doc: entry.doc.clone().unwrap_or_default().into(),
        hlsl: entry.hlsl.as_ref().map(Word::to_text).unwrap_or_default(),
        since,
        types: types.collect::<Checked<_>>()?,
        columns: entry.columns.as_ref().map(|columns| columns.value),
        op: entry.op.as_ref().map(|op| scope.op(cx, op.span, op)).transpose()?,
        part_values: part_values(cx, table, entry)?.into(),
        uses: uses(cx, table, entry)?.into(),
    })
}

fn check_spelling(hlsl: &Word) -> Checked<()> {
    names::identifier(hlsl.span, "semantic", hlsl)?;
    if !hlsl.starts_with(Semantic::PREFIX) || hlsl.ends_with(|last: char| last.is_ascii_digit()) {
        let error = hlsl.error(format!("`{hlsl}` is no name for a system value"));
        return Err(error.help("it must start with `SV_`, and digits at its end would be an index"));
    }
    Ok(())
}

/// The number of a value of the enum `of`.
fn number(cx: &Context<'_>, table: &Table, of: &str, value: &Word) -> Checked<u64> {
    let Some(known) = table.enum_named(of) else {
        let error = cx.unknown(value.span, "enum", of, []);
        return Err(error.help("`[semantic.*]` names its values, so define it"));
    };
    enums::value_of(known, value.span, value)
}

fn byte(cx: &Context<'_>, table: &Table, of: &str, value: &Word) -> Checked<u8> {
    let number = number(cx, table, of, value)?;
    let message = || format!("`{value}` is {number}, but a signature has a byte for it");
    u8::try_from(number).map_err(|_| value.error(message()))
}

fn part_values(cx: &Context<'_>, table: &Table, entry: &SemanticEntry) -> Checked<Vec<PartValue>> {
    let mut values = Vec::new();
    for (domain, rows) in entry.part_values.iter() {
        let domain = Some(byte(cx, table, "TessellatorDomain", domain)?);
        values.push(PartValue { domain, rows: rows.clone().into() });
    }
    if let Some(value) = entry.part_value {
        values.push(PartValue { domain: None, rows: vec![value].into() });
    }
    Ok(values)
}

fn point(word: &Word) -> Checked<SignaturePoint> {
    sets::keyword(word, "signature point", SignaturePoint::ALL, SignaturePoint::name)
}

fn uses(cx: &Context<'_>, table: &Table, entry: &SemanticEntry) -> Checked<Vec<SemanticUse>> {
    let mut uses: Vec<SemanticUse> = Vec::new();
    for (key, points) in entry.at.iter() {
        let interpretation =
            sets::keyword(key, "interpretation", Interpretation::ALL, Interpretation::name)?;
        for word in points.iter() {
            let point = point(word)?;
            if uses.iter().any(|known| known.point == point) {
                return Err(word.error(format!("`{word}` is listed twice")));
            }
            uses.push(SemanticUse { point, interpretation, shader_flags: 0 });
        }
    }
    for (flag, points) in entry.shader_flags.iter() {
        let flag = number(cx, table, Op::SHADER_FLAGS, flag)?;
        for word in points.iter() {
            let point = point(word)?;
            let Some(known) = uses.iter_mut().find(|known| known.point == point) else {
                return Err(word.error(format!("`at` does not list `{word}`")));
            };
            known.shader_flags |= flag;
        }
    }
    uses.sort_by_key(|known| known.point as u8);
    Ok(uses)
}

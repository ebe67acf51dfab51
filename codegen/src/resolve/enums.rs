//! `[enum.*]`: the named values of operands.

use dxtab_table::StageSet;
use dxtab_table::model::{Enum, EnumId, EnumValue, Need, Scalar};
use rustc_hash::FxHashMap;

use super::names::{self, Namespace};
use super::scope::Scope;
use super::sets;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{EnumEntry, File, NeedEntry, Word};

pub(super) fn define<'a>(cx: &mut Context<'_>, scope: &mut Scope<'a>, files: &'a [File]) {
    let mut in_snake_case = Namespace::default();
    for (name, entry) in files.iter().flat_map(|file| file.enums.iter()) {
        let named = names::type_name(name.span, "an enum", name)
            .and_then(|()| scope.type_names.claim(name.span, name))
            .and_then(|()| in_snake_case.claim_snake_case(name.span, name));
        match cx.ok(named).and(resolve(cx, scope, name, entry)) {
            Some(resolved) => {
                scope.enums.insert(name, EnumId(scope.table.enums.len() as u32));
                scope.table.enums.to_mut().push(resolved);
            }
            None => cx.mark_broken(name),
        }
    }
}

fn resolve(
    cx: &mut Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &EnumEntry,
) -> Option<Enum> {
    let ty = cx.ok(integer_type(entry))?;
    if entry.values.is_empty() {
        cx.report(name.error(format!("`{name}` has no values")));
        return None;
    }
    let values = values(cx, name, entry, ty)?;
    let mut resolved = Enum {
        name: name.to_text(),
        doc: entry.doc.clone().unwrap_or_default().into(),
        bits: ty.bits(),
        flags: entry.flags,
        values: values.into(),
        needs: Vec::new().into(),
        unrestricted: None,
    };
    if let Some(word) = &entry.unrestricted {
        if !entry.flags {
            cx.report(word.error("only an enum of `flags` has combinations"));
        }
        resolved.unrestricted = Some(cx.ok(value_of(&resolved, word.span, word))?);
    }
    let needs: Vec<_> =
        entry.needs.iter().map(|(word, entry)| need(cx, scope, &resolved, word, entry)).collect();
    resolved.needs = cx.all(needs)?.into();
    Some(resolved)
}

fn integer_type(entry: &EnumEntry) -> Checked<Scalar> {
    let Some(word) = &entry.ty else { return Ok(Scalar::I32) };
    match Scalar::from_name(word) {
        Some(scalar @ Scalar::Int(8 | 16 | 32 | 64)) => Ok(scalar),
        _ => Err(word
            .error(format!("an enum cannot have the type `{word}`"))
            .help("use i8, i16, i32 or i64")),
    }
}

fn values(
    cx: &mut Context<'_>,
    name: &Word,
    entry: &EnumEntry,
    ty: Scalar,
) -> Option<Vec<EnumValue>> {
    // TOML has no greater integer than `i64::MAX`.
    let greatest = i64::try_from(ty.mask()).unwrap_or(i64::MAX);
    let mut taken = Namespace::default();
    let mut numbers = FxHashMap::default();
    cx.all(entry.values.iter().map(|(word, number)| {
        names::capitalised(word.span, "a value", word)?;
        taken.claim_snake_case(word.span, word)?;
        if !(0..=greatest).contains(&number.value) {
            let error = number.error(format!("{number} does not fit `{name}`"));
            return Err(error.help(format!("its values are `{ty}`, from 0 to {greatest}")));
        }
        if let Some((other, first)) = numbers.insert(number.value, (word, number.span)) {
            let error = number.error(format!("`{word}` has the same value as `{other}`"));
            return Err(error.also(first, "first used here"));
        }
        Ok(EnumValue { name: word.to_text(), value: number.cast_unsigned() })
    }))
}

/// Where the value called `name` may be used.
fn need(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    owner: &Enum,
    name: &Word,
    entry: &NeedEntry,
) -> Checked<Need> {
    let value = value_of(owner, name.span, name)?;
    if owner.flags && value == 0 {
        let message = format!("`{name}` has no bits, so what it needs would hold for every value");
        return Err(name.error(message).help("restrict the op instead"));
    }
    let since = sets::versions(scope, entry.since.as_ref(), None)?.since;
    let stages = match &entry.stages {
        Some(list) => sets::stages(cx, scope, name, list)?,
        None => StageSet::ALL,
    };
    Ok(Need { name: name.to_text(), value, since, stages })
}

pub(crate) fn value_of(owner: &Enum, span: Span, name: &str) -> Checked<u64> {
    owner.value(name).ok_or_else(|| {
        Diagnostic::new(span, format!("`{}` has no value `{name}`", owner.name))
            .suggest(name, owner.values.iter().map(|known| &*known.name))
    })
}

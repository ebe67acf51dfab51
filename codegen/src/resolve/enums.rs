//! `[enum.*]`: the named values of operands.

use dxtab_table::StageSet;
use dxtab_table::model::{Enum, EnumId, EnumValue, Need, Scalar};

use super::names::{self, Namespace};
use super::scope::Scope;
use super::sets;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{EnumEntry, File, Word};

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
    let ty =
        cx.ok(entry.ty.as_ref().map_or(Ok(Scalar::I32), |ty| match Scalar::from_name(ty) {
            Some(scalar @ Scalar::Int(8 | 16 | 32 | 64)) => Ok(scalar),
            _ => Err(Diagnostic::new(ty.span, format!("an enum cannot have the type `{ty}`"))
                .help("use i8, i16, i32 or i64")),
        }))?;
    if entry.values.is_empty() {
        cx.report(Diagnostic::new(name.span, format!("`{name}` has no values")));
        return None;
    }
    let mut taken = Namespace::default();
    let mut numbers = rustc_hash::FxHashMap::default();
    let values = cx.all(entry.values.iter().map(|(word, number)| {
        names::capitalised(word.span, "a value", word)?;
        taken.claim_snake_case(word.span, word)?;
        let value = u64::try_from(number.value)
            .ok()
            .filter(|&value| value <= ty.mask())
            .ok_or_else(|| {
                Diagnostic::new(number.span, format!("{number} does not fit `{name}`")).help(
                    format!("its values are `{ty}`, from 0 to {}", ty.mask().min(i64::MAX as u64)),
                )
            })?;
        match numbers.insert(value, (word, number.span)) {
            Some((other, first)) => Err(Diagnostic::new(
                number.span,
                format!("`{word}` has the same value as `{other}`"),
            )
            .also(first, "first used here")),
            None => Ok(EnumValue { name: word.value.clone().into(), value }),
        }
    }))?;
    let mut resolved = Enum {
        name: name.value.clone().into(),
        doc: entry.doc.clone().unwrap_or_default().into(),
        bits: ty.bits(),
        flags: entry.flags,
        values: values.into(),
        needs: Vec::new().into(),
        unrestricted: None,
    };
    if let Some(word) = &entry.unrestricted {
        if !entry.flags {
            cx.report(Diagnostic::new(word.span, "only an enum of `flags` has combinations"));
        }
        resolved.unrestricted = Some(cx.ok(value_of(&resolved, word.span, word))?);
    }
    let needs = entry.needs.iter().map(|(word, need)| {
        let stages = need.stages.as_ref().map(|list| sets::stages(cx, scope, word, list));
        let value = value_of(&resolved, word.span, word)?;
        if entry.flags && value == 0 {
            let why = format!("`{word}` has no bits, so what it needs would hold for every value");
            return Err(Diagnostic::new(word.span, why).help("restrict the op instead"));
        }
        Ok(Need {
            name: word.value.clone().into(),
            value,
            since: sets::versions(scope, need.since.as_ref(), None)?.since,
            stages: stages.unwrap_or(Ok(StageSet::ALL))?,
        })
    });
    let needs: Vec<_> = needs.collect();
    resolved.needs = cx.all(needs)?.into();
    Some(resolved)
}

pub(crate) fn value_of(owner: &Enum, span: Span, name: &str) -> Checked<u64> {
    owner.value(name).ok_or_else(|| {
        Diagnostic::new(span, format!("`{}` has no value `{name}`", owner.name))
            .suggest(name, owner.values.iter().map(|known| &*known.name))
    })
}

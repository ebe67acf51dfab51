//! `[llvm.intrinsic]`: the intrinsics that a table declares for LLVM in so many words.

use std::collections::BTreeMap;

use crate::diagnostic::{Checked, Context};
use crate::llvm::{Intrinsic, IntrinsicType};
use crate::resolve::{intrinsics, names};
use crate::syntax::{LlvmIntrinsic, LlvmSection, Word};

/// A later section's entry replaces that of an earlier one.
pub(crate) fn read(cx: &mut Context<'_>, sections: &[&LlvmSection]) -> BTreeMap<String, Intrinsic> {
    let entries = sections.iter().flat_map(|section| section.declarations.iter());
    let declared = entries.filter_map(|(name, entry)| cx.ok(intrinsic(name, entry)));
    declared.map(|intrinsic| (intrinsic.name.clone(), intrinsic)).collect()
}

fn intrinsic(name: &Word, entry: &LlvmIntrinsic) -> Checked<Intrinsic> {
    intrinsics::check_spelling(name)?;
    let words = || entry.results.iter().chain(&entry.operands);
    let mut types = words().map(ty).collect::<Checked<Vec<_>>>()?;
    let overloaded = types.iter().filter(|ty| ty.is_overloaded()).count();
    for (word, ty) in words().zip(&types) {
        if let Some(number) = ty.last_reference().filter(|&number| number >= overloaded) {
            let error = word.error(format!("`{name}` has no overloaded type {number}"));
            return Err(error.note("they are those that start with `any`, counted from 0"));
        }
    }
    for property in &entry.properties {
        names::identifier(property.span, "a property", property)?;
    }
    let operands = types.split_off(entry.results.len());
    let properties = entry.properties.iter().map(|property| property.value.clone()).collect();
    Ok(Intrinsic { name: name.value.clone(), results: types, operands, properties })
}

fn ty(word: &Word) -> Checked<IntrinsicType> {
    IntrinsicType::parse(word).ok_or_else(|| {
        word.error(format!("`{word}` is no type of an intrinsic"))
            .help("write one like `i32`, `anyfloat`, `T0`, `elem(T0)` or `shape(T0, i1)`")
    })
}

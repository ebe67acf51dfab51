//! Takes the signature of a library function apart. Its types are HLSL, so clang checks those.

use crate::diagnostic::Checked;
use crate::library::{Param, Passing};
use crate::resolve::names;
use crate::syntax::Word;

/// Returns the operands and the result's type.
pub(super) fn parse(sig: &Word) -> Checked<(Vec<Param>, String)> {
    let parts = sig.trim().strip_prefix('(').and_then(|rest| rest.rsplit_once("->"));
    let parts = parts.and_then(|(list, result)| Some((list.trim_end().strip_suffix(')')?, result)));
    let Some((list, result)) = parts.filter(|(_, result)| !result.trim().is_empty()) else {
        return Err(sig.error("expected a signature, such as `(x: T) -> T`"));
    };
    let mut params: Vec<Param> = Vec::new();
    for text in split_at_commas(list) {
        let param = parse_param(sig, text)?;
        if params.iter().any(|earlier| earlier.name == param.name) {
            return Err(sig.error(format!("two operands are named `{}`", param.name)));
        }
        params.push(param);
    }
    Ok((params, result.trim().to_owned()))
}

/// `name: Type` or `name: Type = default`
fn parse_param(sig: &Word, text: &str) -> Checked<Param> {
    let Some((name, rest)) = text.split_once(':').filter(|(_, rest)| !rest.trim().is_empty())
    else {
        let message = format!("expected a name and its type, such as `x: float`, found `{text}`");
        return Err(sig.error(message));
    };
    let name = name.trim();
    names::identifier(sig.span, "an operand", name)?;
    let (ty, default) = match rest.split_once('=') {
        Some((ty, default)) => (ty.trim(), Some(default.trim().to_owned())),
        None => (rest.trim(), None),
    };
    let inside = |wrapper: &str| ty.strip_prefix(wrapper)?.strip_suffix('>');
    let (passing, ty) = if let Some(inner) = inside("Out<") {
        (Passing::Out, inner)
    } else if let Some(inner) = inside("Ref<") {
        (Passing::Ref, inner)
    } else {
        (Passing::In, ty)
    };
    Ok(Param { name: name.to_owned(), ty: ty.trim().to_owned(), passing, default })
}

/// The items of a list. A comma inside brackets belongs to its item, and one may end the list.
fn split_at_commas(list: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let items = list.split(|character| {
        match character {
            '<' | '(' => depth += 1,
            '>' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    });
    let mut items: Vec<_> = items.map(str::trim).collect();
    items.pop_if(|last| last.is_empty());
    items
}

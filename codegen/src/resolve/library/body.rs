//! Reads the body of a library function: what it calls, and where its value starts.

use dxtab_table::library_name;
use dxtab_table::model::BUILTIN_PREFIX;

use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::library::{Code, is_name_character};
use crate::resolve::scope::{Scope, sorted};
use crate::syntax::Word;

pub(super) fn compile(cx: &Context<'_>, scope: &Scope<'_>, body: &Word) -> Checked<Code> {
    let mut code = Code::default();
    let mut text = String::with_capacity(body.len());
    let mut offset = 0;
    let is_in_path = |character: char| is_name_character(character) || character == '.';
    for piece in body.split_inclusive(|character| !is_in_path(character)) {
        let path = piece.trim_end_matches(|character| !is_in_path(character));
        if let Some(intrinsic) = path.strip_prefix("llvm.") {
            let span = cx.within(body, offset..offset + path.len());
            if !scope.intrinsics.contains(intrinsic) {
                return Err(cx.unknown(span, "intrinsic", intrinsic, sorted(&scope.intrinsics)));
            }
            let Some(function) = library_name::function_for(intrinsic) else {
                return Err(Diagnostic::new(span, format!("HLSL cannot call `{intrinsic}`")).help(
                    "in the name of its rule, `_` must stand between two letters or digits",
                ));
            };
            text += &function;
            text += &piece[path.len()..];
            code.intrinsics.insert(intrinsic.to_owned());
        } else {
            if path.starts_with(BUILTIN_PREFIX) && scope.table.builtin(path).is_some() {
                code.builtins.insert(path.to_owned());
            }
            text += piece;
        }
        offset += piece.len();
    }

    let Some(start) = start_of_value(&text) else {
        return Err(body.error("the brackets of this body do not pair up"));
    };
    code.statements = text[..start].trim().to_owned();
    code.value = text[start..].trim().to_owned();
    Ok(code)
}

/// The offset after the last statement. `None` if the brackets are not balanced.
fn start_of_value(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut start = 0;
    for (offset, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 && matches!(character, ';' | '}') {
            start = offset + 1;
        }
    }
    (depth == 0).then_some(start)
}

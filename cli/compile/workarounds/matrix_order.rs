//! Chooses the default order of matrices, which is the only order that clang 23 copies correctly.

use dxtab_table::Diagnostic;

use super::matrix_uses;
use crate::compile::Result;
use crate::compile::ast::{Ast, Node};
use crate::compile::orientation::Orientation;
use crate::compile::preprocessed::{Line, Preprocessed, Word};

/// Clang ignores `#pragma pack_matrix`. One that comes before every matrix does the flag's work.
pub fn orientation_after_pragmas(source: &Preprocessed, flag: Orientation) -> Result<Orientation> {
    let mut orientation = flag;
    let mut has_seen_matrix = false;
    for line in source.lines() {
        let Some(stated) = pragma(&line) else {
            has_seen_matrix |= line.words().any(|word| is_matrix_type(word.text));
            continue;
        };
        if stated != orientation && has_seen_matrix {
            let error = Diagnostic::error("clang cannot change the order of matrices midway")
                .help("put the pragma before the first matrix");
            return Err(vec![line.position.attach_to(error)]);
        }
        orientation = stated;
    }
    Ok(orientation)
}

/// The order that a line states, if it is a `#pragma pack_matrix`.
fn pragma(line: &Line<'_>) -> Option<Orientation> {
    let words: Vec<&str> = line.words().map(|word| word.text).collect();
    match words[..] {
        ["pragma", "pack_matrix", keyword] => Orientation::from_keyword(keyword),
        _ => None,
    }
}

/// Whether a word is `matrix`, or a name such as `float2x3`.
fn is_matrix_type(word: &str) -> bool {
    word == "matrix" || matches!(word.as_bytes(), [_, .., b'1'..=b'4', b'x', b'1'..=b'4'])
}

/// The default order to compile with. That is `wanted`, unless clang would get the shader wrong
/// with it. Then it is the other order, if clang gets that right and the application cannot tell.
pub fn safe_orientation(
    source: &Preprocessed,
    ast: &Ast<'_>,
    entry: &str,
    wanted: Orientation,
) -> Result<Orientation> {
    let code = ast.used_code(entry);
    let errors = matrix_uses::check_orders(&code, wanted);
    if errors.is_empty() {
        return Ok(wanted);
    }
    let is_visible = source.words().any(may_move_matrix) || interface_has_default_order(ast, entry);
    if !is_visible && matrix_uses::check_orders(&code, wanted.other()).is_empty() {
        return Ok(wanted.other());
    }
    Err(errors)
}

/// A byte-address buffer's `Load<float4x4>` and `Store` follow the default order too.
fn may_move_matrix(word: Word<'_>) -> bool {
    word.text == "RWByteAddressBuffer" || (word.text == "Load" && word.rest.starts_with('<'))
}

/// Whether a field, a global, or an input or output of the entry point has a matrix that states no
/// order.
fn interface_has_default_order(ast: &Ast<'_>, entry: &str) -> bool {
    let is_users = |node: &Node<'_>| node.position().is_users();
    let is_private = |node: Node<'_>| match node.kind() {
        "FunctionDecl" => node.name() != entry,
        "CXXMethodDecl" | "CompoundStmt" => true,
        _ => node.has_word("implicit"),
    };
    // The typedefs so far that stand for such a matrix.
    let mut aliases = Vec::new();
    for node in ast.declarations().filter(is_users).flat_map(|root| root.walk(is_private)) {
        if !has_default_order(node, &aliases) {
            continue;
        }
        let is_static = node.details().contains("' static");
        match node.kind() {
            "TypedefDecl" | "TypeAliasDecl" => aliases.push(node.name()),
            "FieldDecl" | "ParmVarDecl" | "FunctionDecl" => return true,
            "VarDecl" if !is_static && !node.written_type().contains("groupshared") => return true,
            _ => {}
        }
    }
    false
}

fn has_default_order(declaration: Node<'_>, aliases: &[&str]) -> bool {
    let ty = declaration.written_type();
    if Orientation::of_type(ty).is_some() {
        return false;
    }
    let mut words = ty.split(|character: char| !character.is_alphanumeric() && character != '_');
    declaration.resolved_type().contains("matrix<")
        || words.any(|word| is_matrix_type(word) || aliases.contains(&word))
}

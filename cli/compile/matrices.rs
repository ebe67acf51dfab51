//! Chooses the default order of matrices, which is the only order that clang 23 copies correctly.
//! Each workaround has a test in `tests/tools/compile.rs` that fails once clang no longer needs it.

use dxtab_table::Diagnostic;

use super::ast::{Ast, Node};
use super::orientation::Orientation;
use super::preprocessed::Preprocessed;
use super::{Result, matrix_uses};

/// Clang ignores `#pragma pack_matrix`. One that comes before every matrix does the flag's work.
pub(super) fn default_orientation(source: &Preprocessed, flag: Orientation) -> Result<Orientation> {
    let mut orientation = flag;
    let mut has_seen_matrix = false;
    for line in source.lines() {
        let words: Vec<&str> = line.words().map(|(word, _)| word).collect();
        let ["pragma", "pack_matrix", stated] = words[..] else {
            has_seen_matrix |= words.into_iter().any(is_matrix_type);
            continue;
        };
        let Some(stated) = Orientation::ALL.into_iter().find(|it| it.keyword() == stated) else {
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

fn is_matrix_type(word: &str) -> bool {
    word == "matrix" || matches!(word.as_bytes(), [_, .., b'1'..=b'4', b'x', b'1'..=b'4'])
}

pub(super) fn are_used(source: &Preprocessed) -> bool {
    source.words().any(|(word, _)| is_matrix_type(word))
}

/// The default to compile with. If each matrix that the application can see states its order, the
/// default makes no difference to it, and may be the one that clang gets right.
pub(super) fn safe_orientation(
    source: &Preprocessed,
    ast: &Ast<'_>,
    entry: &str,
    default: Orientation,
) -> Result<Orientation> {
    let errors = matrix_uses::miscompiled(ast, entry, default);
    if errors.is_empty() {
        return Ok(default);
    }
    let other = match default {
        Orientation::ColumnMajor => Orientation::RowMajor,
        Orientation::RowMajor => Orientation::ColumnMajor,
    };
    // A byte-address buffer's `Load<float4x4>` and `Store` follow the default too.
    let may_move_matrices = source.words().any(|(word, rest)| {
        word == "RWByteAddressBuffer" || word == "Load" && rest.trim_start().starts_with('<')
    });
    if may_move_matrices
        || shows_default_order(ast, entry)
        || !matrix_uses::miscompiled(ast, entry, other).is_empty()
    {
        return Err(errors);
    }
    Ok(other)
}

/// Whether a field, a global, or an input or output of the entry point has a matrix with no order.
fn shows_default_order(ast: &Ast<'_>, entry: &str) -> bool {
    let mut matrix_names = Vec::new();
    let mut pending: Vec<Node<'_>> =
        ast.declarations().filter(|it| it.position().is_users()).collect();
    pending.reverse();
    while let Some(node) = pending.pop() {
        let ty = node.written_type();
        let mut words = ty.split(|it: char| !it.is_alphanumeric() && it != '_');
        let has_default_order = Orientation::of_type(ty).is_none()
            && (node.resolved_type().contains("matrix<")
                || words.any(|word| is_matrix_type(word) || matrix_names.contains(&word)));
        let is_visible = match node.kind() {
            "FieldDecl" | "ParmVarDecl" => true,
            "VarDecl" => !node.details().contains("' static") && !ty.contains("groupshared"),
            "FunctionDecl" => node.name() == entry,
            _ => false,
        };
        if has_default_order && is_visible {
            return true;
        }
        if has_default_order && matches!(node.kind(), "TypedefDecl" | "TypeAliasDecl") {
            matrix_names.push(node.name());
        }
        let is_code = matches!(node.kind(), "FunctionDecl" | "CXXMethodDecl" | "CompoundStmt");
        if (is_visible || !is_code) && !node.words().any(|word| word == "implicit") {
            pending.extend(node.children().collect::<Vec<_>>().into_iter().rev());
        }
    }
    false
}

//! The order of a matrix's elements in memory, which clang 23 gets right only if it is the default.
//! Each workaround has a test in `tests/tools/compile.rs` that fails once clang no longer needs it.

use dxtab_table::Diagnostic;

use super::Result;
use super::ast::{Ast, Node};
use super::preprocessed::Preprocessed;

/// How a matrix lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    ColumnMajor,
    RowMajor,
}

impl Orientation {
    const ALL: [Self; 2] = [Self::ColumnMajor, Self::RowMajor];

    fn keyword(self) -> &'static str {
        match self {
            Self::ColumnMajor => "column_major",
            Self::RowMajor => "row_major",
        }
    }

    pub(super) fn flag(self) -> &'static str {
        match self {
            Self::ColumnMajor => "-fmatrix-memory-layout=column-major",
            Self::RowMajor => "-fmatrix-memory-layout=row-major",
        }
    }

    /// The one that a type states, as clang spells it.
    pub(super) fn of_type(spelling: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| spelling.contains(&format!("(({}))", it.keyword())))
    }
}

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

pub(super) fn needs_syntax_tree(source: &Preprocessed) -> bool {
    Orientation::ALL.into_iter().any(|orientation| source.has_word(orientation.keyword()))
}

/// The default to compile with. If each matrix that the application can see states its order, the
/// default makes no difference to it, and may be the one that clang gets right.
pub(super) fn safe_orientation(
    source: &Preprocessed,
    ast: &Ast<'_>,
    entry: &str,
    default: Orientation,
) -> Result<Orientation> {
    let Err(errors) = refuse_reordered_matrices(ast, entry, default) else { return Ok(default) };
    let other = match default {
        Orientation::ColumnMajor => Orientation::RowMajor,
        Orientation::RowMajor => Orientation::ColumnMajor,
    };
    // A byte-address buffer's `Load<float4x4>` and `Store` follow the default too.
    let may_move_matrices = source.words().any(|(word, rest)| {
        word == "RWByteAddressBuffer" || word == "Load" && rest.trim_start().starts_with('<')
    });
    if may_move_matrices || shows_default_order(ast, entry) {
        return Err(errors);
    }
    refuse_reordered_matrices(ast, entry, other).map_err(|_| errors)?;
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

/// Clang does not reorder the elements when it reads or writes a whole matrix whose order is not
/// the default. Its elements, its rows and its use in a builtin are right.
fn refuse_reordered_matrices(ast: &Ast<'_>, entry: &str, default: Orientation) -> Result<()> {
    let is_reordered = |node: Node<'_>| {
        let ty = node.resolved_type();
        Orientation::of_type(node.written_type()).is_some_and(|stated| stated != default)
            && ty.contains("matrix<")
            // One row or one column lies alike in both orders.
            && !ty.contains(", 1")
    };
    let is_dead = |node: Node<'_>| {
        node.kind() == "FunctionDecl" && !node.words().any(|word| word == "used" || word == entry)
    };
    let mut errors = Vec::new();
    let code = ast.declarations().filter(|&it| it.position().is_users() && !is_dead(it));
    for parent in code.flat_map(Node::descendants) {
        let callee = parent.children().next().filter(|_| parent.kind() == "CallExpr");
        if callee.is_some_and(|callee| callee.details().ends_with("<BuiltinFnToFnPtr>")) {
            continue;
        }
        for node in parent.children().filter(|&it| moves_whole_value(it) && is_reordered(it)) {
            let stated = Orientation::of_type(node.written_type()).map_or("", Orientation::keyword);
            let flag = if default == Orientation::ColumnMajor { "-Zpr" } else { "-Zpc" };
            let message = format!("clang would mix up the elements of this `{stated}` matrix");
            let help =
                format!("read and write it by rows, or make that order the default: `{flag}`");
            errors.push(node.position().attach_to(Diagnostic::error(message).help(help)));
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn moves_whole_value(node: Node<'_>) -> bool {
    let details = node.details();
    match node.kind() {
        "ImplicitCastExpr" => details.contains("<LValueToRValue>"),
        "BinaryOperator" => details.ends_with("'='"),
        "VarDecl" => node.children().any(|child| !child.kind().ends_with("Attr")),
        kind => kind == "CompoundAssignOperator" || kind == "HLSLOutArgExpr",
    }
}

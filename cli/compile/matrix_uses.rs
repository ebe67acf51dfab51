//! Finds the uses of matrices that clang 23 compiles wrongly.
//!
//! It does not reorder the elements when a whole matrix moves between two orders. And it takes a
//! swizzle of a row, as in `m[3].xyz`, to be of a column-major matrix. And it does not convert the
//! scalar in a cast such as `(float2x2)1`.

use dxtab_table::Diagnostic;

use super::ast::{Ast, Node};
use super::orientation::Orientation;

pub(super) fn miscompiled(ast: &Ast<'_>, entry: &str, default: Orientation) -> Vec<Diagnostic> {
    let is_dead = |node: Node<'_>| {
        node.kind() == "FunctionDecl" && !node.words().any(|word| word == "used" || word == entry)
    };
    let checker = Checker { default };
    let mut errors = Vec::new();
    let code = ast.declarations().filter(|&it| it.position().is_users() && !is_dead(it));
    for node in code.flat_map(Node::descendants) {
        if checker.swizzles_a_row_in_memory(node) {
            let error = Diagnostic::error("clang would take the wrong elements of this row")
                .note("it cannot swizzle a row of a row-major matrix")
                .help("copy the row to a vector first, or name the elements, as in `m._m30_m31`");
            errors.push(node.position().attach_to(error));
        }
        if fills_without_converting(node) {
            let error = Diagnostic::error("clang would fill this matrix with the scalar's bits")
                .help("give the scalar the type of the elements first, as in `(float2x2)1.0`");
            errors.push(node.position().attach_to(error));
        }
        for moved in checker.moves_between_orders(node) {
            let error = Diagnostic::error("clang would mix up the elements of this matrix")
                .note("it cannot copy between `row_major` and `column_major`")
                .help("copy it row by row, or give both the same order, as with `-Zpr`");
            errors.push(moved.position().attach_to(error));
        }
    }
    errors
}

struct Checker {
    default: Orientation,
}

impl Checker {
    /// Whether a type states the order that is not the default.
    fn is_unusual(&self, ty: &str) -> bool {
        Orientation::of_type(ty).is_some_and(|stated| stated != self.default)
    }

    fn swizzles_a_row_in_memory(&self, node: Node<'_>) -> bool {
        if node.kind() != "ExtVectorElementExpr" {
            return false;
        }
        let row = node.descendants().skip(1).find(|inner| inner.kind() != "ParenExpr");
        let row = row.filter(|row| row.kind() == "MatrixSingleSubscriptExpr");
        row.and_then(|row| row.children().next()).is_some_and(|matrix| {
            let order = Orientation::of_type(matrix.written_type()).unwrap_or(self.default);
            order == Orientation::RowMajor && has_two_orders(matrix)
        })
    }

    /// The children of `parent` that it takes in another order than they have.
    fn moves_between_orders<'n>(&self, parent: Node<'n>) -> Vec<Node<'n>> {
        let children: Vec<Node<'n>> = parent.children().collect();
        let mut wrong = Vec::new();
        for (index, &child) in children.iter().enumerate() {
            if !has_two_orders(child) {
                continue;
            }
            let is_unusual = self.is_unusual(child.written_type());
            let is_right = match child.kind() {
                // What a call of these is given, or gives, is not in the tree.
                "ParmVarDecl" => !is_unusual || parent.kind() == "FunctionDecl",
                "CallExpr" | "CXXMemberCallExpr" | "InitListExpr" | "HLSLOutArgExpr"
                    if is_unusual =>
                {
                    false
                }
                kind if kind.ends_with("Decl") || kind.ends_with("Type") || is_place(child) => true,
                _ => self.takes_unusual(parent, &children, index).is_none_or(|it| it == is_unusual),
            };
            if !is_right {
                wrong.push(child);
            }
        }
        wrong
    }

    /// Whether `parent` takes its child in the unusual order. `None` if it takes any.
    fn takes_unusual(&self, parent: Node<'_>, children: &[Node<'_>], index: usize) -> Option<bool> {
        match parent.kind() {
            "CallExpr" if children[0].details().ends_with("<BuiltinFnToFnPtr>") => None,
            "CallExpr" => {
                let parameter = parameters(children[0].written_type()).nth(index.checked_sub(1)?);
                Some(parameter.is_some_and(|ty| self.is_unusual(ty)))
            }
            "VarDecl" | "ParenExpr" => Some(self.is_unusual(parent.written_type())),
            "BinaryOperator" | "CompoundAssignOperator" if is_place(children[0]) => {
                Some(self.is_unusual(children[0].written_type()))
            }
            _ => Some(false),
        }
    }
}

fn fills_without_converting(cast: Node<'_>) -> bool {
    let is_fill = cast.details().ends_with("<HLSLAggregateSplatCast>");
    let Some(arguments) = cast.resolved_type().strip_prefix("matrix<").filter(|_| is_fill) else {
        return false;
    };
    let Some(scalar) = cast.children().next() else { return false };
    let element = representation(arguments.split(',').next().unwrap_or_default());
    // The bits of a zero are right for either.
    let is_zero = scalar.kind() == "IntegerLiteral" && scalar.details().ends_with("'int' 0");
    element != representation(scalar.resolved_type()) && !(is_zero && element == "float")
}

/// One name for the scalar types that have the same bits for the same small number.
fn representation(scalar: &str) -> &str {
    match scalar.trim_start_matches("const ").trim_start_matches("unsigned ") {
        "uint" | "int32_t" | "uint32_t" => "int",
        "int16_t" | "uint16_t" => "short",
        "int64_t" | "uint64_t" => "long",
        "float16_t" => "half",
        "float32_t" => "float",
        "float64_t" => "double",
        other => other,
    }
}

/// A single row or column lies alike in both orders.
fn has_two_orders(node: Node<'_>) -> bool {
    let Some((before, sizes)) = node.resolved_type().split_once("matrix<") else { return false };
    !before.contains('(') && !sizes.contains(", 1") && !sizes.contains(" (")
}

fn is_place(expression: Node<'_>) -> bool {
    expression.details().contains("' lvalue")
}

/// The parameters in a type such as `float (*)(int, matrix<float, 2, 3>)`.
fn parameters(pointer: &str) -> impl Iterator<Item = &str> {
    let list = pointer.split_once("(*)(").map_or("", |(_, list)| list);
    let mut depth = 0;
    list.split(move |it: char| {
        depth += i32::from(matches!(it, '<' | '(')) - i32::from(matches!(it, '>' | ')'));
        it == ',' && depth == 0
    })
}

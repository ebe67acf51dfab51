//! Finds the uses of matrices that clang 23 compiles wrongly. There are three:
//!
//! - It does not reorder the elements when a whole matrix moves from one order to the other.
//! - It takes a swizzle of a row, as in `m[3].xyz`, to be of a column-major matrix.
//! - It does not convert the scalar in a cast such as `(float2x2)1`.

use dxtab_table::Diagnostic;

use crate::compile::ast::Node;
use crate::compile::orientation::Orientation;

/// The errors of the first two kinds, if a matrix that states no order has the `default` one.
pub(super) fn check_orders(code: &[Node<'_>], default: Orientation) -> Vec<Diagnostic> {
    let orders = Orders { default };
    let mut errors = Vec::new();
    for &node in code {
        if orders.swizzles_row_of_row_major(node) {
            let error = Diagnostic::error("clang would take the wrong elements of this row")
                .note("it cannot swizzle a row of a row-major matrix")
                .help("copy the row to a vector first, or name the elements, as in `m._m30_m31`");
            errors.push(node.position().attach_to(error));
        }
        if order_matters(node) && orders.changes_order(node) {
            let error = Diagnostic::error("clang would mix up the elements of this matrix")
                .note("it cannot copy between `row_major` and `column_major`")
                .help("copy it row by row, or give both the same order, as with `-Zpr`");
            errors.push(node.position().attach_to(error));
        }
    }
    errors
}

/// The errors of the third kind.
pub(super) fn check_casts(code: &[Node<'_>]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for &node in code {
        if fills_without_converting(node) {
            let error = Diagnostic::error("clang would fill this matrix with the scalar's bits")
                .help("give the scalar the type of the elements first, as in `(float2x2)1.0`");
            errors.push(node.position().attach_to(error));
        }
    }
    errors
}

struct Orders {
    default: Orientation,
}

impl Orders {
    fn of(&self, ty: &str) -> Orientation {
        Orientation::of_type(ty).unwrap_or(self.default)
    }

    fn swizzles_row_of_row_major(&self, node: Node<'_>) -> bool {
        if node.kind() == "ExtVectorElementExpr"
            && let Some(row) = node.children().next().map(Node::without_parentheses)
            && row.kind() == "MatrixSingleSubscriptExpr"
            && let Some(matrix) = row.children().next()
        {
            return self.of(matrix.written_type()) == Orientation::RowMajor
                && order_matters(matrix);
        }
        false
    }

    /// Whether a matrix is given in one order and taken in the other.
    fn changes_order(&self, matrix: Node<'_>) -> bool {
        let Some(user) = matrix.parent() else { return false };
        let order = self.of(matrix.written_type());
        let is_default = order == self.default;
        match matrix.kind() {
            // The tree does not show in which order a method is given its arguments.
            "ParmVarDecl" => !is_default && user.kind() != "FunctionDecl",
            // These make their matrix in the default order, whatever its type says.
            "CallExpr" | "CXXMemberCallExpr" | "InitListExpr" | "HLSLOutArgExpr" if !is_default => {
                true
            }
            // Nothing is copied here.
            kind if kind.ends_with("Decl") || kind.ends_with("Type") || is_lvalue(matrix) => false,
            _ => self.expected_by(user, matrix).is_some_and(|expected| expected != order),
        }
    }

    /// The order in which `user` takes its operand `matrix`. `None` if it takes either.
    fn expected_by(&self, user: Node<'_>, matrix: Node<'_>) -> Option<Orientation> {
        let first = user.children().next()?;
        match user.kind() {
            "CallExpr" if first.cast_kind() == Some("BuiltinFnToFnPtr") => None,
            "CallExpr" => {
                let index = user.children().skip(1).position(|argument| argument == matrix)?;
                Some(self.of(parameters(first.written_type()).nth(index).unwrap_or_default()))
            }
            "VarDecl" | "ParenExpr" => Some(self.of(user.written_type())),
            "BinaryOperator" | "CompoundAssignOperator" if is_lvalue(first) => {
                Some(self.of(first.written_type()))
            }
            _ => Some(self.default),
        }
    }
}

fn fills_without_converting(cast: Node<'_>) -> bool {
    if cast.cast_kind() == Some("HLSLAggregateSplatCast")
        && let Some(arguments) = cast.resolved_type().strip_prefix("matrix<")
        && let Some((element, _)) = arguments.split_once(',')
        && let Some(scalar) = cast.children().next()
    {
        let element = representation(element);
        // The integer 0 has the bits of the float 0.
        let is_zero = scalar.kind() == "IntegerLiteral" && scalar.details().ends_with("'int' 0");
        return element != representation(scalar.resolved_type())
            && !(is_zero && element == "float");
    }
    false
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

/// Whether a node is a matrix with several rows and several columns. A single row or column is the
/// same in both orders.
fn order_matters(node: Node<'_>) -> bool {
    let Some((before, after)) = node.resolved_type().split_once("matrix<") else { return false };
    let is_function = before.contains('(') || after.contains(" (");
    !is_function && !after.contains(", 1")
}

fn is_lvalue(expression: Node<'_>) -> bool {
    expression.details().contains("' lvalue")
}

/// The parameters in a type such as `float (*)(int, matrix<float, 2, 3>)`.
fn parameters(pointer: &str) -> impl Iterator<Item = &str> {
    let list = pointer.split_once("(*)(").map_or("", |(_, list)| list);
    let mut depth = 0;
    list.split(move |character| {
        match character {
            '<' | '(' => depth += 1,
            '>' | ')' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    })
}

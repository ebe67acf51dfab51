//! Refuses the comparisons of constant vectors whose results would be wrong.
//!
//! To clang, a true lane of a vector comparison is -1, and a vector `?:` tests the sign of its
//! condition. [`super::ir`] mends the instructions that do so. But if the operands are constants,
//! clang works out the result itself, and leaves no instruction to mend.
//!
//! ```hlsl
//! static const float2 v = float2(1, -1);
//! float2 scaled = (v > 0) * 2.0;      // refused: it would be (-2, 0)
//! bool2 positive = v > 0;             // right, since -1 converts to true
//! ```

use std::collections::HashSet;

use dxtab_table::Diagnostic;

use crate::compile::ast::Node;

pub(super) fn check(code: &[Node<'_>]) -> Vec<Diagnostic> {
    let constants = Constants::find(code);
    let mut errors = Vec::new();
    for &node in code {
        if compares_vectors(node) && constants.includes(node) && !is_used_as_truth(node) {
            let error = Diagnostic::error("clang would make this comparison -1 where it is true")
                .note("dxtab cannot mend a comparison of vectors that are constants")
                .help("cast the result to `bool4` or the like first");
            errors.push(node.position().attach_to(error));
        }
        if let Some(condition) = numbers_as_condition(node)
            && constants.includes(condition)
        {
            let error = Diagnostic::error("clang would take only the negative lanes here as true")
                .note("dxtab cannot mend a `?:` whose condition is a constant vector of numbers")
                .help("use `select`, or cast the condition to `bool4` or the like");
            errors.push(condition.position().attach_to(error));
        }
    }
    errors
}

/// The variables whose values clang knows while it compiles, by their ids.
struct Constants<'n>(HashSet<&'n str>);

impl<'n> Constants<'n> {
    fn find(code: &[Node<'n>]) -> Self {
        let mut constants = Self(HashSet::new());
        for &variable in code.iter().filter(|node| node.kind() == "VarDecl") {
            let ty = variable.resolved_type();
            // `hlsl_constant` is the address space of cbuffers.
            let is_const =
                ty.split(' ').any(|word| word == "const") && !ty.contains("hlsl_constant");
            if is_const && variable.has_initializer() && constants.includes(variable) {
                constants.0.insert(variable.id());
            }
        }
        constants
    }

    /// Whether all that is below a node is made of literals and constants.
    fn includes(&self, node: Node<'_>) -> bool {
        node.descendants().all(|part| match part.referenced_declaration() {
            Some(("EnumConstant" | "NonTypeTemplateParm", _)) => true,
            Some((_, id)) => self.0.contains(id) || part.details().ends_with("_unevaluated"),
            None => part.kind() != "CXXThisExpr",
        })
    }
}

fn is_vector(expression: Node<'_>) -> bool {
    expression.resolved_type().starts_with("vector<")
}

fn compares_vectors(node: Node<'_>) -> bool {
    node.kind() == "BinaryOperator"
        && matches!(node.last_quoted(), "<" | "<=" | ">" | ">=" | "==" | "!=")
        && is_vector(node)
}

/// The condition of a `?:`, if it is a vector that is neither of `bool` nor a comparison.
fn numbers_as_condition(node: Node<'_>) -> Option<Node<'_>> {
    if node.kind() != "ConditionalOperator" {
        return None;
    }
    let condition = node.children().next()?.without_parentheses();
    let has_numbers = is_vector(condition) && !condition.resolved_type().starts_with("vector<bool");
    if has_numbers && !compares_vectors(condition) { Some(condition) } else { None }
}

/// Whether all that matters of a value is which of its lanes are zero.
fn is_used_as_truth(mut value: Node<'_>) -> bool {
    while let Some(user) = value.parent() {
        let is_operand = |index| user.children().nth(index) == Some(value);
        match (user.kind(), user.cast_kind()) {
            (_, Some("IntegralToBoolean")) => return true,
            ("UnaryOperator", _) => return user.last_quoted() == "!",
            ("ConditionalOperator", _) => return is_operand(0),
            ("CallExpr", _) => {
                return match user.callee_name() {
                    Some("any" | "all" | "and" | "or") => true,
                    Some("select") => is_operand(1),
                    _ => false,
                };
            }
            // These only pass lanes on.
            (_, Some("NoOp" | "LValueToRValue" | "HLSLVectorTruncation"))
            | ("ParenExpr" | "ExtVectorElementExpr", _)
            | ("OpaqueValueExpr" | "MaterializeTemporaryExpr", _) => value = user,
            ("ArraySubscriptExpr", _) if is_operand(0) => value = user,
            _ => return false,
        }
    }
    false
}

//! Reads the user's entry point from the syntax tree.

use dxtab_table::model::SignaturePoint;
use dxtab_table::{Diagnostic, Stage};

use super::macros::annotations;
use super::signature::{Element, Signature};
use crate::compile::ast::{Ast, Node};
use crate::compile::orientation::Orientation;
use crate::compile::types::{Types, unqualified};
use crate::compile::{Invocation, messages};

/// The wrapper's variable for the result.
pub(super) const RESULT: &str = "__dxtab_result";

pub struct EntryPoint<'t> {
    pub name: &'t str,
    pub parameters: Vec<Parameter>,
    pub has_result: bool,
    pub inputs: Vec<Element<'t>>,
    pub outputs: Vec<Element<'t>>,
    pub root_signature: Option<String>,
    pub has_early_depth: bool,
}

pub struct Parameter {
    /// The wrapper's variable for it.
    pub variable: String,
    pub ty: String,
}

impl<'t> EntryPoint<'t> {
    pub fn read<'n>(
        ast: &'n Ast<'n>,
        types: &'n Types<'n>,
        invocation: &Invocation<'t>,
        orientation: Orientation,
    ) -> Result<Self, Diagnostic> {
        let function = find_definition(ast, invocation.entry)?;
        let (input_point, output_point) = match invocation.target.stage {
            Stage::Vertex => (SignaturePoint::VSIn, SignaturePoint::VSOut),
            _ => (SignaturePoint::PSIn, SignaturePoint::PSOut),
        };
        let mut inputs = Signature::new(invocation.table, types, input_point, orientation);
        let mut outputs = Signature::new(invocation.table, types, output_point, orientation);

        let result = result_type(function);
        let has_result = result != "void";
        if has_result {
            outputs.add(function, types.parse(result), RESULT)?;
        }
        let mut parameters = Vec::new();
        for (number, parameter) in function.children_of_kind("ParmVarDecl").enumerate() {
            let modifier = parameter.children_of_kind("HLSLParamModifierAttr").next();
            let direction = modifier.map_or("in", Node::name);
            let variable = format!("__dxtab_p{number}");
            if direction != "out" {
                inputs.add(parameter, types.of(parameter), &variable)?;
            }
            if direction != "in" {
                outputs.add(parameter, types.of(parameter), &variable)?;
            }
            parameters.push(Parameter { variable, ty: unqualified(parameter.written_type()) });
        }
        let root_signature = annotations(function).find_map(|it| it.strip_prefix("RootSignature="));
        Ok(Self {
            name: invocation.entry,
            parameters,
            has_result,
            inputs: inputs.elements,
            outputs: outputs.elements,
            root_signature: root_signature.map(String::from),
            has_early_depth: annotations(function).any(|word| word == "earlydepthstencil"),
        })
    }
}

fn find_definition<'n>(ast: &'n Ast<'n>, name: &str) -> Result<Node<'n>, Diagnostic> {
    let mut definitions = ast.declarations().filter(|node| {
        node.kind() == "FunctionDecl"
            && node.name() == name
            && node.children_of_kind("CompoundStmt").next().is_some()
    });
    let function = definitions.next().ok_or_else(|| messages::no_entry_point(name))?;
    if let Some(other) = definitions.next() {
        let error = Diagnostic::error(format!("the entry point `{name}` is defined twice"));
        return Err(other.position().attach_to(error));
    }
    Ok(function)
}

/// What precedes the parameters in a function's type. An attribute has parentheses too, but those
/// follow a name or another parenthesis.
fn result_type(function: Node<'_>) -> &str {
    let ty = function.written_type();
    for (start, _) in ty.match_indices('(') {
        if ty[..start].ends_with([' ', ']', '>']) {
            return ty[..start].trim_end();
        }
    }
    ty
}

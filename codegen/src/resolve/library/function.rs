//! One entry of `[function.*]` or `[method.*]`.

use dxtab_table::{Element, StageSet};

use super::{body, signature};
use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::library::{Body, Function, Passing, is_name_character};
use crate::resolve::op::one_line;
use crate::resolve::scope::Scope;
use crate::resolve::{builtins, names, sets};
use crate::syntax::{FunctionEntry, Word};

pub(super) fn resolve(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &FunctionEntry,
) -> Checked<Function> {
    let (params, result) = signature::parse(&entry.sig)?;
    let stages = match &entry.stages {
        Some(stages) => sets::stages(cx, scope, name, stages)?,
        None => StageSet::ALL,
    };
    let function = Function {
        name: name.value.clone(),
        doc: entry.doc.clone().unwrap_or_default(),
        sig: one_line(&entry.sig),
        template: entry.template.as_ref().map(|template| template.value.clone()),
        params,
        result,
        elements: elements(entry)?,
        body: resolve_body(cx, scope, name, entry)?,
        since: sets::versions(scope, entry.since.as_ref(), None)?.since,
        stages,
    };
    check_name(&function, name, entry)?;
    check_variable(&function, entry)?;
    if let (Some(code), Some(text)) = (function.code(), &entry.body)
        && code.value.is_empty()
        && function.result != "void"
    {
        return Err(text
            .error(format!("the body of `{name}` has no result"))
            .help("end it with an expression, without `return` and without `;`"));
    }
    Ok(function)
}

fn check_name(function: &Function, name: &Word, entry: &FunctionEntry) -> Checked<()> {
    let is_method = entry.on.is_some();
    match function.subscripted_member() {
        _ if is_method && name.value == "operator[]" => Ok(()),
        Some(_) if is_method && function.params.len() != 2 => {
            Err(entry.sig.error(format!("`{name}` takes one operand for each `[]`")))
        }
        Some(member) if is_method => names::identifier(name.span, "a member", member),
        _ => names::identifier(name.span, "a function", name),
    }
}

fn resolve_body(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &FunctionEntry,
) -> Checked<Body> {
    match (&entry.body, &entry.alias) {
        (Some(text), None) => body::compile(cx, scope, text).map(Body::Code),
        (None, Some(alias)) if entry.on.is_some() || !entry.overloads.is_empty() => {
            Err(alias.error("an alias is no method, and has no `overloads`"))
        }
        (None, Some(alias)) if alias.is_empty() || !alias.chars().all(is_name_character) => {
            Err(alias.error("expected the name of a builtin"))
        }
        (None, Some(alias)) => Ok(Body::Alias(alias.value.clone())),
        _ => Err(entry.sig.error(format!("`{name}` needs one of `body` and `alias`"))),
    }
}

/// The element types of `T`, in the order of the list.
fn elements(entry: &FunctionEntry) -> Checked<Vec<Element>> {
    let mut elements = Vec::new();
    for (variable, list) in entry.overloads.iter() {
        if variable.value != "T" || entry.on.is_some() || entry.template.is_some() {
            return Err(variable
                .error(format!("`{variable}` cannot have overloads here"))
                .help("only `T` can, in a function without a `template`"));
        }
        if list.is_empty() {
            return Err(list.error("`T` needs at least one type"));
        }
        for member in list.iter() {
            for element in builtins::elements(member.span, member)?.iter() {
                if !elements.contains(&element) {
                    elements.push(element);
                }
            }
        }
    }
    Ok(elements)
}

/// Refuses a `T` that no call could choose, and a `Ref` that is not one of `T`.
fn check_variable(function: &Function, entry: &FunctionEntry) -> Checked<()> {
    let span = entry.sig.span;
    let has_overloads = !function.elements.is_empty();
    let mut inputs = function.params.iter().filter(|param| param.passing != Passing::Out);
    if has_overloads && !inputs.any(|param| param.ty == "T") {
        return Err(Diagnostic::new(span, format!("no operand of `{}` is a `T`", function.name))
            .help("a call chooses `T` by its arguments"));
    }
    let is_method = entry.on.is_some();
    let has_t = function.params.iter().any(|param| param.ty == "T") || function.result == "T";
    if has_t && !has_overloads && !is_method && function.template.is_none() {
        return Err(Diagnostic::new(span, format!("`{}` lists no types for `T`", function.name))
            .help("add a line such as `overloads.T = [\"float\", \"half\"]`"));
    }
    let mut references = function.params.iter().filter(|param| param.passing == Passing::Ref);
    if references.any(|param| param.ty != "T" || !has_overloads) {
        return Err(Diagnostic::new(span, "`Ref` takes `T`, in a function that has `overloads.T`"));
    }
    Ok(())
}

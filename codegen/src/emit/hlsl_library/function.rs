//! Writes one function or method.
//!
//! A function with `overloads.T` is one template that takes each argument as it is and converts it
//! inside. Unlike a list of overloads, that is never ambiguous. For `(x: T, y: T) -> T`:
//!
//! ```hlsl
//! template <class A0, class A1, class T = typename Common<Among<float, half>, A0, A1>::Type>
//! T pow(A0 x_, A1 y_) {
//!   typedef Flat<T> V; typedef Elem<T> E;
//!   V x = (V)(T)(Like<A0, E>)x_;
//!   V y = (V)(T)(Like<A1, E>)y_;
//!   return (T)(__builtin_elementwise_pow(x, y));
//! }
//! ```

use dxtab_table::model::joined;
use dxtab_table::{Element, Stage, StageSet, Version};

use super::indented;
use crate::library::{Body, Code, Function, Param, Passing, is_name_character, mentions_t};

/// The type of an operand that takes any argument.
const ANY: &str = "Any";
/// The type of an operand that is left out if a kind of texture has no offsets.
const OFFSETS: &str = "Offsets";

/// The parts of a function's text.
#[derive(Default)]
struct Definition {
    template: Vec<String>,
    /// Whole lines, each with its line break.
    attributes: String,
    params: Vec<String>,
    is_const: bool,
    /// Statements before the entry's own.
    before: Vec<String>,
    /// Statements between the value and the return.
    after: Vec<String>,
}

/// What a method's object is like.
pub(super) struct Owner {
    pub is_const: bool,
    pub has_offsets: bool,
    /// A constant expression that says whether the object has the method, unless it always does.
    pub condition: Option<String>,
}

pub(super) fn free(function: &Function) -> String {
    if function.params.iter().any(|param| param.passing == Passing::Ref) {
        return by_reference(function);
    }
    if function.elements.is_empty() {
        return write(function, &plain(function, true));
    }
    write(function, &converting(function))
}

pub(super) fn method(function: &Function, owner: &Owner) -> String {
    let mut definition = plain(function, owner.has_offsets);
    definition.is_const = owner.is_const;
    if let Some(condition) = &owner.condition {
        definition.attributes =
            format!("__attribute__((enable_if({condition}, \"it is for other resources\")))\n");
    }
    write(function, &definition)
}

/// A function whose operands have the types that its signature names.
fn plain(function: &Function, has_offsets: bool) -> Definition {
    let mut definition = Definition::default();
    if let Some(parameters) = &function.template {
        definition.template.push(parameters.clone());
    }
    for (position, param) in function.params.iter().enumerate() {
        if param.ty == OFFSETS && !has_offsets {
            definition.before.push(format!("{OFFSETS} {} = 0;", param.name));
        } else {
            definition.add_param(position, param);
        }
    }
    definition
}

/// A function with `overloads.T`, which converts its arguments itself.
fn converting(function: &Function) -> Definition {
    let mut definition = Definition::default();
    definition.before.push("typedef Flat<T> V; typedef Elem<T> E;".into());
    // The types of the arguments that decide what `T` is.
    let mut deciding = Vec::new();
    for (position, param) in function.params.iter().enumerate() {
        let Param { name, ty, .. } = param;
        if !mentions_t(ty) {
            definition.add_param(position, param);
            continue;
        }
        let given = format!("A{position}");
        let flat = if ty == "T" { "V".to_owned() } else { format!("Flat<{ty}>") };
        definition.template.push(format!("class {given}"));
        definition.params.push(declare(param, &given, &format!("{name}_")));
        if param.passing == Passing::Out {
            definition.before.push(format!("{flat} {name};"));
            definition.after.push(format!("{name}_ = ({given})({ty}){name};"));
            continue;
        }

        // Clang 23 does not convert a scalar that it spreads over a matrix, so that comes first.
        // A lone argument is never spread.
        let mut casts = format!("({flat})({ty})");
        if function.params.len() > 1 {
            let element = if ty == "T" { "E".to_owned() } else { format!("Elem<{ty}>") };
            casts += &format!("(Like<{given}, {element}>)");
        }
        definition.before.push(format!("{flat} {name} = {casts}{name}_;"));
        if ty == "T" {
            deciding.push(given);
        } else if ty.starts_with("Like<") {
            deciding.push(format!("Shape<{given}>"));
        }
    }
    let elements = joined(function.elements.iter().map(|element| element.name()));
    let common = format!("Common<Among<{elements}>, {}>", joined(deciding));
    definition.template.push(format!("class T = typename {common}::Type"));
    definition
}

impl Definition {
    /// Adds a parameter that needs no conversion in the body.
    fn add_param(&mut self, position: usize, param: &Param) {
        if param.ty == ANY {
            self.template.push(format!("class A{position}"));
            self.params.push(declare(param, &format!("A{position}"), &param.name));
        } else {
            self.params.push(declare(param, &param.ty, &param.name));
        }
    }
}

/// A reference cannot be deduced, so there is an overload for each element and kind of memory.
fn by_reference(function: &Function) -> String {
    let mut overloads = Vec::new();
    for &element in &function.elements {
        for memory in ["InGroup", "InResource"] {
            let params = function.params.iter().map(|param| {
                let ty = with_element(&param.ty, element);
                match param.passing {
                    Passing::Ref => Param { ty: format!("{memory}<{ty}>"), ..param.clone() },
                    _ => Param { ty, ..param.clone() },
                }
            });
            let overload = Function {
                // Clang then looks at the body only if it is called.
                template: Some(format!("class T = {}", element.name())),
                params: params.collect(),
                ..function.clone()
            };
            overloads.push(write(&overload, &plain(&overload, true)));
        }
    }
    overloads.join("\n")
}

/// `ty` with `element` in place of each `T`.
fn with_element(ty: &str, element: Element) -> String {
    let pieces = ty.split_inclusive(|character| !is_name_character(character));
    let replaced = pieces.map(|piece| match piece.strip_prefix('T') {
        Some(rest) if !rest.starts_with(is_name_character) => [element.name(), rest].concat(),
        _ => piece.to_owned(),
    });
    replaced.collect()
}

fn declare(param: &Param, ty: &str, name: &str) -> String {
    let mode = if param.passing == Passing::Out { "out " } else { "" };
    match &param.default {
        Some(default) => format!("{mode}{ty} {name} = {default}"),
        None => format!("{mode}{ty} {name}"),
    }
}

fn write(function: &Function, definition: &Definition) -> String {
    let mut text = String::new();
    if !definition.template.is_empty() {
        text += &format!("template <{}>\n", joined(&definition.template));
    }
    text += &definition.attributes;
    text += &availability(function.since, function.stages);

    let mut head = format!("{} {}({})", function.result, function.name, joined(&definition.params));
    if definition.is_const {
        head += " const";
    }
    match &function.body {
        Body::Alias(builtin) => {
            text + &format!("__attribute__((clang_builtin_alias({builtin})))\n{head};")
        }
        Body::Code(code) => {
            let body = statements(code, &function.result, definition).join("\n");
            text + &format!("inline {head} {{\n{}\n}}", indented(&body, 2))
        }
    }
}

fn statements(code: &Code, result: &str, definition: &Definition) -> Vec<String> {
    let mut statements = definition.before.clone();
    if !code.statements.is_empty() {
        statements.push(code.statements.clone());
    }
    let value = &code.value;
    if result == "void" {
        statements.push(format!("{value};"));
        statements.extend_from_slice(&definition.after);
    } else if definition.after.is_empty() {
        statements.push(format!("return ({result})({value});"));
    } else {
        statements.push(format!("{result} result_ = ({result})({value});"));
        statements.extend_from_slice(&definition.after);
        statements.push("return result_;".into());
    }
    statements
}

/// The attributes by which clang refuses a call in another model or stage, and names the function.
pub(super) fn availability(since: Version, stages: StageSet) -> String {
    let introduced = format!("availability(shadermodel, introduced = {}", since.shader_model());
    if stages == StageSet::ALL {
        if since == Version::FIRST {
            return String::new();
        }
        return format!("__attribute__(({introduced})))\n");
    }
    // Clang 23 has no node stage.
    let known = stages.iter().filter(|&stage| stage != Stage::Node);
    known.map(|stage| format!("__attribute__(({introduced}, environment = {stage})))\n")).collect()
}

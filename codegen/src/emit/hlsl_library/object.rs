//! Writes one object. For a resource, that includes what clang needs to bind it to a register.

use dxtab_table::Table;
use dxtab_table::model::{Contents, RegisterClass, ResourceFacts, ResourceKindFacts};
use serde::Serialize;

use super::function::{self, Owner};
use crate::emit::c_text::comment;
use crate::library::{Function, Object, Param};

/// LLVM turns the copy of a struct of up to 8 bytes into a load of an integer, which is no handle.
const PADDING: &str = "uint __padding[2];";

/// A resource that is a template, for the macro that stands for it.
#[derive(Serialize)]
pub(super) struct Renamed {
    name: String,
    inner: String,
}

pub(super) fn renamed(table: &Table, object: &Object) -> Option<Renamed> {
    let kind = table.resource_kind(object.resource?.kind)?;
    if kind.contents != Contents::Typed {
        return None;
    }
    Some(Renamed { name: object.name.clone(), inner: inner_name(object) })
}

/// Clang has types of the resources' names, which cannot be redefined. So each resource has
/// another name, and a macro stands for that.
fn inner_name(object: &Object) -> String {
    match object.resource {
        Some(_) => format!("__{}", object.name),
        None => object.name.clone(),
    }
}

pub(super) fn definition(table: &Table, object: &Object) -> String {
    let name = inner_name(object);
    let kind = object.resource.and_then(|resource| table.resource_kind(resource.kind));
    let template = match kind {
        Some(kind) if kind.multisampled => Some("class T = float4, int SAMPLES = 0"),
        Some(kind) if kind.contents == Contents::Typed => Some("class T = float4"),
        Some(kind) if kind.contents == Contents::Feedback => Some("int TYPE"),
        // Clang then looks at the bodies of its methods only if they are called.
        Some(_) if !object.methods.is_empty() => Some("int ZERO = 0"),
        _ => object.template.as_deref(),
    };
    let mut members = match object.resource.zip(kind) {
        Some((resource, kind)) => resource_members(object, resource, kind),
        None => vec![object.fields.clone()],
    };
    let owner =
        Owner { is_const: kind.is_some(), has_offsets: kind.is_none_or(|kind| kind.offsets > 0) };
    for method in &object.methods {
        if !method.doc.is_empty() {
            members.push(format!("/* {} */", comment(&method.doc)));
        }
        members.push(match method.subscripted_member() {
            Some(member) => subscripted(member, method, owner),
            None => function::method(method, owner),
        });
    }

    let mut text = template.map(|list| format!("template <{list}> ")).unwrap_or_default();
    text += &format!("struct {name} {{\n");
    for line in members.iter().flat_map(|member| member.lines()) {
        text += &format!("  {line}\n");
    }
    text += "};";
    match kind.map(|kind| kind.contents) {
        None | Some(Contents::Typed) => {}
        Some(Contents::Feedback) => text += &format!("\n#define {} {name}", object.name),
        Some(_) => {
            let arguments = if template.is_some() { "<>" } else { "" };
            text += &format!("\n#define {} {name}{arguments}", object.name);
        }
    }
    text
}

/// A member such as `mips`. Its `[]` yields a struct that holds the first operand, and the `[]` of
/// that has the method's body.
fn subscripted(member: &str, method: &Function, owner: Owner) -> String {
    let Param { name: first, ty, .. } = &method.params[0];
    let params = method.params[1..].to_vec();
    let inner = Function { name: "operator[]".into(), params, ..method.clone() };
    let mut text =
        format!("struct __{member}_slice {{\n  Handle __handle;\n  {PADDING}\n  {ty} {first};\n");
    for line in function::method(&inner, owner).lines() {
        text += &format!("  {line}\n");
    }
    text + &format!(
        "}};\n\
         struct __{member} {{\n  \
           Handle __handle;\n  \
           __{member}_slice operator[]({ty} {first}) const {{\n    \
             __{member}_slice slice;\n    \
             slice.__handle = __handle;\n    \
             slice.{first} = {first};\n    \
             return slice;\n  \
           }}\n\
         }} {member};"
    )
}

fn resource_members(
    object: &Object,
    resource: ResourceFacts,
    kind: &ResourceKindFacts,
) -> Vec<String> {
    let name = inner_name(object);
    // Lowering reads the kind, the sign, and the samples or the type of feedback back from the
    // lengths of these arrays.
    let (element, sign) = match kind.contents {
        Contents::Typed => ("T", "1 + (__is_integral(Elem<T>) && __is_signed(Elem<T>))"),
        _ => ("uint", "1"),
    };
    let samples = match kind.contents {
        Contents::Typed if kind.multisampled => "1 + SAMPLES",
        Contents::Typed => "1",
        Contents::Feedback => "1 + TYPE",
        _ if object.methods.is_empty() => "1",
        _ => "1 + ZERO",
    };
    let mut members =
        vec![format!("typedef {element} Contents[1 + {}][{sign}][{samples}];", kind.number)];

    let class = resource.class.name();
    let mut handle = format!("__hlsl_resource_t [[hlsl::resource_class({class})]]");
    if resource.rasterizer_ordered {
        handle += " [[hlsl::is_rov]]";
    }
    if resource.class != RegisterClass::Sampler {
        handle += " [[hlsl::dimension(\"2D\")]]";
    }
    members.push(handle + " [[hlsl::contained_type(Contents)]] __handle;");
    members.push(PADDING.into());
    members.push("typedef __decltype(__handle) Handle;".into());

    let subscripted = object.methods.iter().filter_map(Function::subscripted_member);
    let copies: String = subscripted
        .map(|member| format!("  bound.{member}.__handle = bound.__handle;\n"))
        .collect();
    for (binding, first) in [("Binding", "slot"), ("ImplicitBinding", "order")] {
        let builtin = format!("__builtin_hlsl_resource_handlefrom{}", binding.to_lowercase());
        members.push(format!(
            "static {name} __createFrom{binding}(uint {first}, uint space, int count, uint index, Name name) {{\n  \
               {name} bound;\n  \
               bound.__handle = {builtin}(bound.__handle, {first}, space, count, index, name);\n\
               {copies}  return bound;\n\
             }}"
        ));
    }
    if kind.contents == Contents::Typed {
        members.push("typedef vector<Elem<T>, 4> Four;".into());
        members.push("typedef vector<Elem<T>, 5> Five;".into());
    }
    if matches!(kind.contents, Contents::Typed | Contents::Feedback) {
        members.extend(coordinate_types(kind));
    }
    members
}

/// The types that the signatures of methods name.
fn coordinate_types(kind: &ResourceKindFacts) -> Vec<String> {
    let types = [
        ("Coordinates", "float", kind.coordinates),
        ("Position", "int", kind.coordinates),
        ("MipPosition", "int", kind.coordinates + 1),
        ("Index", "uint", kind.coordinates),
        ("Offsets", "int", kind.offsets),
        ("Gradient", "float", kind.gradients),
    ];
    let mut lines = vec![format!("static const int COORDINATES = {};", kind.coordinates)];
    for (name, element, count) in types {
        lines.push(match count {
            0 | 1 => format!("typedef {element} {name};"),
            _ => format!("typedef vector<{element}, {count}> {name};"),
        });
    }
    lines
}

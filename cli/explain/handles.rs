//! The IR that binds a resource, for an example whose call takes one.

use dxtab_table::Table;
use dxtab_table::model::{Body, Contents, Native, ResourceFacts, Scalar, Ty};

/// An instruction that makes a handle.
pub(super) struct BoundHandle {
    /// The handle's `target(...)` type.
    pub ty: String,
    pub instruction: String,
    pub declaration: String,
}

/// Binds `resource` to `register`, as the value `name`. `spell` writes a type as LLVM does.
pub(super) fn bind(
    table: &Table,
    resource: ResourceFacts,
    name: &str,
    register: usize,
    spell: fn(&Ty) -> String,
) -> Option<BoundHandle> {
    let (handle, integers) = table.handle_type_for(resource)?;
    let mut arguments = vec![format!("\"{}\"", handle.name)];
    let mut suffix = format!("t{}", handle.name);
    if let Some(contents) = contents(table, resource) {
        arguments.push(spell(&contents));
        suffix += &format!("_{}", contents.suffix());
    }
    for value in integers {
        arguments.push(value.to_string());
        suffix += &format!("_{value}");
    }

    let ty = format!("target({})", arguments.join(", "));
    let mut rules = table.rules.iter();
    let rule =
        rules.find(|rule| matches!(rule.body, Body::Native(Native::HandleFromBinding, _)))?;
    let callee = format!("{ty} @llvm.{}.{suffix}t", rule.intrinsic);
    Some(BoundHandle {
        instruction: format!(
            "{name} = call {callee}(i32 0, i32 {register}, i32 1, i32 0, ptr null)"
        ),
        declaration: format!("declare {callee}(i32, i32, i32, i32, ptr)\n"),
        ty,
    })
}

/// The type argument of the handle's type, if it has one.
fn contents(table: &Table, resource: ResourceFacts) -> Option<Ty> {
    if let Some((scalar, components)) = resource.element {
        return Some(Ty::Vector(scalar, components.into()));
    }
    match table.resource_kind(resource.kind)?.contents {
        Contents::Bytes => Some(Ty::Scalar(Scalar::I8)),
        Contents::Structured => Some(Ty::Scalar(Scalar::I32)),
        Contents::Constants => Some(Ty::Tuple(vec![Ty::Scalar(Scalar::I32)])),
        Contents::Typed | Contents::Feedback | Contents::Nothing => None,
    }
}

//! Whether a variable is sure to end where its type does.

use crate::ir::{Global, Linkage, Module, Type, TypeData, Types};
use crate::resource::{CBUFFER_SPACE, GROUPSHARED};

/// Whether no byte lies beyond a variable's type. A definition in another module may be larger
/// than this module's declaration, as that of `extern struct { int count; int items[]; } list` is.
pub(super) fn has_known_size(module: &Module<'_>, variable: Global) -> bool {
    let data = &module[variable];
    let may_be_replaced =
        matches!(data.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common);
    if !data.is_declaration() && !may_be_replaced {
        return true;
    }
    // Clang only declares groupshared variables and the members of cbuffers. Nothing defines them.
    matches!(data.address_space, GROUPSHARED | CBUFFER_SPACE)
        && !ends_in_flexible_array(&module.types, data.ty)
}

pub(super) fn ends_in_flexible_array(types: &Types<'_>, mut ty: Type) -> bool {
    loop {
        match &types[ty] {
            TypeData::Array { len, .. } => return *len == 0,
            TypeData::Struct { fields, .. } if let Some(&last) = fields.last() => ty = last,
            _ => return false,
        }
    }
}

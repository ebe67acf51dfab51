//! Undoes two encodings that dxtab's `hlsl.h` needs to get past clang.
//!
//! The header calls a rule through a function template that is never defined. Clang 23 cannot give
//! a handle most kinds of texture, so the header wraps the element in four arrays. Their lengths
//! are one more than the kind, whether it is rasterizer-ordered, the sign, and the samples or the
//! type of feedback.
//!
//! ```llvm
//! %size = call <2 x i32> @_ZN7__dxtab37llvm__dx__resource__getdimensions__xyI...(
//!     target("dx.Texture", [4 x [1 x [1 x [9 x float]]]], 0, 0, 0, 2) %texture)
//! ```
//!
//! becomes
//!
//! ```llvm
//! %size = call <2 x i32> @llvm.dx.resource.getdimensions.xy.i0(
//!     target("dx.MSTexture", float, 0, 8, 0, 3) %texture)
//! ```

use dxtab_table::model::{Contents, ResourceFacts, Scalar, Ty};
use dxtab_table::{Table, library_name};

use crate::ir::{Module, Type, TypeData, Types};
use crate::pass::{Callee, Context};

pub(super) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    rename_calls(module, cx);
    for ty in module.types.all() {
        if let Some(decoded) = decode_handle_type(&module.types, cx.table, ty) {
            module.types.redefine_target(ty, decoded);
        }
    }
}

fn rename_calls(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let mut calls = Vec::new();
    for function in module.functions().filter(|&function| module[function].is_declaration()) {
        if let Some(intrinsic) = library_name::intrinsic_in(module[function].name()) {
            calls.push((function, intrinsic));
        }
    }
    for (number, (function, intrinsic)) in calls.into_iter().enumerate() {
        // Rules go by the types of a call, so any suffix that keeps the names apart will do.
        module.rename(function, format!("{intrinsic}.i{number}"));
        cx.callees[function] = Callee::of(cx.table, &module[function]);
    }
}

/// The type of handle that `ty` stands for, if it is one of the header's.
fn decode_handle_type<'a>(types: &Types<'a>, table: &Table, ty: Type) -> Option<TypeData<'a>> {
    let TypeData::Target { name, types: arguments, ints } = &types[ty] else { return None };
    let &[wrapped] = &**arguments else { return None };
    let (kind, wrapped) = decode_number(types, wrapped)?;
    let (ordered, wrapped) = decode_number(types, wrapped)?;
    let (signed, wrapped) = decode_number(types, wrapped)?;
    let (samples, element) = decode_number(types, wrapped)?;

    // No texture has arrays as its elements. For any other resource, the arrays are real.
    let carrier = table.resource_facts(name, &[Ty::Scalar(Scalar::F32)], ints).ok()?;
    if !table.resource_kind(carrier.kind)?.texture {
        return None;
    }
    let resource = ResourceFacts {
        kind,
        rasterizer_ordered: ordered != 0,
        signed: signed != 0,
        samples,
        feedback: samples,
        ..carrier
    };
    let (handle, ints) = table.handle_type_for(resource)?;
    let arguments = match table.resource_kind(kind)?.contents {
        Contents::Typed => vec![element],
        Contents::Bytes => vec![Type::I8],
        Contents::Feedback | Contents::Nothing => Vec::new(),
        _ => return None,
    };
    let name = handle.name.to_string().into();
    Some(TypeData::Target { name, types: arguments.into(), ints: ints.into() })
}

/// The number that an array stands for, and its element.
fn decode_number(types: &Types<'_>, ty: Type) -> Option<(u8, Type)> {
    let TypeData::Array { element, len } = types[ty] else { return None };
    Some((len.checked_sub(1)?.try_into().ok()?, element))
}

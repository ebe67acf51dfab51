//! From a handle of clang's type to the `%dx.types.Handle` that ops take.

use dxtab_table::model::Native;

use super::binding::Binding;
use crate::ir::Value;
use crate::pass::{Builder, Error, Result};

const CAST_HANDLE: &str = "llvm.dx.resource.casthandle.s_dx.types.Handles";

pub(super) const UNTRACEABLE_HELP: &str = "a resource must be traceable to its declaration: name \
    it directly, or pass it only to functions that are defined in this module and not exported";

const UNBOUND_HELP: &str = "assign a resource to the variable first; and index an array of \
    resources where it is declared, since clang 22 does not bind one that is copied whole, nor \
    clang 21 any";

/// Inserts a `casthandle`, whatever the handle comes from.
pub(super) fn cast(b: &mut Builder<'_, '_>, handle: Value) -> Result<Value> {
    let Some(ty) = b.cx.handle_type(b.cursor.module) else {
        return Err(Error::new("the tables in use have no struct `Handle`"));
    };
    Ok(b.call_native(Native::CastHandle, CAST_HANDLE, ty, &[handle]))
}

/// The operand of a `casthandle` call, if `value` is one.
pub(super) fn cast_operand(b: &Builder<'_, '_>, value: Value) -> Option<Value> {
    let call = value.as_inst()?;
    if b.native(call) != Some(Native::CastHandle) {
        return None;
    }
    let [operand] = b.body.operand_list(call)[..] else { return None };
    // It goes from one of clang's types to the type that ops take, or back.
    let op_type = b.cx.existing_handle_type(b.module)?;
    let is_to_ops = b.is_handle(operand) && b.type_of(value) == op_type;
    let is_from_ops = b.type_of(operand) == op_type && b.is_handle(value);
    if is_to_ops || is_from_ops { Some(operand) } else { None }
}

/// The handle as ops take it. It must be the result of a binding call, or be cast from a handle
/// that the input made with ops.
pub(super) fn of(b: &mut Builder<'_, '_>, handle: Value) -> Result<Value> {
    if let Some(made_by_ops) = cast_operand(b, handle)
        && !b.is_handle(made_by_ops)
    {
        return Ok(made_by_ops);
    }
    check_is_bound(b, handle)?;
    cast(b, handle)
}

pub(super) fn check_is_bound(b: &Builder<'_, '_>, handle: Value) -> Result<()> {
    if Binding::of(b, handle).is_some() || b.is_result_of_error(handle) {
        Ok(())
    } else if handle.is_const() {
        Err(Error::new("this handle is not bound to any resource").help(UNBOUND_HELP))
    } else {
        let message = "cannot tell which resource this handle stands for";
        Err(Error::new(message).help(UNTRACEABLE_HELP))
    }
}

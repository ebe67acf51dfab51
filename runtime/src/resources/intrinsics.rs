//! Lowers the intrinsics that load from a buffer or store to it without a pointer.
//!
//! They are not formulas in the table, since their data can be of any type, such as a struct.

use dxtab_table::model::{Native, Role};

use super::raw::RawBuffer;
use super::typed::TypedElement;
use super::{cbuffers, handle_type, op_handle};
use crate::OpCode;
use crate::ir::{BinaryOp, Inst, Type, Value};
use crate::memory::{Offset, access};
use crate::pass::{Arguments, Builder, Error, Result};
use crate::resource::Contents;

/// Returns the result of the call, if it has one.
pub(super) fn lower(b: &mut Builder<'_, '_>, call: Inst, native: Native) -> Result<Option<Value>> {
    let operands = b.body.operand_list(call);
    let (resource, rest) = match operands.split_first() {
        Some((&first, rest)) if b.is_handle(first) => (first, rest),
        _ => return Err(does_not_apply(b, call, b.body[call].ty)),
    };
    if b.is_result_of_error(resource) {
        return Ok(None);
    }
    let properties = handle_type::properties(b.cx.table, &b.module.types, b.type_of(resource))?;
    let contents = properties.contents;
    let handle = op_handle::of(b, resource)?;
    let result_type = b.body[call].ty;
    // A load gives its data and a status.
    let data_type = b.module.types.member(result_type, 0).unwrap_or(result_type);

    match (native, rest) {
        (Native::LoadTyped, &[index]) if contents.is_typed() => {
            let mut element = TypedElement::new(b, handle, properties, index, data_type)?;
            let data = access::load(b, &mut element, &Offset::default(), data_type)?;
            Ok(Some(with_status(b, result_type, data, element.loaded.as_slice())))
        }
        (Native::StoreTyped, &[index, data]) if contents.is_typed() => {
            let mut element = TypedElement::new(b, handle, properties, index, b.type_of(data))?;
            access::store(b, &mut element, &Offset::default(), data)?;
            element.write_back(b);
            Ok(None)
        }
        (Native::LoadRaw, &[index, offset]) if contents.is_raw() => {
            let offset = Offset::scaled(b, offset, 1, None);
            let (mut buffer, at) = RawBuffer::new(b, handle, contents, index, offset);
            let data = access::load(b, &mut buffer, &at, data_type)?;
            Ok(Some(with_status(b, result_type, data, &buffer.loaded)))
        }
        (Native::StoreRaw, &[index, offset, data]) if contents.is_raw() => {
            let offset = Offset::scaled(b, offset, 1, None);
            let (mut buffer, at) = RawBuffer::new(b, handle, contents, index, offset);
            access::store(b, &mut buffer, &at, data)?;
            Ok(None)
        }
        (Native::LoadCBufferRow, &[row]) if matches!(contents, Contents::Constants { .. }) => {
            cbuffers::load_row(b, call, handle, row).map(Some)
        }
        (Native::GetDimensions, []) if contents.is_typed() || contents.is_raw() => {
            let mut arguments = Arguments::on(handle);
            if b.cx.table.resource_kind(properties.kind as u8).is_some_and(|kind| kind.texture) {
                arguments = arguments.with(Role::Level, b.i32(0));
            }
            let dimensions = b.op_by_roles(OpCode::GetDimensions, &[], &arguments);
            Ok(Some(b.field(dimensions, 0, Type::I32)))
        }
        (Native::UpdateCounter, &[step]) => {
            let arguments = Arguments::on(handle).with(Role::CounterStep, step);
            Ok(Some(b.op_by_roles(OpCode::BufferUpdateCounter, &[], &arguments)))
        }
        _ => Err(does_not_apply(b, call, b.type_of(resource))),
    }
}

pub(super) fn does_not_apply(b: &Builder<'_, '_>, call: Inst, handle: Type) -> Error {
    let name = b.body[call].op.callee().map_or("", |callee| b.module[callee].name());
    Error::new(format!("`{name}` does not apply to a `{}`", b.module.types.spelling(handle)))
}

/// Pairs the data with whether all of the `loads` that it came from hit mapped memory.
fn with_status(b: &mut Builder<'_, '_>, pair: Type, data: Value, loads: &[Value]) -> Value {
    let mut all_mapped = None;
    // A constant stands for a load that was refused.
    for &load in loads.iter().filter(|load| !load.is_const()) {
        let field_count = b.module.types.field_offsets(b.type_of(load)).len() as u32;
        let status = b.field(load, field_count.saturating_sub(1), Type::I32);
        let is_mapped = b.op(OpCode::CheckAccessFullyMapped, &[Type::I32], &[status]);
        all_mapped = Some(match all_mapped {
            Some(earlier) => b.binary(BinaryOp::And, earlier, is_mapped),
            None => is_mapped,
        });
    }
    let all_mapped = all_mapped.unwrap_or_else(|| b.module.bool(true));
    b.pack(pair, &[data, all_mapped])
}

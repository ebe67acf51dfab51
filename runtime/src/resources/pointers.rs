//! Lowers a load, store or atomic operation through a pointer into a resource.

use super::cbuffers::{self, CBuffer};
use super::intrinsics::does_not_apply;
use super::members::Member;
use super::raw::RawBuffer;
use super::typed::TypedElement;
use super::{atomics, handle_type, op_handle};
use crate::ir::{Inst, Type, Value};
use crate::memory::access::{Kind, MemoryOp};
use crate::memory::{Address, Offset, Root};
use crate::pass::{self, Builder, Refusal, Result, shape};
use crate::resource::{Contents, element_type};

/// Replaces the access. Its address is in `member` of a cbuffer, or else in what a `getpointer` or
/// `getbasepointer` call gave.
pub(super) fn lower(
    b: &mut Builder<'_, '_>,
    access: MemoryOp,
    address: Address,
    member: Option<&Member>,
) {
    let inst = pass::atomics::canonicalize(b, access.inst);
    let access = MemoryOp::of(b, inst).unwrap_or(access);
    let outcome = match (member, Root::of(b, address.root)) {
        _ if shape::contains(&b.module.types, access.ty, shape::is_address) => {
            Err(Refusal::new("a resource cannot hold a pointer or a handle"))
        }
        (Some(_), _) if access.kind != Kind::Load => Err(cbuffers::read_only()),
        (Some(member), _) => {
            let at = address.offset.aligned(b, access.align(&b.module.types));
            member.load(b, &access, &at)
        }
        (None, Root::Element(call)) => lower_in_element(b, &access, call, address.offset),
        (None, _) => return,
    };
    b.replace_or_report(inst, outcome);
}

/// `offset` counts from the pointer that `call` gave.
fn lower_in_element(
    b: &mut Builder<'_, '_>,
    access: &MemoryOp,
    call: Inst,
    offset: Offset,
) -> Result<Option<Value>> {
    let resource = b.body.operand(call, 0);
    if b.is_result_of_error(resource) {
        return Ok(None);
    }
    let resource_type = b.type_of(resource);
    let properties = handle_type::properties(b.cx.table, &b.module.types, resource_type)?;
    let handle = op_handle::of(b, resource)?;
    // `getbasepointer` has no index.
    let index = b.body.operands(call).nth(1);
    let index = index.unwrap_or_else(|| b.i32(0));
    let is_one_index = b.type_of(index) == Type::I32;
    let align = access.align(&b.module.types);

    match properties.contents {
        Contents::Constants { .. } if access.kind != Kind::Load => Err(cbuffers::read_only()),
        Contents::Constants { .. } if is_one_index => {
            let at = Offset::scaled(b, index, 1, None).sum(&offset).aligned(b, align);
            access.perform(b, &mut CBuffer::whole(handle), &at)
        }
        Contents::Typed { .. } => {
            let ty = element_type(&b.module.types, resource_type).unwrap_or(access.ty);
            let at = offset.aligned(b, align);
            let mut element = TypedElement::new(b, handle, properties, index, ty)?;
            if access.kind == Kind::Atomic {
                atomics::check_typed_element(b, access, ty)?;
                return atomics::lower(b, access, handle, &element.coordinates).map(Some);
            }
            let loaded = access.perform(b, &mut element, &at)?;
            element.write_back(b);
            Ok(loaded)
        }
        contents if contents.is_raw() && is_one_index => {
            let (mut buffer, at) = RawBuffer::new(b, handle, contents, index, offset);
            if access.kind == Kind::Atomic {
                let coordinates = buffer.coordinates(b, &at);
                return atomics::lower(b, access, handle, &coordinates).map(Some);
            }
            access.perform(b, &mut buffer, &at)
        }
        _ => Err(does_not_apply(b, call, resource_type)),
    }
}

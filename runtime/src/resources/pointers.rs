//! Lowers a load, store or atomic operation through a pointer into a resource.

use super::cbuffers::{self, CBuffer};
use super::intrinsics::does_not_apply;
use super::members::Member;
use super::raw::RawBuffer;
use super::typed::TypedElement;
use super::{atomics, handle_type, op_handle};
use crate::enums::ResourceClass;
use crate::ir::{Inst, Type, Value};
use crate::memory::access::{Kind, MemoryOp};
use crate::memory::{Address, Offset, Root};
use crate::pass::{self, Builder, Error, Result, shape};
use crate::resource::{Contents, element_type};

/// Replaces the access. Its address is in `member` of a cbuffer, or else in what a `getpointer` or
/// `getbasepointer` call gave.
pub(super) fn lower(
    b: &mut Builder<'_, '_>,
    access: MemoryOp,
    address: Address,
    member: Option<&Member>,
) {
    let inst = match make_atomic_if_needed(b, &access, &address) {
        Ok(inst) => pass::atomics::canonicalize(b, inst),
        Err(error) => return b.replace_or_report(access.inst, Err(error)),
    };
    let access = MemoryOp::of(b, inst).unwrap_or(access);
    let outcome = match (member, Root::of(b, address.root)) {
        _ if shape::contains(&b.module.types, access.ty, shape::is_address) => {
            Err(Error::new("a resource cannot hold a pointer or a handle"))
        }
        (Some(_), _) if access.kind != Kind::Load => Err(cbuffers::read_only()),
        (Some(member), _) => {
            let at = access.aligned_offset(b, address.offset, access.ty);
            member.load(b, &access, &at)
        }
        (None, Root::Element(call)) => lower_in_element(b, &access, call, address.offset),
        (None, _) => return,
    };
    b.replace_or_report(inst, outcome);
}

/// A driver may drop or hoist a plain load of a resource, and other threads need not see a plain
/// store. So atomic accesses and volatile loads become atomic ops, unless nothing can write there.
/// Returns the instruction that does the work.
fn make_atomic_if_needed(
    b: &mut Builder<'_, '_>,
    access: &MemoryOp,
    address: &Address,
) -> Result<Inst> {
    let kind = match access.kind {
        Kind::Load | Kind::Store(_) if access.access.ordering.is_some() => "an atomic",
        Kind::Load if access.is_volatile(b) => "a volatile",
        _ => return Ok(access.inst),
    };
    let Root::Element(call) = Root::of(b, address.root) else { return Ok(access.inst) };
    let resource_type = b.type_of(b.body.operand(call, 0));
    let properties = handle_type::properties(b.cx.table, &b.module.types, resource_type)?;
    if properties.class != ResourceClass::UAV {
        return Ok(access.inst);
    }

    let is_integer_element =
        matches!(element_type(&b.module.types, resource_type), Some(Type::I32 | Type::I64));
    if (properties.contents.is_raw() || is_integer_element)
        && let Some(atomic) = pass::atomics::load_or_store_as_atomic(b, access.inst)
    {
        return Ok(atomic);
    }
    let ty = b.module.types.spelling(access.ty);
    Err(Error::new(format!("DXIL cannot make {kind} access of `{ty}` to this resource")).help(
        "it needs one number of 32 or 64 bits, in a raw buffer or as a whole integer element",
    ))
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

    match properties.contents {
        Contents::Constants { .. } if access.kind != Kind::Load => Err(cbuffers::read_only()),
        Contents::Constants { .. } if is_one_index => {
            let at = Offset::scaled(b, index, 1, None).sum(&offset);
            let at = access.aligned_offset(b, at, access.ty);
            let contents = b.module.types[resource_type].parts().next().unwrap_or(access.ty);
            access.perform(b, &mut CBuffer::whole(handle, contents), &at)
        }
        Contents::Typed { .. } => {
            let ty = element_type(&b.module.types, resource_type).unwrap_or(access.ty);
            let at = access.aligned_offset(b, offset, ty);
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
            let element = element_type(&b.module.types, resource_type).unwrap_or(Type::I8);
            buffer.set_pointer_access(b, access, &at, element);
            access.perform(b, &mut buffer, &at)
        }
        _ => Err(does_not_apply(b, call, resource_type)),
    }
}

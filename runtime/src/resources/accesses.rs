//! Finds each access to a resource, by intrinsic or by pointer, and has it lowered.

use super::atomics;
use super::bindings::Bindings;
use super::cbuffers::{self, CBuffer, Members};
use super::merges::is_handle_merge;
use super::raw::RawBuffer;
use super::typed::TypedElement;
use crate::OpCode;
use crate::enums::ResourceClass;
use crate::ir::{BinaryOp, Inst, Type, Value};
use crate::memory::access::{self, Kind, MemoryOp};
use crate::memory::address::derivation;
use crate::memory::{Address, Addresses, Offset, Root};
use crate::pass::Callee;
use crate::pass::{Builder, Refusal, Result, shape};
use crate::resource::element_type;
use crate::resource::{Contents, Resource};
use dxtab_table::model::Native;

pub(super) fn run(b: &mut Builder<'_, '_>, bindings: &mut Bindings, members: &Members) {
    let mut addresses = Addresses::default();
    // What only leads from a handle to its accesses, and what uses one in some other way.
    let (mut links, mut strays) = (Vec::new(), Vec::new());
    for inst in b.instructions() {
        let types = &b.module.types;
        let has_handle = |b: &Builder<'_, '_>| {
            b.body.operands(inst).any(|value| shape::is_handle(&b.module.types, b.type_of(value)))
        };
        if !b.may_use_addresses(inst) || b.body[inst].op.is_debug() {
            continue;
        }
        match b.native(inst) {
            Some(Native::HandleFromBinding | Native::HandleFromImplicitBinding) => {}
            Some(Native::GetPointer) => links.push(inst),
            Some(native) if has_handle(b) => {
                b.advance_to(inst);
                let outcome = lower_intrinsic(b, bindings, inst, native);
                b.replace_or_report(inst, outcome);
            }
            _ if is_handle_merge(b, inst) => links.push(inst),
            _ if shape::is_handle(types, b.body[inst].ty) || has_handle(b) => strays.push(inst),
            _ => {
                let op = MemoryOp::of(b, inst);
                for (index, pointer) in b.pointer_operands(inst) {
                    let address = addresses.of(b, pointer);
                    let root = Root::of(b, address.root);
                    if !matches!(root, Root::Element(_)) && members.get(root).is_none() {
                        continue;
                    }
                    match op.filter(|op| op.operand == index) {
                        Some(op) => {
                            b.advance_to(inst);
                            let outcome = lower_access(b, bindings, members, &op, address);
                            b.replace_or_report(inst, outcome);
                        }
                        None if derivation(b.module, b.body, inst.into()).is_some() => {
                            links.push(inst)
                        }
                        None => strays.push(inst),
                    }
                }
            }
        }
    }
    if !strays.is_empty() {
        refuse_strays(b, &strays);
    }
    links.into_iter().for_each(|inst| b.replace_or_report(inst, Ok(None)));
}

fn refuse_strays(b: &mut Builder<'_, '_>, strays: &[Inst]) {
    b.remove_dead_code();
    // One stray leads to the next, so the first is the one to mend.
    let first = strays.iter().copied().find(|&inst| b.body.block_of(inst).is_some());
    // An intrinsic that the table lacks is reported as that, later.
    let is_unknown = |callee| matches!(b.cx.callee(callee), Callee::UnknownIntrinsic);
    if let Some(inst) = first.filter(|&inst| !b.body[inst].op.callee().is_some_and(is_unknown)) {
        let keyword = b.body[inst].op.keyword();
        let refusal = if b
            .body
            .operands(inst)
            .chain([inst.into()])
            .any(|value| shape::is_handle(&b.module.types, b.type_of(value)))
        {
            Refusal::new(format!("a handle cannot pass through this `{keyword}`")).help(UNTRACEABLE)
        } else {
            Refusal::new(format!("a pointer into a resource cannot pass through this `{keyword}`"))
                .help("DXIL has no such pointers; load the value, pass that, and store the result")
        };
        b.refuse(inst, refusal);
    }
}

pub(super) const UNTRACEABLE: &str = "a resource must be traceable to its declaration: name it \
    directly, or pass it only to functions that are defined in this module and not exported";

/// The binding that a handle comes from, and the handle as an op takes it. `None` if the fault
/// has been reported where the resource was bound.
fn open(
    b: &mut Builder<'_, '_>,
    bindings: &mut Bindings,
    handle: Value,
) -> Result<Option<(usize, Value)>> {
    match bindings.open(b, handle) {
        Some(opened) => Ok(Some(opened)),
        None if handle.is_const() && bindings.has_refused => Ok(None),
        None if handle.is_const() => Err(Refusal::new("this handle is not bound to any resource")
            .help("assign a resource to the variable first; and index an array of resources where it is \
             declared, since clang 22 does not bind one that is copied whole, nor clang 21 any")),
        None => {
            Err(Refusal::new("cannot tell which resource this handle stands for").help(UNTRACEABLE))
        }
    }
}

fn check_writable(resource: &Resource) -> Result<()> {
    if resource.class == ResourceClass::UAV {
        return Ok(());
    }
    Err(Refusal::new(format!("cannot write to {resource}, which is read-only"))
        .help("declare it as an `RW` buffer"))
}

fn lower_intrinsic(
    b: &mut Builder<'_, '_>,
    bindings: &mut Bindings,
    call: Inst,
    native: Native,
) -> Result<Option<Value>> {
    let (args, ty) = (b.body.operand_list(call), b.body[call].ty);
    let Some((binding, handle)) = open(b, bindings, args[0])? else { return Ok(None) };
    let resource = &bindings[binding].resource;
    let data = b.module.types.member(ty, 0).unwrap_or(ty);
    let (value, results) = match (native, resource.contents) {
        (Native::LoadTyped, Contents::Typed { .. }) => {
            let mut element = TypedElement::new(b, handle, args[1], data)?;
            (access::load(b, &mut element, &Offset::default(), data)?, element.results())
        }
        (Native::StoreTyped, Contents::Typed { .. }) => {
            check_writable(resource)?;
            let mut element = TypedElement::new(b, handle, args[1], b.type_of(args[2]))?;
            access::store(b, &mut element, &Offset::default(), args[2])?;
            element.write_back(b);
            return Ok(None);
        }
        (Native::LoadRaw, Contents::Raw | Contents::Structured { .. }) => {
            let (mut buffer, at) = RawBuffer::new(
                b,
                handle,
                resource.contents,
                args[1],
                Offset::scaled(b, args[2], 1, None),
            );
            (access::load(b, &mut buffer, &at, data)?, buffer.results)
        }
        (Native::StoreRaw, Contents::Raw | Contents::Structured { .. }) => {
            check_writable(resource)?;
            let (mut buffer, at) = RawBuffer::new(
                b,
                handle,
                resource.contents,
                args[1],
                Offset::scaled(b, args[2], 1, None),
            );
            return access::store(b, &mut buffer, &at, args[3]).map(|()| None);
        }
        (Native::LoadCBufferRow, Contents::Constants { .. }) => {
            return cbuffers::load_row(b, call, handle, args[1]).map(Some);
        }
        (
            Native::GetDimensions,
            Contents::Typed { .. } | Contents::Raw | Contents::Structured { .. },
        ) => {
            let level = b.module.undef(Type::I32);
            let dimensions = b.op(OpCode::GetDimensions, &[], &[handle, level]);
            return Ok(Some(b.field(dimensions, 0, Type::I32)));
        }
        (Native::UpdateCounter, _) => {
            return update_counter(b, bindings, binding, handle, args[1]).map(Some);
        }
        _ => {
            let name = b.body[call].op.callee().map_or("", |callee| b.module[callee].name());
            let handle = b.module.types.spelling(b.type_of(args[0]));
            return Err(Refusal::new(format!("`{name}` does not apply to a `{handle}`")));
        }
    };
    let is_mapped =
        results.into_iter().filter(|result| !result.is_const()).fold(None, |all, result| {
            let last = b.module.types.field_offsets(b.type_of(result)).len().saturating_sub(1);
            let status = b.field(result, last as u32, Type::I32);
            let is_mapped = b.op(OpCode::CheckAccessFullyMapped, &[Type::I32], &[status]);
            Some(all.map_or(is_mapped, |all| b.binary(BinaryOp::And, all, is_mapped)))
        });
    let is_mapped = is_mapped.unwrap_or_else(|| b.module.bool(true));
    Ok(Some(b.pack(ty, &[value, is_mapped])))
}

fn update_counter(
    b: &mut Builder<'_, '_>,
    bindings: &mut Bindings,
    binding: usize,
    handle: Value,
    step: Value,
) -> Result<Value> {
    let binding = &mut bindings[binding];
    let resource = &mut binding.resource;
    let direction = b.module.as_i64(step).filter(|step| step.abs() == 1);
    let direction =
        direction.ok_or_else(|| Refusal::new("a counter's step must be the constant 1 or -1"))?;
    if resource.class == ResourceClass::UAV
        && matches!(resource.contents, Contents::Structured { .. })
    {
        resource.has_counter = true;
        if *binding.counter_step.get_or_insert(direction) != direction {
            let refusal = Refusal::new(format!(
                "the counter of {resource} is both incremented and decremented"
            ));
            return Err(
                refusal.help("a shader may move a counter in one direction only; use two buffers")
            );
        }
    } else {
        return Err(Refusal::new(format!("{resource} has no counter"))
            .help("only a writable structured buffer has one"));
    }
    Ok(b.op(OpCode::BufferUpdateCounter, &[], &[handle, step]))
}

fn lower_access(
    b: &mut Builder<'_, '_>,
    bindings: &mut Bindings,
    members: &Members,
    op: &MemoryOp,
    address: Address,
) -> Result<Option<Value>> {
    if shape::contains(&b.module.types, op.ty, shape::is_address) {
        return Err(Refusal::new("a resource cannot hold a pointer or a handle"));
    }
    let (root, align) = (Root::of(b, address.root), op.align(&b.module.types));
    let Root::Element(call) = root else {
        let member = members.get(root).expect("the root is in a resource");
        if op.kind != Kind::Load {
            return Err(cbuffers::read_only());
        }
        let at = address.offset.aligned(b, align);
        return member.load(b, bindings, op, &at);
    };
    let [bound, index] = [0, 1].map(|operand| b.body.operand(call, operand));
    let Some((binding, handle)) = open(b, bindings, bound)? else { return Ok(None) };
    let resource = &bindings[binding].resource;
    if op.kind != Kind::Load {
        check_writable(resource)?;
    }
    match resource.contents {
        Contents::Constants { .. } => {
            let at = Offset::scaled(b, index, 1, None).sum(&address.offset).aligned(b, align);
            op.perform(b, &mut CBuffer::whole(handle), &at)
        }
        Contents::Typed { .. } => {
            let ty = element_type(&b.module.types, b.type_of(bound)).unwrap_or(op.ty);
            if op.kind == Kind::Atomic {
                return atomics::on_typed(b, op, handle, index, ty).map(Some);
            }
            let (at, mut element) =
                (address.offset.aligned(b, align), TypedElement::new(b, handle, index, ty)?);
            let value = op.perform(b, &mut element, &at)?;
            element.write_back(b);
            Ok(value)
        }
        contents => {
            let (mut buffer, at) = RawBuffer::new(b, handle, contents, index, address.offset);
            if op.kind == Kind::Atomic {
                let coordinates = buffer.coordinates(b, &at);
                return atomics::lower(b, op, handle, coordinates).map(Some);
            }
            op.perform(b, &mut buffer, &at)
        }
    }
}

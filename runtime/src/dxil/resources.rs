//! Checks the resources and the ops that use them, as the validator would but in the user's terms.
//!
//! Afterwards a buffer access has exactly the coordinates that its kind of buffer takes, and each
//! record says whether its counter or 64-bit atomics are used.

use dxtab_table::model;
use rustc_hash::FxHashMap;

use super::handles::{Handle, Handles};
use super::job::Job;
use super::shader::{Range, Record};
use crate::enums::ResourceKind;
use crate::ir::{BinaryOp, Cursor, Inst, Type, Value};
use crate::resource::{CBUFFER_ROW, Properties};
use crate::{Diagnostic, OpCode};

const LARGEST_ELEMENT: u32 = 2048;
const LARGEST_CBUFFER: u32 = 65536;

pub(super) fn check(job: &mut Job<'_, '_>, insts: &[Inst], handles: &mut Handles) {
    let mut counter_steps = FxHashMap::default();
    for &inst in insts {
        if job.op(inst).is_none() || job.opcode(inst) == Some(OpCode::AnnotateHandle) {
            continue;
        }
        let Some(handle) = job.handle_operand(inst) else { continue };
        if handles.get(handle).is_none() && is_refused_where_made(job, handle) {
            continue;
        }
        let checked = handles.get(handle).ok_or_else(unusable_handle).and_then(|handle| {
            let record = handle.range.and_then(|range| handles.records.get_mut(&range));
            check_use(job, inst, handle, record.map(|entry| &mut entry.0), &mut counter_steps)
        });
        if let Err(error) = checked {
            job.report(inst, error);
        }
    }

    let mut reaches_furthest: Option<&Record> = None;
    for (record, call) in handles.records.values() {
        let same_space = |it: &&Record| {
            (it.range.class, it.range.space) == (record.range.class, record.range.space)
        };
        match reaches_furthest.filter(same_space).filter(|it| it.range.last >= record.range.first) {
            Some(other) => {
                job.report(*call, Diagnostic::error(format!("{record} overlaps {other}")))
            }
            None => reaches_furthest = Some(record),
        }
        if let Some(problem) = record_problem(job, record.properties) {
            job.report(*call, Diagnostic::error(format!("{record} {problem}")));
        }
    }
}

/// Whether another step says what is wrong with a handle that leads to no resource.
fn is_refused_where_made(job: &Job<'_, '_>, handle: Value) -> bool {
    handle.as_inst().is_some_and(|inst| {
        matches!(job.opcode(inst), None | Some(OpCode::CreateHandle | OpCode::AnnotateHandle))
    })
}

fn unusable_handle() -> Diagnostic {
    Diagnostic::error("nothing says what kind of resource this handle is for")
        .help("pass it through `AnnotateHandle` before it is used")
}

fn record_problem(job: &Job<'_, '_>, properties: Properties) -> Option<String> {
    let detail = properties.detail;
    let unit = if job.native_16_bit { 2 } else { 4 };
    Some(match properties.kind {
        _ if properties.has(Properties::RASTERIZER_ORDERED) => {
            "is rasterizer-ordered, which only a pixel shader allows".into()
        }
        ResourceKind::CBuffer if detail > LARGEST_CBUFFER => {
            format!("has {detail} bytes, and the limit for a cbuffer is {LARGEST_CBUFFER}")
        }
        ResourceKind::StructuredBuffer if detail > LARGEST_ELEMENT => {
            format!("has elements of {detail} bytes, and the limit is {LARGEST_ELEMENT}")
        }
        ResourceKind::StructuredBuffer if !detail.is_multiple_of(unit) => {
            format!("has elements of {detail} bytes, which is not a multiple of {unit}")
        }
        _ => return None,
    })
}

fn check_use(
    job: &mut Job<'_, '_>,
    call: Inst,
    handle: Handle,
    record: Option<&mut Record>,
    counter_steps: &mut FxHashMap<Range, bool>,
) -> Result<(), Diagnostic> {
    use OpCode::{BufferLoad, BufferStore, RawBufferLoad, RawBufferStore};
    let properties = handle.properties;
    let result = job.module.types.member(job.body[call].ty, 0);
    let has_16_bits = job.types_used(call).chain(result).any(|ty| job.is_min_precision(ty));
    if has_16_bits && properties.format().is_none() {
        return Err(job.needs_native_16_bit("a 16-bit value in a buffer"));
    }
    let holds_data = properties.format().is_some() || properties.is_raw_or_structured();
    if holds_data
        && !properties.has(Properties::UAV)
        && job.op(call).is_some_and(model::Op::has_effect)
    {
        return Err(Diagnostic::error("this writes to a resource that is read-only"));
    }
    if let Some(BufferLoad | BufferStore | RawBufferLoad | RawBufferStore) = job.opcode(call) {
        settle_coordinates(job, call, properties);
    }
    let Some(record) = record else { return Ok(()) };
    record.has_wide_atomics |= is_wide_atomic(job, call);
    match job.opcode(call) {
        Some(OpCode::BufferUpdateCounter) if properties.stride().is_none() => {
            return Err(Diagnostic::error(format!(
                "{record} is not structured, so it has no counter"
            )));
        }
        Some(OpCode::BufferUpdateCounter) => {
            record.properties.bits |= Properties::COUNTER;
            let counts_up = job.module.as_i64(job.body.operand(call, 2)) > Some(0);
            if *counter_steps.entry(record.range).or_insert(counts_up) != counts_up {
                let message =
                    format!("the counter of {record} is both incremented and decremented");
                return Err(
                    Diagnostic::error(message).note("one shader may do only one of the two")
                );
            }
        }
        Some(OpCode::CBufferLoadLegacy) => {
            let (row, size) = (job.number(job.body.operand(call, 2)), properties.detail);
            if let Some(row) = row.filter(|&row| row >= size.div_ceil(CBUFFER_ROW as u32)) {
                let message = format!("row {row} is outside {record}, which has {size} bytes");
                return Err(Diagnostic::error(message));
            }
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn is_wide_atomic(job: &Job<'_, '_>, call: Inst) -> bool {
    job.body[call].ty == Type::I64
        && matches!(job.opcode(call), Some(OpCode::AtomicBinOp | OpCode::AtomicCompareExchange))
}

/// A structured buffer takes an element and an offset. The others take one coordinate, and the
/// second must be undefined, although LLVM gives a byte-address buffer an offset there.
fn settle_coordinates(job: &mut Job<'_, '_>, call: Inst, properties: Properties) {
    let (zero, undef) = (job.module.i32(0), job.module.undef(Type::I32));
    let [index, offset] = [2, 3].map(|at| job.body.operand(call, at));
    let [index, offset] =
        [index, offset].map(|it| if job.module.is_undefined(it) { zero } else { it });
    let coordinates = match properties.kind {
        ResourceKind::StructuredBuffer => [index, offset],
        ResourceKind::RawBuffer => {
            let mut cursor = Cursor::before(job.module, &mut job.body, call);
            [cursor.binary(BinaryOp::Add, index, offset), undef]
        }
        _ => [index, undef],
    };
    job.body.set_operand(call, 2, coordinates[0]);
    job.body.set_operand(call, 3, coordinates[1]);
}

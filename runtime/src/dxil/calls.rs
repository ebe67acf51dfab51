//! Checks each call of an op against its requirements in the table, which are those of the
//! validator, and gathers the shader flags that the calls set.

use cranelift_entity::SecondaryMap;
use dxtab_table::condition::{CallFacts, Known};
use dxtab_table::model::{self, OpFlag, Role};
use smallvec::SmallVec;

use super::context::{Call, FunctionContext};
use super::resources::Handles;
use crate::Diagnostic;
use crate::entry::ShaderFlags;
use crate::enums::ShaderFlag;
use crate::ir::{Inst, Op, Type, Value};

/// Returns the shader flags.
pub(super) fn check(
    fx: &mut FunctionContext<'_, '_>,
    calls: &[Call<'_>],
    handles: &Handles,
) -> ShaderFlags {
    let used_fields = used_fields(fx);
    let mut flags = ShaderFlags::default();
    for &Call { inst: call, op } in calls {
        let mut overload = Vec::new();
        let mut operands = SmallVec::<[Known; 16]>::new();
        if op.has_conditions() {
            let callee = fx.body[call].op.callee().map(|callee| fx.module[callee].name());
            overload = callee.and_then(|name| op.overload_in_name(name)).unwrap_or_default();
            operands = known_operands(fx, call, op, handles);
        }
        let facts = CallFacts {
            table: fx.cx.table,
            target: fx.target(),
            validator: fx.validator,
            native_16_bit: fx.native_16_bit,
            threads: fx.entry_point.as_ref().and_then(|entry_point| entry_point.threads),
            overload: &overload,
            operands: &operands,
            used_fields: used_fields[call],
        };
        let had_additional_formats = flags.contains(ShaderFlag::TypedUavLoadAdditionalFormats);
        flags = ShaderFlags::from_bits(op.apply_shader_flags(&facts, flags.bits()));
        // The validator does not see the format behind such a handle, and our flags must equal its.
        if !had_additional_formats && has_opaque_handle(fx, call, handles) {
            flags.remove(ShaderFlag::TypedUavLoadAdditionalFormats);
        }
        if let Err(diagnostic) = check_call(fx, call, op, &facts, handles) {
            fx.report(call, diagnostic);
        }
    }
    flags
}

fn check_call(
    fx: &FunctionContext<'_, '_>,
    call: Inst,
    op: &model::Op,
    facts: &CallFacts<'_>,
    handles: &Handles,
) -> Result<(), Diagnostic> {
    check_handles(fx, call, op, handles)?;
    op.check_requirements(facts)?;
    check_min_precision(fx, call, op, handles)?;
    check_hull_function(fx, op)
}

/// A hull shader has two functions, and some ops belong in just one of them.
fn check_hull_function(fx: &FunctionContext<'_, '_>, op: &model::Op) -> Result<(), Diagnostic> {
    let Some(entry_point) = &fx.entry_point else {
        return Ok(());
    };
    let is_per_patch = entry_point.patch_constant_function() == Some(fx.body.function);
    let name = &op.name;
    if is_per_patch && op.has(OpFlag::PerControlPoint) {
        return Err(Diagnostic::error(format!("a patch constant function cannot call `{name}`")));
    }
    if !is_per_patch && op.has(OpFlag::PerPatch) {
        let message = format!("only a hull shader's patch constant function can call `{name}`");
        return Err(Diagnostic::error(message));
    }
    Ok(())
}

fn has_opaque_handle(fx: &FunctionContext<'_, '_>, call: Inst, handles: &Handles) -> bool {
    let handle = fx.handle_operand(call).and_then(|handle| handles.get(handle));
    handle.is_some_and(|handle| handle.is_opaque_to_flags)
}

/// For each call that yields a struct, a bit for each field that is extracted.
fn used_fields(fx: &FunctionContext<'_, '_>) -> SecondaryMap<Inst, u32> {
    let mut used = SecondaryMap::new();
    for (inst, _) in fx.body.unordered() {
        if let Some((call, field)) = extracted_field(fx, inst.into()) {
            used[call] |= 1_u32.checked_shl(field).unwrap_or(0);
        }
    }
    used
}

/// The instruction that `value` is a field of, and the number of that field.
fn extracted_field(fx: &FunctionContext<'_, '_>, value: Value) -> Option<(Inst, u32)> {
    let (extract, Op::ExtractValue) = fx.body.definition(value)? else {
        return None;
    };
    let field = fx.module.as_u64(fx.body.operand(extract, 1))?;
    Some((fx.body.operand(extract, 0).as_inst()?, field as u32))
}

/// What the table's conditions can know about each operand after the opcode.
fn known_operands(
    fx: &FunctionContext<'_, '_>,
    call: Inst,
    op: &model::Op,
    handles: &Handles,
) -> SmallVec<[Known; 16]> {
    let is_annotation = op.operand_with(Role::Properties).is_some();
    let operands = fx.body.operands(call).skip(1).map(|operand| {
        if !fx.is_handle(fx.type_of(operand)) {
            return known_number(fx, operand);
        }
        // The handle that is annotated is known only by that annotation.
        let handle = handles.get(if is_annotation { call.into() } else { operand });
        handle.map_or(Known::Unknown, |handle| Known::Resource(handle.facts()))
    });
    operands.collect()
}

fn known_number(fx: &FunctionContext<'_, '_>, value: Value) -> Known {
    let float_kind = fx.module.types.float_kind(fx.type_of(value));
    if fx.module.is_undefined(value) {
        Known::Undef
    } else if let (Some(kind), Some(bits)) = (float_kind, fx.module.as_bits(value)) {
        Known::Float(kind.decode(bits as u64))
    } else if let Some(number) = fx.module.as_i64(value) {
        Known::Int(number)
    } else if value.is_const() {
        Known::Constant
    } else if is_status(fx, value) {
        Known::Status
    } else {
        Known::Unknown
    }
}

/// Whether a value is the status of a load or a sample, which is the last field of its result.
fn is_status(fx: &FunctionContext<'_, '_>, value: Value) -> bool {
    let Some((call, field)) = extracted_field(fx, value) else {
        return false;
    };
    let Some(op) = fx.op(call) else {
        return false;
    };
    let field_count = fx.module.types.member_count(fx.body[call].ty);
    field_count == Some(u64::from(field) + 1) && op.operand_with(Role::Coordinate).is_some()
}

/// Refuses a handle whose resource nothing describes. A handle that comes from a phi, a select or
/// memory is refused where it is translated.
fn check_handles(
    fx: &FunctionContext<'_, '_>,
    call: Inst,
    op: &model::Op,
    handles: &Handles,
) -> Result<(), Diagnostic> {
    if op.operand_with(Role::Properties).is_some() {
        return Ok(());
    }
    for handle in fx.body.operands(call).filter(|&operand| fx.is_handle(fx.type_of(operand))) {
        let is_made_by_op = handle.as_inst().is_some_and(|inst| fx.op(inst).is_some());
        if handle.is_const() || (is_made_by_op && !handles.is_described(handle)) {
            let error = Diagnostic::error("nothing says what kind of resource this handle is for");
            return Err(error.help("pass it through `AnnotateHandle` before it is used"));
        }
    }
    Ok(())
}

/// Without native 16-bit types, such values have no fixed size and do not wrap.
fn check_min_precision(
    fx: &FunctionContext<'_, '_>,
    call: Inst,
    op: &model::Op,
    handles: &Handles,
) -> Result<(), Diagnostic> {
    if fx.native_16_bit {
        return Ok(());
    }
    let Some(handle) = fx.handle_operand(call) else {
        // Lowering does all other `i16` arithmetic in 32 bits, and wraps it.
        if !op.uses_signature() && fx.types_used(call).any(|ty| ty == Type::I16) {
            let message =
                format!("`{}` on `i16` may be done in 32 bits, without wrapping", op.name);
            return Err(fx.with_min_precision_help(Diagnostic::warning(message)));
        }
        return Ok(());
    };
    let first_field = fx.module.types.member(fx.body[call].ty, 0);
    let has_16_bits = fx.types_used(call).chain(first_field).any(|ty| fx.is_min_precision(ty));
    let is_untyped = handles.get(handle).is_some_and(|it| !it.properties.contents.is_typed());
    // A cbuffer's row of four such values, rather than eight, gives each of them 32 bits.
    let is_row_of_four = fx.module.types.member_count(fx.body[call].ty) == Some(4);
    if has_16_bits && is_untyped && !is_row_of_four {
        return Err(fx.needs_native_16_bit("a 16-bit value in a buffer"));
    }
    Ok(())
}

//! Makes memory flat and strictly typed.
//!
//! Afterwards each alloca and variable is a scalar or an array of scalars, and each access is of
//! that scalar, through one GEP of the object. Memory that is not ours to reshape, such as what a
//! parameter points at, keeps its bytes where they are and is accessed by scalars too.
//!
//! ```text
//! @grid = global [4 x <2 x float>] ...             @grid = global [8 x float] ...
//! %p = getelementptr <2 x float>, @grid, %i   =>   %0 = shl i32 %i, 1
//! %x = load i32, ptr %p                            %p = getelementptr [8 x float], @grid, 0, %0
//!                                                  %1 = load float, ptr %p
//!                                                  %x = bitcast float %1 to i32
//! ```

mod foreign;
mod initializer;
mod layout;
mod object;
mod usage;

use rustc_hash::FxHashMap;

use self::foreign::Foreign;
use self::layout::{Constraints, Layout};
use self::object::Object;
use self::usage::{FunctionUsage, Usage};
use super::access::{Kind, MemoryOp};
use super::address::Address;
use super::extent::{ends_in_flexible_array, has_known_size};
use crate::ir::{Align, ConstData, Global, GlobalKind, Inst, Module, Op, Type, Types, Value};
use crate::limits;
use crate::pass::{Builder, Context, Error, Result, each_body, edit, shape};
use crate::resource::GROUPSHARED;

/// The new layouts of some objects, by their addresses.
type Layouts = FxHashMap<Value, Layout>;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    if let Some(variable) = first_variable_past_limit(module) {
        let limit = limits::INITIALIZED_BYTES >> 20;
        let message = format!("the variables with initial values pass the limit of {limit} MiB");
        let error = Error::new(message).help("keep large data in a buffer");
        cx.report.at_global(module, variable, error.into());
        return;
    }

    // A variable's layout depends on the accesses in all functions, so those are found first.
    let mut variables = usage::of_variables(module);
    let mut functions = Vec::new();
    each_body(module, cx, |b| {
        let usage = FunctionUsage::collect(b, &mut variables);
        if !usage.is_empty() {
            functions.push((b.body.function, usage));
        }
    });

    let mut layouts = Layouts::default();
    for (&global, usage) in &variables {
        if let Err(error) = check_handles(&module.types, module[global].ty, usage) {
            cx.report.at_global(module, global, error.into());
        } else if let Some(layout) = reshape_variable(module, global, usage) {
            layouts.insert(module.address_of(global), layout);
        }
    }

    for (function, usage) in functions {
        edit(module, cx, function, |b| flatten_function(b, usage, &layouts));
    }
}

/// A short initializer can stand for many bytes, and a flat one spells them all out.
fn first_variable_past_limit(module: &Module<'_>) -> Option<Global> {
    let mut total: u64 = 0;
    for variable in module.variables() {
        let initializer = module[variable].initializer().and_then(|init| module.const_data(init));
        if let Some(data) = initializer
            && !matches!(data, ConstData::Zero | ConstData::Undef | ConstData::Poison)
        {
            total = total.saturating_add(module.types.size(module[variable].ty));
        }
        if total > limits::INITIALIZED_BYTES {
            return Some(variable);
        }
    }
    None
}

fn flatten_function(b: &mut Builder<'_, '_>, usage: FunctionUsage, variables: &Layouts) {
    let mut allocas = Layouts::default();
    for (&alloca, usage) in &usage.allocas {
        match reshape_alloca(b, alloca, usage) {
            Ok(Some(layout)) => {
                allocas.insert(alloca.into(), layout);
            }
            Ok(None) => {}
            Err(error) => b.report_error(alloca, error),
        }
    }
    let layout_of = |root| allocas.get(&root).or_else(|| variables.get(&root)).copied();

    // Going forwards lets neighbouring accesses share their index arithmetic. But a store that may
    // hit padding splits its block, and then only going backwards moves each instruction once.
    let mut accesses = usage.accesses;
    let splits_blocks = accesses.iter().any(|(inst, address)| {
        let is_load = matches!(b.body[*inst].op, Op::Load(_));
        let may_hit_padding = layout_of(address.root)
            .is_some_and(|layout| layout.may_hit_padding(&b.module.types, &address.offset));
        !is_load && may_hit_padding
    });
    if splits_blocks {
        accesses.reverse();
    }

    for (inst, address) in accesses {
        let op = MemoryOp::of(b, inst).expect("only accesses were collected");
        if splits_blocks {
            b.go_before(inst);
        } else {
            b.advance_to(inst);
        }
        match layout_of(address.root) {
            Some(layout) => rewrite_access(b, &op, address, layout),
            None => rewrite_foreign_access(b, &op, address),
        }
    }
}

/// The handles have been taken out of every object, so unseen code would not find them there.
fn check_handles(types: &Types<'_>, ty: Type, usage: &Usage) -> Result<()> {
    if usage.escapes && shape::contains(types, ty, shape::is_handle) {
        let message = "this variable holds a handle, and its address cannot be followed";
        let help = "pass a resource only to functions that this module defines";
        return Err(Error::new(message).help(help));
    }
    Ok(())
}

/// Gives a variable its flat type. `None` if it must stay as it is.
fn reshape_variable(module: &mut Module<'_>, global: Global, usage: &Usage) -> Option<Layout> {
    let data = &module[global];
    let old_type = data.ty;
    let may_use_more = usage.goes_past_end || ends_in_flexible_array(&module.types, old_type);
    if may_use_more && !has_known_size(module, global) {
        return None;
    }

    let is_shared = data.address_space == GROUPSHARED;
    let constraints = Constraints {
        keeps_bytes: !data.is_local() && !data.is_hidden() && !is_shared,
        drops_vector_padding: !data.is_local() || is_shared,
    };
    let layout = Layout::choose(&mut module.types, old_type, usage, constraints)?;
    if layout.ty == old_type {
        return Some(layout);
    }

    if let Some(old) = module[global].initializer() {
        let new = initializer::convert(module, old, &layout)?;
        if let GlobalKind::Variable { init, .. } = &mut module[global].kind {
            *init = Some(new);
        }
    }
    module[global].align = alignment(&module.types, module[global].align, old_type, layout.ty);
    module[global].ty = layout.ty;
    Some(layout)
}

/// Gives an alloca its flat type. `None` if it must stay as it is.
fn reshape_alloca(b: &mut Builder<'_, '_>, alloca: Inst, usage: &Usage) -> Result<Option<Layout>> {
    let Op::Alloca { ty, align } = b.body[alloca].op else { return Ok(None) };
    if b.body.operands(alloca).len() > 0 {
        let error = Error::new("the size of this `alloca` is not a constant");
        return Err(error.help("DXIL has no stack; give the array a fixed length"));
    }
    check_handles(&b.module.types, ty, usage)?;

    let layout = Layout::choose(&mut b.module.types, ty, usage, Constraints::default());
    if let Some(layout) = layout {
        let align = alignment(&b.module.types, align, ty, layout.ty);
        b.body[alloca].op = Op::Alloca { ty: layout.ty, align };
    }
    Ok(layout)
}

/// An alignment that suits both the old and the new type of an object.
fn alignment(types: &Types<'_>, stated: Option<Align>, old: Type, new: Type) -> Option<Align> {
    let old = stated.map_or(types.align(old), Align::bytes);
    Align::new(old.max(types.align(new)))
}

fn rewrite_access(b: &mut Builder<'_, '_>, op: &MemoryOp, address: Address, layout: Layout) {
    let at = op.aligned_offset(b, address.offset, layout.declared);
    let mut object = Object::new(b, op, address.root, layout);
    if op.kind == Kind::Atomic {
        match object.atomic_pointer(b, op.ty, &at) {
            Ok(pointer) => b.body.set_operand(op.inst, op.operand, pointer),
            Err(error) => b.replace_or_report(op.inst, Err(error)),
        }
    } else {
        let outcome = op.perform(b, &mut object, &at);
        b.replace_or_report(op.inst, outcome);
    }
}

fn rewrite_foreign_access(b: &mut Builder<'_, '_>, op: &MemoryOp, address: Address) {
    let is_scalar = b.module.types.member_count(op.ty).is_none();
    let is_flat_already = is_scalar && op.pointer(b) == address.root;
    if op.kind != Kind::Atomic && !is_flat_already {
        let mut memory = Foreign::new(b, op, &address);
        let outcome = op.perform(b, &mut memory, &address.offset);
        b.replace_or_report(op.inst, outcome);
    }
}

//! Promotes static variables to SSA values.
//!
//! Each thread has its own copy of a static variable, which starts afresh at the entry point. So
//! one that only entry points access, at fixed offsets, is a local with an initial value.
//! Afterwards later passes see what it holds: a constant condition, say, or an index marked as
//! non-uniform.
//!
//! ```text
//! @count = internal global i32 5
//! define void @main() {                      define void @main() {
//!   %old = load i32, ptr @count        =>
//!   call void @use(i32 %old)                   call void @use(i32 5)
//! ```

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::access::{Kind, MemoryOp, is_number, scalars};
use super::address::{Address, Root};
use super::escapes::escaping_through_constants;
use super::offset::Offset;
use super::tidy::is_static_alloca;
use super::trace;
use super::uses::{PointerUse, pointer_uses};
use crate::calls::prune;
use crate::ir::{Access, Global, Inst, Module, Origin, Type, Types, Value};
use crate::pass::{BREAK_CONDITION, Builder, Context, each_body, edit, shape};

/// The accesses of one function to each variable, with their offsets.
type Accesses = IndexMap<Global, Vec<(Inst, u64)>, FxBuildHasher>;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let mut candidates: FxHashSet<Global> =
        module.variables().filter(|&variable| is_private_data(module, variable)).collect();
    if candidates.is_empty() || cx.entry_points.is_empty() {
        return;
    }
    for variable in escaping_through_constants(module) {
        candidates.remove(&variable);
    }

    let mut accesses = FxHashMap::<Global, Accesses>::default();
    let starts = starting_functions(module, cx);
    each_body(module, cx, |b| {
        let function = b.body.function;
        let found = find_accesses(b, &mut candidates, starts.contains(&function));
        accesses.insert(function, found);
    });

    for function in module.functions().collect::<Vec<_>>() {
        let Some(mut accesses) = accesses.remove(&function) else { continue };
        accesses.retain(|variable, _| candidates.contains(variable));
        if accesses.is_empty() {
            continue;
        }
        edit(module, cx, function, |b| {
            // The initial values go after the allocas, which must stay first.
            let start = b.body.insts().find(|&inst| !is_static_alloca(b.body, inst));
            let start = start.expect("a block has a terminator");
            for (&variable, accesses) in &accesses {
                replace_by_alloca(b, variable, accesses, start);
            }
            trace::run_on_body(b);
        });
    }
}

/// Whether only this module's threads can see a variable, each its own copy.
fn is_private_data(module: &Module<'_>, variable: Global) -> bool {
    let data = &module[variable];
    data.address_space == 0
        && !data.is_declaration()
        && !prune::is_exported(module, variable)
        && data.name() != BREAK_CONDITION
        && !shape::parts(&module.types, data.ty).any(|part| is_unpromotable(&module.types, part))
}

/// The resource passes deal with handles, and a lane that is no whole number of bytes has no
/// offset.
fn is_unpromotable(types: &Types<'_>, ty: Type) -> bool {
    let has_packed_lanes = types.vector_len(ty).is_some() && !is_number(types.scalar(ty));
    has_packed_lanes || shape::is_handle(types, ty)
}

/// The entry points that nothing in the module calls, so that each runs once in a thread.
fn starting_functions(module: &Module<'_>, cx: &Context<'_>) -> FxHashSet<Global> {
    let mut starts: FxHashSet<Global> =
        cx.entry_points.iter().map(|entry_point| entry_point.function).collect();
    for (_, body) in module.bodies() {
        for callee in body.unordered().filter_map(|(_, data)| data.op.callee()) {
            starts.remove(&callee);
        }
    }
    starts
}

/// Finds a function's accesses to the candidates, and rules out those that it uses otherwise.
fn find_accesses(
    b: &mut Builder<'_, '_>,
    candidates: &mut FxHashSet<Global>,
    is_start: bool,
) -> Accesses {
    let mut accesses = Accesses::default();
    for PointerUse { address, access } in pointer_uses(b) {
        let Root::Variable(variable) = Root::of(b, address.root) else { continue };
        let size = b.module.types.size(b.module[variable].ty);
        if is_start
            && let Some(op) = access
            && op.kind != Kind::Atomic
            && !op.is_volatile(b)
            && address.offset.is_fixed()
            && address.offset.is_within(0, size)
        {
            accesses.entry(variable).or_default().push((op.inst, address.offset.constant as u64));
        } else {
            candidates.remove(&variable);
        }
    }
    accesses
}

/// Points the accesses at a new alloca. The scalars that they read are initialised before `start`.
fn replace_by_alloca(
    b: &mut Builder<'_, '_>,
    variable: Global,
    accesses: &[(Inst, u64)],
    start: Inst,
) {
    let entry = b.body.entry();
    b.origin = Origin::default();
    b.go_to(b.body.start_of(entry));
    let ty = b.module[variable].ty;
    let align = b.module[variable].align;
    let local = b.alloca(ty, align);
    let pointer_at = |b: &mut Builder<'_, '_>, offset: u64| {
        Address { root: local, offset: Offset::fixed(offset as i64) }.emit(b, Type::PTR)
    };

    b.go_before(start);
    for offset in loaded_scalars(b, variable, accesses) {
        if let Some(value) = initial_scalar(b.module, variable, offset) {
            let pointer = pointer_at(b, offset);
            b.store(value, pointer, Access::aligned(1));
        }
    }

    for &(inst, offset) in accesses {
        let op = MemoryOp::of(b, inst).expect("only accesses were collected");
        b.go_before(inst);
        let pointer = pointer_at(b, offset);
        b.body.set_operand(inst, op.operand, pointer);
    }
}

/// The offsets of the variable's own scalars that some load reads a byte of.
fn loaded_scalars(
    b: &Builder<'_, '_>,
    variable: Global,
    accesses: &[(Inst, u64)],
) -> BTreeSet<u64> {
    let types = &b.module.types;
    let mut starts = BTreeSet::new();
    for &(inst, at) in accesses {
        let Some(load) = MemoryOp::of(b, inst).filter(|op| op.kind == Kind::Load) else { continue };
        for (offset, ty) in scalars(types, load.ty).unwrap_or_default() {
            for byte in at + offset..at + offset + types.store_size(ty) {
                if let Some((start, _)) = shape::leaf_at(types, b.module[variable].ty, byte) {
                    starts.insert(start);
                }
            }
        }
    }
    starts
}

/// The scalar that starts at `offset` in a variable's initializer.
fn initial_scalar(module: &mut Module<'_>, variable: Global, mut offset: u64) -> Option<Value> {
    let mut ty = module[variable].ty;
    let mut value = module[variable].initializer()?;
    while module.types.member_count(ty).is_some() {
        let index = shape::member_index_at(&module.types, ty, offset)?;
        offset -= module.types.member_offset(ty, index);
        ty = module.types.member(ty, index)?;
        value = module.const_member(value, index)?;
    }
    Some(value)
}

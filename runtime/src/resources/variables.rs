//! Takes handles out of global variables.
//!
//! Within a function, such a variable is followed like a local one. What it holds when the
//! function starts is known if the other functions, a library's constructor say, only ever store
//! one handle there.
//!
//! ```text
//! define void @init() { store (handlefrombinding 0, 3), ptr @buffer }
//! define void @main() { %h = load ptr @buffer }     =>     { %h = handlefrombinding 0, 3 }
//! ```

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::slots::{Slots, Stored};
use crate::ir::{Access, Global, Inst, Module, Op, Value};
use crate::memory::access::{Kind, MemoryOp};
use crate::memory::{Address, Addresses, Offset, Root, trace};
use crate::pass::{Builder, Context, Error, each_body, edit, shape};

/// The most handles of one array that are copied for an access with a variable index.
const MAX_COPIED: usize = 1 << 16;

/// A load or store of a handle in a variable.
struct HandleAccess {
    op: MemoryOp,
    variable: Global,
    offset: Offset,
}

/// Removes every load and store of a handle in a variable, and returns what was stored.
pub(super) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) -> Slots {
    let mut slots = Slots::default();
    let holds_handles =
        |variable: Global| shape::contains(&module.types, module[variable].ty, shape::is_handle);
    if !module.variables().any(holds_handles) {
        return slots;
    }
    // Each function that still has loads, with those that run before it has stored anything.
    let mut loading_functions = Vec::new();
    each_body(module, cx, |b| {
        let early_loads = follow_within_function(b);
        let mut has_loads = false;
        for access in handle_accesses(b) {
            if let Kind::Store(handle) = access.op.kind {
                slots.record_store(b, access.variable, &access.offset, handle);
                b.body.remove(access.op.inst);
            } else {
                has_loads = true;
            }
        }
        if has_loads {
            loading_functions.push((b.body.function, early_loads));
        }
    });
    for (function, early_loads) in loading_functions {
        edit(module, cx, function, |b| replace_loads(b, &slots, &early_loads));
    }
    slots
}

fn handle_accesses(b: &mut Builder<'_, '_>) -> Vec<HandleAccess> {
    let mut addresses = Addresses::default();
    let mut accesses = Vec::new();
    for inst in b.instructions() {
        if let Some(op) = MemoryOp::of(b, inst)
            && op.kind != Kind::Atomic
            && shape::is_handle(&b.module.types, op.ty)
        {
            let address = addresses.of(b, op.pointer(b));
            if let Root::Variable(variable) = Root::of(b, address.root) {
                accesses.push(HandleAccess { op, variable, offset: address.offset });
            }
        }
    }
    accesses
}

/// Leaves only those loads that read what was there when the function started. Returns the ones
/// that stand for a read in the entry block.
fn follow_within_function(b: &mut Builder<'_, '_>) -> FxHashSet<Inst> {
    let mut by_variable = IndexMap::<Global, Vec<HandleAccess>, FxBuildHasher>::default();
    for access in handle_accesses(b) {
        by_variable.entry(access.variable).or_default().push(access);
    }
    // A variable needs a local copy if it is both loaded and stored, or loaded at a variable
    // offset.
    by_variable.retain(|_, accesses| {
        let is_load = |access: &HandleAccess| access.op.kind == Kind::Load;
        let is_plain_load = |access: &HandleAccess| is_load(access) && access.offset.is_fixed();
        accesses.iter().any(is_load) && !accesses.iter().all(is_plain_load)
    });

    let mut early_loads = FxHashSet::default();
    let first_code = b.body.insts().find(|&inst| !matches!(b.body[inst].op, Op::Alloca { .. }));
    if let Some(first_code) = first_code
        && !by_variable.is_empty()
    {
        for (&variable, accesses) in &by_variable {
            let local = copy_to_local(b, first_code, variable, accesses, &mut early_loads);
            redirect(b, accesses, local);
        }
        trace::run_on_body(b);
    }
    early_loads
}

/// Makes an alloca that starts with those of the variable's handles that the accesses can reach.
fn copy_to_local(
    b: &mut Builder<'_, '_>,
    first_code: Inst,
    variable: Global,
    accesses: &[HandleAccess],
    early_loads: &mut FxHashSet<Inst>,
) -> Value {
    let ty = b.module[variable].ty;
    let global = b.module.address_of(variable);
    b.go_to(b.body.start_of(b.body.entry()));
    let local = b.alloca(ty, None);

    b.go_before(first_code);
    let mut copied = BTreeSet::new();
    for HandleAccess { op, offset, .. } in accesses {
        let is_early_load = op.kind == Kind::Load
            && offset.is_fixed()
            && b.body.block_of(op.inst) == Some(b.body.entry());
        for place in offset.candidates(b.module.types.size(ty)).take(MAX_COPIED) {
            let holds_handle = shape::leaf_at(&b.module.types, ty, place) == Some((place, op.ty));
            if !holds_handle || !copied.insert(place) {
                continue;
            }
            b.origin = b.body[op.inst].origin;
            let at = Offset::fixed(place as i64);
            let from = pointer_into(b, global, &at);
            let to = pointer_into(b, local, &at);
            let handle = b.load(op.ty, from, Access::default());
            b.store(handle, to, Access::default());
            if is_early_load && let Some(load) = handle.as_inst() {
                early_loads.insert(load);
            }
        }
    }
    local
}

/// Has the loads read the local copy, and the stores write it too.
fn redirect(b: &mut Builder<'_, '_>, accesses: &[HandleAccess], local: Value) {
    for HandleAccess { op, offset, .. } in accesses {
        b.go_before(op.inst);
        let pointer = pointer_into(b, local, offset);
        if let Kind::Store(handle) = op.kind {
            b.store(handle, pointer, Access::default());
        } else {
            b.body.set_operand(op.inst, op.operand, pointer);
        }
    }
}

fn pointer_into(b: &mut Builder<'_, '_>, root: Value, offset: &Offset) -> Value {
    Address { root, offset: offset.clone() }.emit(b, b.type_of(root))
}

/// Has each load bind the handle that was stored.
fn replace_loads(b: &mut Builder<'_, '_>, slots: &Slots, early_loads: &FxHashSet<Inst>) {
    let use_counts = b.body.use_counts();
    for HandleAccess { op, variable, offset } in handle_accesses(b) {
        b.go_before(op.inst);
        let name = b.module[variable].name();
        let outcome = match slots.at_start_of(b.body.function, variable, &offset) {
            Stored::One(binding, index) if b.result_type(binding.callee) == op.ty => {
                Ok(Some(binding.emit(b, index)))
            }
            Stored::Nothing if early_loads.contains(&op.inst) => {
                let message = format!("the handle in `{name}` is loaded before it is stored");
                Err(Error::new(message).help("bind the resource before its first use"))
            }
            Stored::Nothing => Ok(None),
            _ if use_counts[op.inst] == 0 => Ok(None),
            _ => {
                let message =
                    format!("cannot tell which resource the handle in `{name}` stands for");
                let help =
                    "assign a static resource variable only once, or in the function that uses it";
                Err(Error::new(message).help(help))
            }
        };
        b.replace_or_report(op.inst, outcome);
    }
}

//! The `bindings` pass: brings each call that binds a resource into one form.
//!
//! Afterwards its space, register, count and name are constants. Its index is a call of
//! `nonuniformindex` exactly if the index was computed from one, and there is no other such call.
//!
//! ```llvm
//! %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
//! %index = add i32 %marked, 1
//! %handle = call @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %index, ptr null)
//! ```
//!
//! becomes
//!
//! ```llvm
//! %index = add i32 %id, 1
//! %1 = call i32 @llvm.dx.resource.nonuniformindex(i32 %index)
//! %handle = call @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %1, ptr null)
//! ```

use dxtab_table::model::Native;
use rustc_hash::{FxHashMap, FxHashSet};

use super::binding::{Binding, index_operand, mark_non_uniform};
use super::{handle_type, merged_bindings};
use crate::ir::{Inst, Module, Op, Value};
use crate::memory::{Addresses, Root};
use crate::pass::{Builder, Context, Error, Result, Users, each_body, shape};

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let has_marks =
        module.functions().any(|function| cx.native(function) == Some(Native::NonUniformIndex));
    if has_marks || shape::has_handles(&module.types) {
        each_body(module, cx, run_on_body);
    }
}

fn run_on_body(b: &mut Builder<'_, '_>) {
    let mut calls = Vec::new();
    let mut marks = Vec::new();
    for inst in b.instructions() {
        if let Some(operand) = index_operand(b, inst) {
            calls.push((inst, operand));
        } else if b.native(inst) == Some(Native::NonUniformIndex) {
            marks.push(inst);
        } else if b.body[inst].op == Op::Freeze && b.is_handle(inst.into()) {
            replace_with_operand(b, inst);
        }
    }

    let non_uniform = values_computed_from(b, &marks);
    for (merged, operand) in calls {
        for call in merged_bindings::separate(b, merged, operand) {
            let index = b.body.operand(call, operand);
            if let Err(error) = check(b, call) {
                b.replace_or_report(call, Err(error));
            } else if non_uniform.contains(&index) {
                b.go_before(call);
                let marked = mark_non_uniform(b, index);
                b.body.set_operand(call, operand, marked);
            }
        }
    }
    for mark in marks {
        replace_with_operand(b, mark);
    }
}

fn check(b: &Builder<'_, '_>, call: Inst) -> Result<()> {
    if Binding::of(b, call.into()).is_none() {
        let message = "the register, space, count or name of this resource is not a constant";
        let help = "to choose a resource at run time, declare an array of them and index it";
        return Err(Error::new(message).help(help));
    }
    handle_type::properties(b.cx.table, &b.module.types, b.body[call].ty)?;
    Ok(())
}

fn replace_with_operand(b: &mut Builder<'_, '_>, inst: Inst) {
    let operand = b.body.operand(inst, 0);
    b.body.replace(inst, operand);
}

/// These instructions, and the numbers that are computed from them. If one is stored in an alloca
/// or variable, that includes all that is loaded from there.
fn values_computed_from(b: &mut Builder<'_, '_>, sources: &[Inst]) -> FxHashSet<Value> {
    let mut found: FxHashSet<Value> = sources.iter().map(|&inst| inst.into()).collect();
    if sources.is_empty() {
        return found;
    }
    let is_number = |&inst: &Inst| !shape::is_address(&b.module.types, b.body[inst].ty);
    let numbers: Vec<Inst> = b.body.insts().filter(is_number).collect();
    let users = Users::among(b.body, numbers.iter().copied());

    let mut addresses = Addresses::default();
    let mut loads_by_object = FxHashMap::<Value, Vec<Inst>>::default();
    for &inst in &numbers {
        if let Op::Load(_) = b.body[inst].op {
            let root = addresses.of(b, b.body.operand(inst, 0)).root;
            if let Root::Alloca(..) | Root::Variable(_) = Root::of(b, root) {
                loads_by_object.entry(root).or_default().push(inst);
            }
        }
    }

    let mut pending = sources.to_vec();
    while let Some(inst) = pending.pop() {
        let mut affected = users.of(inst).to_vec();
        if let Op::Store(_) = b.body[inst].op {
            let root = addresses.of(b, b.body.operand(inst, 1)).root;
            affected.extend(loads_by_object.remove(&root).unwrap_or_default());
        }
        for user in affected {
            if found.insert(user.into()) {
                pending.push(user);
            }
        }
    }
    found
}

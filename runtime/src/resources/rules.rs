//! The `access-rules` pass: expands the rules of intrinsics that take a handle or a pointer.
//!
//! Other rules are expanded last, while vectors are split. These come early, so that the memory
//! and resource passes see the ops and atomic instructions that they stand for.
//!
//! ```llvm
//! %old = call i32 @llvm.dx.interlocked.add(ptr addrspace(3) @total, i32 1)
//! ```
//!
//! becomes
//!
//! ```llvm
//! %1 = atomicrmw add ptr addrspace(3) @total, i32 1 monotonic
//! ```

use dxtab_table::model::Rule;

use super::op_handle;
use crate::ir::{Flags, Global, Inst, Module, Operands, Value};
use crate::memory::trace;
use crate::pass::expansions::{Action, Expansions, Source, Template};
use crate::pass::{Builder, Callee, Context, Error, Result, each_body, shape};

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    if module.functions().all(|function| access_rules(module, cx, function).is_none()) {
        return;
    }
    let mut expansions = Expansions::default();
    each_body(module, cx, |b| {
        let mut has_new_accesses = false;
        for (call, callee) in b.body.calls().collect::<Vec<_>>() {
            if let Some(rules) = access_rules(b.module, b.cx, callee) {
                has_new_accesses |= !b.pointer_operands(call).is_empty();
                b.go_before(call);
                let template = expansions.of_call(&mut b.cursor, b.cx, call, rules);
                let outcome = template.and_then(|template| replay(b, template, call));
                let outcome = outcome.map_err(|error| {
                    let name = b.module[callee].name();
                    let message = format!("cannot lower `{name}`: {}", error.message);
                    Error { message, ..error }
                });
                b.replace_or_report(call, outcome);
            }
        }
        // A pointer that was an argument may come from a phi or an alloca.
        if has_new_accesses {
            trace::run_on_body(b);
        }
    });
}

/// The rules for a function, if it is an intrinsic that takes a handle or a pointer.
fn access_rules<'a>(module: &Module<'_>, cx: &Context<'a>, function: Global) -> Option<&'a [Rule]> {
    let Callee::Rules(rules) = cx.callee(function) else {
        return None;
    };
    let (_, params) = module.types.signature(module[function].ty);
    if params.iter().any(|&ty| shape::is_address(&module.types, ty)) { Some(rules) } else { None }
}

/// Inserts the template's steps as they are, with whole vectors. Returns its result.
fn replay(b: &mut Builder<'_, '_>, template: &Template, call: Inst) -> Result<Option<Value>> {
    let mut arguments = b.body.operand_list(call);
    for argument in &mut arguments {
        // All that a formula can do with a handle is to give it to an op.
        if b.is_handle(*argument) {
            *argument = op_handle::cast(b, *argument)?;
        }
    }
    let fast_math = b.body[call].flags & Flags::FAST;
    let mut results = Vec::with_capacity(template.steps.len());
    let read = |source: Source, results: &[Value]| match source {
        Source::Arg(index) => arguments[usize::from(index)],
        Source::Step(index) => results[index as usize],
        Source::Constant(value) => value,
    };
    for step in &template.steps {
        let operands: Operands =
            template.sources(step).iter().map(|&source| read(source, &results)).collect();
        let flags = if step.fast { fast_math } else { Flags::NONE };
        results.push(match step.action {
            Action::Scalar(op) | Action::Vector(op) => b.emit(op, step.ty, flags, &operands),
            Action::Call(op) => b.insert(op, step.ty, flags, &operands).into(),
            Action::Lane(index) => b.extract(operands[0], index.into()),
            Action::Pack => b.pack(step.ty, &operands),
            Action::IsConstant => b.module.const_bits(step.ty, operands[0].is_const().into()),
        });
    }
    Ok(template.result.map(|source| read(source, &results)))
}

//! Checks the `dx.op` calls that the input already has against the table, as those that the
//! passes make are checked, and gives their declarations DXC's attributes.

use dxtab_table::matcher::Refusal;
use dxtab_table::model::{OpId, Precision};
use rustc_hash::FxHashSet;

use crate::ir::{Body, Global, Inst, Module};
use crate::pass::{Callee, Context, ops};

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    if !module.functions().any(|function| matches!(cx.callee(function), Callee::Op)) {
        return;
    }
    let mut checked = FxHashSet::default();
    module.edit_bodies(|module, body| {
        for (call, callee) in body.calls() {
            if matches!(cx.callee(callee), Callee::Op)
                && let Err(refusal) = check_call(module, body, call, callee, cx, &mut checked)
            {
                let message =
                    format!("wrong call of `{}`: {}", module[callee].name(), refusal.message);
                cx.report.at_inst(module, body, call, Refusal { message, ..refusal }.into());
            }
        }
    });
}

fn check_call(
    module: &mut Module<'_>,
    body: &Body,
    call: Inst,
    callee: Global,
    cx: &Context<'_>,
    checked: &mut FxHashSet<(Global, u32)>,
) -> Result<(), Refusal> {
    let opcode = body.operands(call).next().and_then(|first| module.as_u64(first)?.try_into().ok());
    let opcode = opcode
        .ok_or_else(|| Refusal::new("its first operand must be an opcode, a constant `i32`"))?;
    let id = ops::find_op(cx.table, opcode)?;
    if !checked.contains(&(callee, opcode)) {
        check_declaration(module, callee, id, cx)?;
        checked.insert((callee, opcode));
    }
    let values = body.operands(call).skip(1).map(|operand| ops::constant(module, operand));
    cx.check_use(&cx.table[id], values, cx.stages[body.function])
}

fn check_declaration(
    module: &mut Module<'_>,
    function: Global,
    id: OpId,
    cx: &Context<'_>,
) -> Result<(), Refusal> {
    let op = &cx.table[id];
    let Some(overload) = op.overload_in_name(module[function].name()) else {
        let suffixes: String = op.vars.iter().map(|var| format!(".<{}>", var.name)).collect();
        let message = format!("opcode {} is `{}`, which has another function", op.opcode, op.name);
        return Err(
            Refusal::new(message).help(format!("call `{}{suffixes}`", op.function_name(&[])))
        );
    };
    op.check_overload(&overload, cx.target.version)?;
    let mut typed = |precision| ops::function_type(module, cx.table, op, &overload, precision);
    let ((_, native), minimum) = (typed(Precision::Native)?, typed(Precision::Minimum));
    let ty = module[function].ty;
    if ty != native && minimum.map(|(_, minimum)| minimum) != Ok(ty) {
        let message =
            format!("`{}` is not declared as `{}`", op.name, module.types.spelling(native));
        return Err(
            Refusal::new(message).help(format!("after the opcode, its signature is {}", op.sig))
        );
    }
    if !module[function].is_declaration() {
        return Err(Refusal::new("the function of an op cannot have a body"));
    }
    module[function].attrs.function = ops::attributes(module, cx.table, op);
    Ok(())
}

//! Checks the `dx.op` calls that the input makes itself.
//!
//! Afterwards each of them has passed the checks that the ops made by lowering pass: its function's
//! name and type, the overload, the shader model, the stage and the constant operands. Its
//! declaration has the attributes that DXC gives it.
//!
//! ```text
//! declare float @dx.op.unary.f32(i32, float)
//!     =>
//! declare float @dx.op.unary.f32(i32, float) nounwind memory(none)
//! ```

use dxtab_table::model::{OpId, Precision};
use rustc_hash::FxHashSet;

use crate::ir::{Body, Global, Inst, Module, Type};
use crate::pass::{Callee, Context, Error, ops};

/// The pairs of a function and an opcode that are known to fit each other.
type Checked = FxHashSet<(Global, u32)>;

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    if !module.functions().any(|function| matches!(cx.callee(function), Callee::Op)) {
        return;
    }

    let mut checked = Checked::default();
    module.edit_bodies(|module, body| {
        for (call, callee) in body.calls() {
            if !matches!(cx.callee(callee), Callee::Op) {
                continue;
            }
            if let Err(mut error) = check_call(module, body, call, callee, cx, &mut checked) {
                let name = module[callee].name();
                error.message = format!("wrong call of `{name}`: {}", error.message);
                cx.report.at_inst(module, body, call, error.into());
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
    checked: &mut Checked,
) -> Result<(), Error> {
    let Some(opcode) = opcode_of(module, body, call) else {
        return Err(Error::new("its first operand must be an opcode, a constant `i32`"));
    };
    let id = ops::find_op(cx.table, opcode)?;
    if !checked.contains(&(callee, opcode)) {
        check_declaration(module, callee, id, cx)?;
        module[callee].attrs.function = ops::attributes(module, cx.table, &cx.table[id]);
        checked.insert((callee, opcode));
    }
    let values = body.operands(call).skip(1).map(|operand| ops::constant(module, operand));
    cx.check_use(&cx.table[id], values, cx.stages[body.function])
}

fn opcode_of(module: &Module<'_>, body: &Body, call: Inst) -> Option<u32> {
    let first = body.operands(call).next()?;
    module.as_u64(first)?.try_into().ok()
}

/// Checks that a function has the name and the type of one of the op's overloads.
fn check_declaration(
    module: &mut Module<'_>,
    function: Global,
    id: OpId,
    cx: &Context<'_>,
) -> Result<(), Error> {
    let op = &cx.table[id];
    let Some(overload) = op.overload_in_name(module[function].name()) else {
        let suffixes: String = op.vars.iter().map(|var| format!(".<{}>", var.name)).collect();
        let message = format!("opcode {} is `{}`, which has another function", op.opcode, op.name);
        let help = format!("call `{}{suffixes}`", op.function_name(&[]));
        return Err(Error::new(message).help(help));
    };
    op.check_overload(&overload, cx.target.version)?;

    let declared = [module[function].ty, without_address_spaces(module, module[function].ty)];
    let (_, native) = ops::function_type(module, cx.table, op, &overload, Precision::Native)?;
    let minimum = ops::function_type(module, cx.table, op, &overload, Precision::Minimum);
    if !declared.contains(&native) && !minimum.is_ok_and(|(_, minimum)| declared.contains(&minimum))
    {
        let expected = module.types.spelling(native);
        let message = format!("`{}` is not declared as `{expected}`", op.name);
        let help = format!("after the opcode, its signature is {}", op.sig);
        return Err(Error::new(message).help(help));
    }

    if !module[function].is_declaration() {
        return Err(Error::new("the function of an op cannot have a body"));
    }
    Ok(())
}

/// A pointer for which the op names no address space may be into any memory, as a mesh shader's
/// payload may be groupshared.
fn without_address_spaces(module: &mut Module<'_>, function_type: Type) -> Type {
    let types = &module.types;
    if types.is_variadic(function_type) {
        return function_type;
    }
    let plain = |ty| if types.address_space(ty).is_some() { Type::PTR } else { ty };
    let (result, params) = types.signature(function_type);
    let params: Vec<Type> = params.iter().copied().map(plain).collect();
    let result = plain(result);
    module.types.function(result, &params)
}

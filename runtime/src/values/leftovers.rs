//! Refuses the instructions that DXIL has no form for, and that no pass lowers.
//!
//! It runs after dead code is removed, so that only what the shader needs is refused. If it reports
//! nothing, every call is direct, and every float is a `half`, a `float` or a `double`. The module
//! does not change.
//!
//! ```text
//! %sum = fadd fp128 %a, %b    ; error: DXIL has no `fp128`
//! %rest = frem double %a, %b  ; error: DXIL has no remainder (`frem`) of doubles
//! call void %pointer()        ; error: DXIL has no calls through a pointer
//! ```

use dxtab_table::Diagnostic;

use crate::ir::{BinaryOp, Body, ConstData, FloatKind, Inst, Module, Op, Type, TypeData};
use crate::pass::Context;

pub(crate) fn check(module: &Module<'_>, body: &Body, cx: &mut Context<'_>) {
    for (inst, data) in body.unordered() {
        // Most instructions are plain arithmetic, which needs no closer look.
        if let (Op::Binary(_), Type::F32 | Type::I32) = (data.op, data.ty) {
            continue;
        }
        if let Err(error) = check_instruction(module, body, inst, cx) {
            cx.report.at_inst(module, body, inst, error);
        }
    }
}

fn check_instruction(
    module: &Module<'_>,
    body: &Body,
    inst: Inst,
    cx: &Context<'_>,
) -> Result<(), Diagnostic> {
    match body[inst].op {
        Op::CallIndirect { ty, .. } => Err(describe_indirect_call(module, body, inst, ty)),
        Op::VaArg => {
            Err(Diagnostic::error("DXIL has no functions with a variable number of arguments"))
        }
        Op::Call { callee, .. } if cx.native(callee).is_some() => {
            let name = module[callee].name();
            Err(Diagnostic::error(format!("cannot lower this call of `{name}`")))
        }
        // The validator lets it pass, but DXC never emits it, so no driver need know it.
        Op::Binary(BinaryOp::FRem) if module.types.scalar(body[inst].ty) == Type::F64 => {
            Err(Diagnostic::error("DXIL has no remainder (`frem`) of doubles")
                .help("take the remainder of floats, or of integers"))
        }
        Op::Cast(_) | Op::FCmp(_) | Op::Store(_) => {
            check_type(module, module.type_of(body, body.operand(inst, 0)))?;
            check_type(module, body[inst].ty)
        }
        _ => check_type(module, body[inst].ty),
    }
}

fn check_type(module: &Module<'_>, ty: Type) -> Result<(), Diagnostic> {
    match module.types[ty] {
        TypeData::Float(FloatKind::BFloat | FloatKind::X86Fp80 | FloatKind::Fp128) => {
            let name = module.types.spelling(ty);
            Err(Diagnostic::error(format!("DXIL has no `{name}`; use `half`, `float` or `double`")))
        }
        _ => Ok(()),
    }
}

fn describe_indirect_call(module: &Module<'_>, body: &Body, call: Inst, ty: Type) -> Diagnostic {
    let callee = body.operands(call).next_back();
    match callee.and_then(|callee| module.const_data(callee)) {
        Some(ConstData::Verbatim(_)) => Diagnostic::error("DXIL has no inline assembler"),
        Some(&ConstData::Global(callee)) if module[callee].is_function() => {
            let name = module[callee].name();
            let called = module.types.spelling(ty);
            let declared = module.types.spelling(module[callee].ty);
            Diagnostic::error(format!("`{name}` is called as `{called}`, but it is a `{declared}`"))
        }
        _ => Diagnostic::error("DXIL has no calls through a pointer")
            .help("call the function by its name"),
    }
}

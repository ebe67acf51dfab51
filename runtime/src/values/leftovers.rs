//! The last look at a module: refuses what no pass could lower, and drops the declarations of
//! intrinsics and ops that nothing uses any more.

use cranelift_entity::SecondaryMap;
use dxtab_table::Diagnostic;

use crate::ir::{Body, ConstData, FloatKind, Global, Inst, Module, Op, Type, TypeData};
use crate::pass::{Callee, Context};

/// Refuses what DXIL has no form for.
pub(crate) fn check(module: &Module<'_>, body: &Body, cx: &mut Context<'_>) {
    for (inst, data) in body.unordered() {
        let is_plain_arithmetic =
            matches!((data.op, data.ty), (Op::Binary(_), Type::F32 | Type::I32));
        if !is_plain_arithmetic && let Some(error) = refusal(module, body, inst, cx) {
            cx.report.at_inst(module, body, inst, error);
        }
    }
}

fn refusal(module: &Module<'_>, body: &Body, inst: Inst, cx: &Context<'_>) -> Option<Diagnostic> {
    let is_foreign = |ty: Type| {
        use FloatKind::{BFloat, Fp128, X86Fp80};
        matches!(module.types[ty], TypeData::Float(BFloat | X86Fp80 | Fp128))
    };
    let first_type =
        || body.operands(inst).next().map_or(Type::VOID, |first| module.type_of(body, first));
    let ty = match body[inst].op {
        Op::Cast(_) | Op::FCmp(_) | Op::Store(_) if is_foreign(first_type()) => first_type(),
        _ => body[inst].ty,
    };
    let message = match body[inst].op {
        Op::CallIndirect { ty, .. } => return Some(indirect_call(module, body, inst, ty)),
        Op::VaArg => "DXIL has no functions with a variable number of arguments".into(),
        // The pass that left such a call behind has usually said why.
        Op::Call { callee, .. } if cx.native(callee).is_some() && !cx.report.has_errors() => {
            format!("cannot lower this call of `{}`", module[callee].name())
        }
        _ if is_foreign(ty) => {
            format!("DXIL has no `{}`; use `half`, `float` or `double`", module.types.spelling(ty))
        }
        _ => return None,
    };
    Some(Diagnostic::error(message))
}

fn indirect_call(module: &Module<'_>, body: &Body, call: Inst, ty: Type) -> Diagnostic {
    match body.operands(call).next_back().and_then(|callee| module.const_data(callee)) {
        Some(ConstData::Verbatim(_)) => Diagnostic::error("DXIL has no inline assembler"),
        Some(&ConstData::Global(callee)) if module[callee].is_function() => {
            let [called, declared] = [ty, module[callee].ty].map(|ty| module.types.spelling(ty));
            Diagnostic::error(format!(
                "`{}` is called as `{called}`, but it is a `{declared}`",
                module[callee].name()
            ))
        }
        _ => Diagnostic::error("DXIL has no calls through a pointer")
            .help("call the function by its name"),
    }
}

pub(crate) fn drop_declarations(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let mut used = SecondaryMap::<Global, bool>::new();
    for (_, body) in module.bodies() {
        for callee in body.unordered().filter_map(|(_, data)| data.op.callee()) {
            used[callee] = true;
        }
    }
    module
        .constants
        .all()
        .filter_map(|constant| module.as_global(constant.into()))
        .for_each(|global| used[global] = true);
    let is_unused =
        |&function: &Global| !used[function] && !matches!(cx.callee(function), Callee::Other);
    for function in module.functions().filter(is_unused).collect::<Vec<_>>() {
        module.remove_global(function);
    }
}

//! Finds calls of C library functions that the module only declares. DXIL links no library, so
//! such a call is an error; in a library, which may be linked later, it is a warning.
//!
//! No call is changed. A function that the module defines, or marks `nobuiltin`, is the user's.

use cranelift_entity::SecondaryMap;
use dxtab_table::model::Header;
use dxtab_table::{Diagnostic, Stage};

use crate::ir::{Body, Global, Inst, Module, Op};
use crate::pass::Context;
use crate::pass::table_types::table_type;

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let Some(policy) = module.triple.as_deref().and_then(|triple| cx.table.policy(triple)) else {
        return;
    };
    let mut missing = SecondaryMap::<Global, _>::new();
    for function in module.functions().filter(|&function| module[function].is_declaration()) {
        missing[function] = policy.missing_function(module[function].name());
    }
    if missing.values().all(Option::is_none) {
        return;
    }
    for (_, body) in module.bodies() {
        for call in body.insts() {
            let Some(callee) = named_callee(module, body, call) else { continue };
            if let Some(known) =
                missing[callee].filter(|_| !is_no_builtin(module, body[call].op, callee))
            {
                let diagnostic = describe(module, body.function, callee, known, cx);
                cx.report.at_inst(module, body, call, diagnostic);
            }
        }
    }
}

/// C's old-style declarations give calls whose type is not the function's.
fn named_callee(module: &Module<'_>, body: &Body, call: Inst) -> Option<Global> {
    match body[call].op {
        Op::CallIndirect { .. } => module.as_global(body.operands(call).last()?),
        op => op.callee(),
    }
}

/// As in LLVM, `builtin` on a call overrides `nobuiltin`.
pub(crate) fn is_no_builtin(module: &Module<'_>, call: Op, callee: Global) -> bool {
    let (Op::Call { site, .. } | Op::CallIndirect { site, .. }) = call else { return false };
    let on_call = |name| module.attributes.has(module.attributes[site].attrs.function, name);
    (on_call("nobuiltin") || module.has_attribute(callee, "nobuiltin")) && !on_call("builtin")
}

fn describe(
    module: &Module<'_>,
    caller: Global,
    callee: Global,
    (header, intrinsic): (&Header, Option<&str>),
    cx: &Context<'_>,
) -> Diagnostic {
    let (caller, name) = (module[caller].name(), module[callee].name());
    let message =
        format!("`{caller}` calls the C library function `{name}`, which DXIL does not have");
    let mut diagnostic = if cx.target.stage == Stage::Library {
        Diagnostic::warning(message)
            .note("the library works only once it is linked with a definition")
    } else {
        Diagnostic::error(message)
    };
    let own = format!(
        "if this is not the `{name}` of <{}>, define it or mark it `nobuiltin`",
        header.name
    );
    let Some(intrinsic) = intrinsic else {
        return diagnostic.help(format!("no intrinsic does its work; {own}"));
    };
    let forms = cx.table.rules_named(intrinsic);
    let first_operand = module.types.signature(module[callee].ty).1.first();
    if let (Some(var), Some(&ty)) =
        (forms.first().and_then(|rule| rule.vars.first()), first_operand)
    {
        let (types, ty) = (var.types.at(cx.target.version), table_type(&module.types, ty));
        if forms.len() == 1 && ty.elem().is_some() && !types.contains(&ty) {
            diagnostic =
                diagnostic.note(format!("`llvm.{intrinsic}` is lowered for {types}, not for {ty}"));
        }
    }
    diagnostic.help(format!("use the intrinsic `llvm.{intrinsic}`; {own}"))
}

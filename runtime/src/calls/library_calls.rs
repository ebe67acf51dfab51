//! Reports calls of C library functions that the module only declares.
//!
//! DXIL links no library, so such a call is an error. In a library, which may be linked later, it
//! is a warning. A function that the module defines, or marks `nobuiltin`, is the user's own. The
//! module does not change.
//!
//! ```text
//! call float @cosf(float %x)              ; reported, with the advice to use `llvm.cos`
//! call float @cosf(float %x) nobuiltin    ; an ordinary external function
//! ```

use cranelift_entity::SecondaryMap;
use dxtab_table::model::Header;
use dxtab_table::{Diagnostic, Stage};

use crate::ir::{Body, Global, Inst, Module, Op};
use crate::pass::Context;
use crate::pass::table_types::table_type;

/// The header that declares a library function, and the intrinsic that does the same work.
type MissingFunction<'t> = (&'t Header, Option<&'t str>);

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let Some(policy) = module.triple.as_deref().and_then(|triple| cx.table.policy(triple)) else {
        return;
    };
    let mut missing = SecondaryMap::<Global, Option<MissingFunction<'_>>>::new();
    for function in module.functions() {
        if module[function].is_declaration() {
            missing[function] = policy.missing_function(module[function].name());
        }
    }
    if missing.values().all(Option::is_none) {
        return;
    }

    for (caller, body) in module.bodies() {
        for call in body.insts() {
            if let Some(callee) = named_callee(module, body, call)
                && let Some(function) = missing[callee]
                && !is_no_builtin(module, body[call].op, callee)
            {
                let diagnostic = describe(module, caller, callee, function, cx);
                cx.report.at_inst(module, body, call, diagnostic);
            }
        }
    }
}

/// The function that a call names, even with another type, as C's old-style declarations allow.
fn named_callee(module: &Module<'_>, body: &Body, call: Inst) -> Option<Global> {
    match body[call].op {
        Op::CallIndirect { .. } => module.as_global(body.operands(call).last()?),
        op => op.callee(),
    }
}

/// Whether a call is `nobuiltin`. As in LLVM, `builtin` on the call overrides that.
pub(crate) fn is_no_builtin(module: &Module<'_>, call: Op, callee: Global) -> bool {
    let (Op::Call { site, .. } | Op::CallIndirect { site, .. }) = call else { return false };
    let on_call = module.attributes[site].attrs.function;
    if module.attributes.has(on_call, "builtin") {
        return false;
    }
    module.attributes.has(on_call, "nobuiltin") || module.has_attribute(callee, "nobuiltin")
}

fn describe(
    module: &Module<'_>,
    caller: Global,
    callee: Global,
    (header, intrinsic): MissingFunction<'_>,
    cx: &Context<'_>,
) -> Diagnostic {
    let caller = module[caller].name();
    let name = module[callee].name();
    let message =
        format!("`{caller}` calls the C library function `{name}`, which DXIL does not have");
    let mut diagnostic = if cx.target.stage == Stage::Library {
        Diagnostic::warning(message)
            .note("the library works only once it is linked with a definition")
    } else {
        Diagnostic::error(message)
    };

    let header = &header.name;
    let otherwise =
        format!("if this is not the `{name}` of <{header}>, define it or mark it `nobuiltin`");
    let Some(intrinsic) = intrinsic else {
        return diagnostic.help(format!("no intrinsic does its work; {otherwise}"));
    };
    if let Some(note) = missing_overload_note(module, callee, intrinsic, cx) {
        diagnostic = diagnostic.note(note);
    }
    diagnostic.help(format!("use the intrinsic `llvm.{intrinsic}`; {otherwise}"))
}

/// A note for the case that the intrinsic is not lowered for the function's type either.
fn missing_overload_note(
    module: &Module<'_>,
    callee: Global,
    intrinsic: &str,
    cx: &Context<'_>,
) -> Option<String> {
    let [rule] = cx.table.rules_named(intrinsic) else { return None };
    let lowered = rule.vars.first()?.types.at(cx.target.version);
    let (_, params) = module.types.signature(module[callee].ty);
    let ty = table_type(&module.types, *params.first()?);
    if ty.elem().is_none() || lowered.contains(&ty) {
        return None;
    }
    Some(format!("`llvm.{intrinsic}` is lowered for {lowered}, not for {ty}"))
}

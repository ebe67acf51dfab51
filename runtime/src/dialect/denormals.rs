//! Translates a function's denormal mode, which says whether tiny floats are flushed to zero, from
//! LLVM's attributes to DXIL's.
//!
//! | LLVM 21 and 22 | LLVM 23 | `"fp32-denorm-mode"` |
//! |---|---|---|
//! | `"denormal-fp-math-f32"="preserve-sign"` | `denormal_fpenv(float: preservesign)` | `"ftz"` |
//! | `"denormal-fp-math"="ieee,ieee"` | `denormal_fpenv(ieee)` | `"preserve"` |
//! | `"denormal-fp-math"="dynamic"` | `denormal_fpenv(dynamic)` | none, so the driver chooses |
//!
//! A mode is for results and then for operands. The mode for all types holds for `float` unless
//! that has its own.

use dxtab_table::{Diagnostic, Version};

use crate::ir::{Attribute, Global, Module, Op, Type};
use crate::pass::Context;

const DXIL: &str = "fp32-denorm-mode";
const ALL_TYPES: &str = "denormal-fp-math";
const FLOAT: &str = "denormal-fp-math-f32";
const ENVIRONMENT: &str = "denormal_fpenv";

/// Earlier versions cannot state a mode, and flush.
const STATED_SINCE: Version = Version::from_minor(2);

/// A denormal mode that DXIL can express.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// The driver chooses.
    Any,
    Flush,
    Preserve,
}

pub(super) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let mut has_modes = false;
    for function in module.functions().collect::<Vec<_>>() {
        if [ALL_TYPES, FLOAT, ENVIRONMENT].iter().any(|name| module.has_attribute(function, name)) {
            respell(module, cx, function);
        }
        has_modes |= module.has_attribute(function, DXIL);
    }
    if has_modes {
        warn_of_mixed_modes(module, cx);
    }
}

fn respell(module: &mut Module<'_>, cx: &mut Context<'_>, function: Global) {
    let mut attributes = module.attributes[module[function].attrs.function].to_vec();
    attributes.retain(|attribute| ![ALL_TYPES, FLOAT, ENVIRONMENT].contains(&&*attribute.name));
    if !module[function].is_declaration() && !module.has_attribute(function, DXIL) {
        match dxil_mode(module, cx, function) {
            Ok(Mode::Flush) => attributes.push(Attribute::string(DXIL, "ftz")),
            Ok(Mode::Preserve) => attributes.push(Attribute::string(DXIL, "preserve")),
            Ok(Mode::Any) => {}
            Err(error) => cx.report.at_global(module, function, error),
        }
    }
    module[function].attrs.function = module.attributes.list(&attributes);
}

fn dxil_mode(
    module: &Module<'_>,
    cx: &mut Context<'_>,
    function: Global,
) -> Result<Mode, Diagnostic> {
    let mut all_types = module.attribute(function, ALL_TYPES);
    let mut float = module.attribute(function, FLOAT);
    for part in module.attribute(function, ENVIRONMENT).iter().flat_map(|text| text.split(',')) {
        match part.split_once(':') {
            Some((_, mode)) => float = Some(mode),
            None => all_types = Some(part),
        }
    }
    let Some(stated) = float.or(all_types) else { return Ok(Mode::Any) };
    let mode = translate(stated).ok_or_else(|| {
        Diagnostic::error(format!("DXIL cannot express the denormal mode `{}`", stated.trim()))
            .help("it can keep denormal floats (`ieee`), or flush them all (`preserve-sign`)")
    })?;

    if mode == Mode::Preserve && cx.target.version < STATED_SINCE {
        let model = STATED_SINCE.shader_model();
        let message = format!("denormal floats are flushed to zero before shader model {model}");
        cx.report.at_global(module, function, Diagnostic::warning(message));
    }
    let flushes_other_types = all_types.and_then(translate) == Some(Mode::Flush);
    if flushes_other_types && computes_with_half_or_double(module, function) {
        let warning = Diagnostic::warning("denormals of `half` and `double` are not flushed")
            .note("DXIL has a denormal mode for `float` alone");
        cx.report.at_global(module, function, warning);
    }
    Ok(mode)
}

/// `None` if DXIL has no such mode.
fn translate(mode: &str) -> Option<Mode> {
    let mode = mode.replace(['-', ' '], "");
    let (results, operands) = mode.split_once([',', '|']).unwrap_or((&mode, &mode));
    match (results, operands) {
        ("preservesign" | "dynamic", "preservesign") => Some(Mode::Flush),
        ("preservesign" | "dynamic", "dynamic") => Some(Mode::Any),
        // LLVM allows results to be flushed, but does not demand it.
        ("ieee" | "preservesign" | "positivezero" | "dynamic", "ieee" | "dynamic") => {
            Some(Mode::Preserve)
        }
        _ => None,
    }
}

fn computes_with_half_or_double(module: &Module<'_>, function: Global) -> bool {
    let Some(body) = module.body(function) else { return false };
    body.unordered().any(|(_, data)| {
        matches!(data.op, Op::Binary(_) | Op::Call { .. })
            && matches!(module.types.scalar(data.ty), Type::F16 | Type::F64)
    })
}

/// A function that is inlined runs in its caller's mode.
fn warn_of_mixed_modes(module: &Module<'_>, cx: &mut Context<'_>) {
    for (caller, body) in module.bodies() {
        for (call, callee) in body.calls() {
            let mode = module.attribute(callee, DXIL);
            if mode.is_some() && mode != module.attribute(caller, DXIL) {
                let name = module[callee].name();
                let message = format!("`{name}` runs in its caller's denormal mode, not its own");
                let warning = Diagnostic::warning(message).help("give both the same mode");
                cx.report.at_inst(module, body, call, warning);
            }
        }
    }
}

//! Picks the entry point, and refuses attributes that Direct3D does not allow.

use super::context::FunctionContext;
use super::module::Attribute;
use crate::entry::{DenormalMode, EntryPoint, WaveSize};
use crate::ir::{Module, Type};
use crate::pass::Context;
use crate::{Diagnostic, Version};

const MAX_THREADS: [u32; 3] = [1024, 1024, 64];
const MAX_THREADS_IN_GROUP: u64 = 1024;
const WAVE_SIZES: Version = Version::from_minor(6);
/// The first version that can give a range of wave sizes, and then always uses that form.
pub(super) const WAVE_SIZE_RANGES: Version = Version::from_minor(8);
const DENORMAL_MODES: Version = Version::from_minor(2);

/// The one entry point. `None` if an error has been reported.
pub(super) fn find(module: &Module<'_>, cx: &mut Context<'_>) -> Option<EntryPoint> {
    let Some(entry_point) = cx.entry_points.first() else {
        let error = Diagnostic::error("the module has no entry point").help(
            "give clang `-hlsl-entry NAME`, or give a function the attributes \
             `\"hlsl.shader\"=\"compute\"` and `\"hlsl.numthreads\"=\"X,Y,Z\"`",
        );
        cx.report.add(error);
        return None;
    };
    let EntryPoint { function, stage, .. } = *entry_point;
    let name = module[function].name();
    if let Some(second) = cx.entry_points.get(1) {
        let other = module[second.function].name();
        let error = Diagnostic::error(format!("`{name}` and `{other}` are both entry points"));
        cx.report.at_global(module, second.function, error.help("compile each shader on its own"));
        return None;
    }
    if stage != cx.target.stage {
        let message =
            format!("`{name}` is a {stage} shader, but the triple says {}", cx.target.stage);
        cx.report.at_global(module, function, Diagnostic::error(message));
        return None;
    }
    if module.types.signature(module[function].ty) != (Type::VOID, &[]) {
        let message = format!("the entry point `{name}` has parameters or a result");
        let help = "a compute shader reads its thread ids with `llvm.dx.thread.id` and the like";
        cx.report.at_global(module, function, Diagnostic::error(message).help(help));
        return None;
    }
    Some(entry_point.clone())
}

pub(super) fn checked_threads(entry_point: &EntryPoint) -> Result<[u32; 3], Diagnostic> {
    let Some(threads @ [x, y, z]) = entry_point.threads else {
        let error = Diagnostic::error("the entry point has no thread count");
        return Err(error.help("add `[numthreads(X, Y, Z)]`, which is `\"hlsl.numthreads\"` in IR"));
    };
    let error = |problem: String| Diagnostic::error(format!("`numthreads({x},{y},{z})` {problem}"));
    for ((count, max), axis) in threads.into_iter().zip(MAX_THREADS).zip(['X', 'Y', 'Z']) {
        if !(1..=max).contains(&count) {
            return Err(error(format!("is out of range: {axis} must be from 1 to {max}")));
        }
    }
    let total: u64 = threads.into_iter().map(u64::from).product();
    if total > MAX_THREADS_IN_GROUP {
        let limit = MAX_THREADS_IN_GROUP;
        return Err(error(format!("makes {total} threads, and the limit is {limit}")));
    }
    Ok(threads)
}

/// The wave size, with a range of one size given as that size alone.
pub(super) fn checked_wave_size(
    entry_point: &EntryPoint,
    version: Version,
) -> Result<Option<WaveSize>, Diagnostic> {
    let Some(stated @ WaveSize { min, max, preferred }) = entry_point.wave_size else {
        return Ok(None);
    };
    let error = |problem: &str| Err(Diagnostic::error(format!("`{stated}` {problem}")));
    let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
    let is_size_or_absent = |size: u32| size == 0 || is_size(size);
    if !is_size(min) || !is_size_or_absent(max) || !is_size_or_absent(preferred) {
        return error("is out of range: a size is a power of two from 4 to 128");
    }
    if (max != 0 && max < min) || (preferred != 0 && !(min..=max).contains(&preferred)) {
        return error("must give the least size, the greatest, and then one between them");
    }
    let is_range = max > min;
    let since = if is_range { WAVE_SIZE_RANGES } else { WAVE_SIZES };
    if version < since {
        return error(&format!("needs shader model {}", since.shader_model()));
    }
    Ok(Some(if is_range { stated } else { WaveSize { min, max: 0, preferred: 0 } }))
}

/// The function attributes that DXIL has for an entry point.
pub(super) fn attributes(fx: &FunctionContext<'_, '_>) -> Vec<Attribute> {
    match fx.entry_point.denormal_mode {
        Some(mode) if fx.version >= DENORMAL_MODES => {
            vec![Attribute::Text { key: DenormalMode::ATTRIBUTE, value: mode.name() }]
        }
        _ => Vec::new(),
    }
}

pub(super) fn warn_of_root_signature(fx: &mut FunctionContext<'_, '_>) {
    if !fx.module.metadata.list("dx.rootsignatures").is_empty() {
        let warning = Diagnostic::warning("the root signature is left out of the output")
            .help("the application must supply it when it creates the pipeline");
        fx.report_global(fx.body.function, warning);
    }
}

//! Checks the entry points against what Direct3D allows, and completes what the input leaves open.

use super::context::FunctionContext;
use super::module::Attribute;
use super::{stage_limits, structs};
use crate::container::root_signature::RootVersion;
use crate::entry::{DenormalMode, EntryPoint, WaveSize, profile};
use crate::ir::{Module, Type, TypeData};
use crate::pass::Context;
use crate::{Diagnostic, Stage, Target, Version, root_signature, signature};

const MAX_THREADS: [u32; 3] = [1024, 1024, 64];
const MAX_THREADS_IN_GROUP: u64 = 1024;
const MAX_THREADS_IN_MESH_GROUP: u64 = 128;
pub(super) const WAVE_SIZES: Version = Version::from_minor(6);
/// The first version that can give a range of wave sizes, and then always uses that form.
pub(super) const WAVE_SIZE_RANGES: Version = Version::from_minor(8);
const DENORMAL_MODES: Version = Version::from_minor(2);

pub(super) fn work_graphs_error() -> Diagnostic {
    Diagnostic::error("DXIL output does not support the node shaders of work graphs")
}

/// The entry points, with their signatures packed. `None` if an error has been reported.
pub(super) fn check_all(module: &Module<'_>, cx: &mut Context<'_>) -> Option<Vec<EntryPoint>> {
    if cx.target.stage != Stage::Library {
        check_single_entry_point(module, cx)?;
    }
    let mut entry_points = cx.entry_points.clone();
    for entry_point in &mut entry_points {
        let results = [
            check_stage(module, cx.target, entry_point),
            check_parameters(module, entry_point, cx.settings.native_16_bit),
            check_threads(entry_point),
            check_wave_size(entry_point, cx.target.version),
            complete_signatures(cx, entry_point),
            check_root_signature(cx, entry_point),
            check_library_stage(cx, entry_point),
        ];
        for error in results.into_iter().filter_map(Result::err) {
            cx.report.at_global(module, entry_point.function, error);
        }
    }
    if cx.report.has_errors() {
        return None;
    }
    Some(entry_points)
}

fn check_single_entry_point(module: &Module<'_>, cx: &mut Context<'_>) -> Option<()> {
    match &cx.entry_points[..] {
        [_] => return Some(()),
        [] => {
            let stage = cx.target.stage;
            let threads =
                if has_threads(stage) { " and `\"hlsl.numthreads\"=\"X,Y,Z\"`" } else { "" };
            let help = format!(
                "give clang `-hlsl-entry NAME`, or give a function the attributes \
                 `\"hlsl.shader\"=\"{stage}\"`{threads}"
            );
            cx.report.add(Diagnostic::error("the module has no entry point").help(help));
        }
        [first, second, ..] => {
            let name = module[first.function].name();
            let other = module[second.function].name();
            let error = Diagnostic::error(format!("`{name}` and `{other}` are both entry points"));
            let error = error.help("compile each shader on its own");
            cx.report.at_global(module, second.function, error);
        }
    }
    None
}

fn check_stage(
    module: &Module<'_>,
    target: Target,
    entry_point: &EntryPoint,
) -> Result<(), Diagnostic> {
    let name = module[entry_point.function].name();
    let stage = entry_point.stage;
    let since = stage.first_version();
    if stage == Stage::Node {
        return Err(work_graphs_error());
    }
    let reason = if stage == Stage::Library {
        "which is no stage of an entry point".into()
    } else if target.stage != stage && target.stage != Stage::Library {
        format!("but the triple says {}", target.stage)
    } else if target.version < since {
        format!("which needs shader model {}", since.shader_model())
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("`{name}` is a {stage} shader, {reason}")))
}

/// Only a ray tracing shader has parameters, which point at structs. This notes their sizes.
fn check_parameters(
    module: &Module<'_>,
    entry_point: &mut EntryPoint,
    native_16_bit: bool,
) -> Result<(), Diagnostic> {
    let function = entry_point.function;
    let count = match entry_point.stage {
        Stage::Miss | Stage::Callable => 1,
        Stage::AnyHit | Stage::ClosestHit => 2,
        _ => 0,
    };
    let (result, params) = module.types.signature(module[function].ty);
    let mut sizes = Vec::new();
    for index in 0..params.len() {
        if let Some(ty) = structs::parameter_pointee(module, function, index)
            && matches!(module.types[ty], TypeData::Struct { .. })
            && let Ok(size) = u32::try_from(structs::size(&module.types, ty, native_16_bit))
        {
            sizes.push(size);
        }
    }
    if result != Type::VOID || params.len() != count || sizes.len() != count {
        return Err(parameters_error(module[function].name(), entry_point.stage, count));
    }
    // The input may declare more bytes than its struct has.
    let at_least = |index: usize, declared: Option<u32>| {
        let size = *sizes.get(index)?;
        Some(size.max(declared.unwrap_or(0)))
    };
    entry_point.payload_bytes = at_least(0, entry_point.payload_bytes);
    entry_point.attribute_bytes = at_least(1, entry_point.attribute_bytes);
    Ok(())
}

/// `count` is the number of parameters that the stage has.
fn parameters_error(name: &str, stage: Stage, count: usize) -> Diagnostic {
    if count > 0 {
        let expected = if count == 1 { "a payload" } else { "a payload and attributes" };
        let message = format!("`{name}` must take {expected}, and return nothing");
        let help = "each is a pointer to a struct, as in `ptr byref(%Payload) %payload`";
        return Diagnostic::error(message).help(help);
    }
    let help = match stage {
        Stage::Compute => {
            "a compute shader reads its thread ids with `llvm.dx.thread.id` and the like"
        }
        _ => "a shader's inputs and outputs go through intrinsics, such as `llvm.dx.load.input`",
    };
    let message = format!("the entry point `{name}` has parameters or a result");
    Diagnostic::error(message).help(help)
}

fn complete_signatures(cx: &Context<'_>, entry_point: &mut EntryPoint) -> Result<(), Diagnostic> {
    let target = Target::new(cx.target.version, entry_point.stage);
    signature::complete(&mut entry_point.signatures, cx.table, target, cx.settings.native_16_bit)?;
    stage_limits::check(entry_point)
}

fn check_root_signature(cx: &Context<'_>, entry_point: &mut EntryPoint) -> Result<(), Diagnostic> {
    let Some(root) = &mut entry_point.root_signature else {
        return Ok(());
    };
    if cx.target.stage == Stage::Library {
        let warning = Diagnostic::warning("a library has no place for a shader's root signature");
        return Err(warning.help("the application must supply it when it creates the pipeline"));
    }
    root_signature::check(root)?;
    // The validator knows no later version, which adds nothing but the flags of samplers.
    if root.samplers.iter().any(|sampler| sampler.flags != 0) {
        let error = Diagnostic::error("the validator does not know the flags of static samplers");
        return Err(error.help("let the application make this root signature"));
    }
    root.version = root.version.min(RootVersion::V1_1);
    root_signature::check_bindings(root, entry_point.stage, cx.resources.all())
}

/// Two releases of validator 1.9 disagree on what a library's `RDAT` part must say of a graphics or
/// compute shader, so no container suits both.
fn check_library_stage(cx: &Context<'_>, entry_point: &EntryPoint) -> Result<(), Diagnostic> {
    let stage = entry_point.stage;
    if cx.target.stage != Stage::Library
        || cx.settings.validator.minor() != 9
        || profile(stage).is_none()
    {
        return Ok(());
    }
    let error =
        Diagnostic::error(format!("a library for validator 1.9 cannot hold a {stage} shader"));
    Err(error
        .note("releases of that validator disagree on what the container must say of it")
        .help("compile that shader by itself, or use model 6.8 and `--validator-version 1.8`"))
}

fn has_threads(stage: Stage) -> bool {
    matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification)
}

/// Also drops the thread counts of a stage that has no groups.
fn check_threads(entry_point: &mut EntryPoint) -> Result<(), Diagnostic> {
    if !has_threads(entry_point.stage) {
        entry_point.threads = None;
        return Ok(());
    }
    let Some(threads @ [x, y, z]) = entry_point.threads else {
        let error = Diagnostic::error("the entry point has no thread count");
        return Err(error.help("add `[numthreads(X, Y, Z)]`, which is `\"hlsl.numthreads\"` in IR"));
    };
    let error = |reason: String| Diagnostic::error(format!("`numthreads({x},{y},{z})` {reason}"));
    let (maxima, limit) = match entry_point.stage {
        Stage::Compute => (MAX_THREADS, MAX_THREADS_IN_GROUP),
        _ => ([MAX_THREADS_IN_MESH_GROUP as u32; 3], MAX_THREADS_IN_MESH_GROUP),
    };
    for ((count, max), axis) in threads.into_iter().zip(maxima).zip(['X', 'Y', 'Z']) {
        if !(1..=max).contains(&count) {
            return Err(error(format!("is out of range: {axis} must be from 1 to {max}")));
        }
    }
    let total: u64 = threads.into_iter().map(u64::from).product();
    if total > limit {
        return Err(error(format!("makes {total} threads, and the limit is {limit}")));
    }
    Ok(())
}

/// Also turns a range of one size into that size alone.
fn check_wave_size(entry_point: &mut EntryPoint, version: Version) -> Result<(), Diagnostic> {
    let Some(stated @ WaveSize { min, max, preferred }) = entry_point.wave_size else {
        return Ok(());
    };
    let error = |reason: &str| Err(Diagnostic::error(format!("`{stated}` {reason}")));
    if entry_point.stage != Stage::Compute {
        return error("is only for compute shaders");
    }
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
    if !is_range {
        entry_point.wave_size = Some(WaveSize { min, max: 0, preferred: 0 });
    }
    Ok(())
}

/// The attributes that DXIL has for a function that is defined.
pub(super) fn attributes(fx: &FunctionContext<'_, '_>) -> Vec<Attribute> {
    const HELPER_LANES: &str = "waveops-include-helper-lanes";
    let mut attributes = Vec::new();
    let mode = match &fx.entry_point {
        Some(entry_point) => entry_point.denormal_mode,
        None => DenormalMode::of(fx.module, fx.body.function),
    };
    if let Some(mode) = mode
        && fx.version >= DENORMAL_MODES
    {
        attributes.push(Attribute::Text { key: DenormalMode::ATTRIBUTE, value: mode.name() });
    }
    if fx.module.has_attribute(fx.body.function, HELPER_LANES) {
        attributes.push(Attribute::Text { key: HELPER_LANES, value: "" });
    }
    attributes
}

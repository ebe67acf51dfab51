//! Picks the entry points, and refuses attributes that Direct3D does not allow.

use super::context::FunctionContext;
use super::module::Attribute;
use super::{limits, structs};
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

pub(super) fn work_graphs() -> Diagnostic {
    Diagnostic::error("DXIL output does not support the node shaders of work graphs")
}

/// The entry points, with their signatures packed. `None` if an error has been reported.
pub(super) fn checked(module: &Module<'_>, cx: &mut Context<'_>) -> Option<Vec<EntryPoint>> {
    if cx.target.stage != Stage::Library {
        check_there_is_one(module, cx)?;
    }
    let mut entry_points = cx.entry_points.clone();
    for entry_point in &mut entry_points {
        let outcomes = [
            check_stage(module, cx.target, entry_point),
            check_parameters(module, entry_point, cx.settings.native_16_bit),
            checked_threads(entry_point).map(|threads| entry_point.threads = threads),
            checked_wave_size(entry_point, cx.target.version).map(|it| entry_point.wave_size = it),
            complete_signatures(cx, entry_point),
            check_root_signature(cx, entry_point),
            check_stage_tables(cx, entry_point),
        ];
        for error in outcomes.into_iter().filter_map(Result::err) {
            cx.report.at_global(module, entry_point.function, error);
        }
    }
    (!cx.report.has_errors()).then_some(entry_points)
}

fn check_there_is_one(module: &Module<'_>, cx: &mut Context<'_>) -> Option<()> {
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
            let [name, other] = [first, second].map(|it| module[it.function].name());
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
    let reason = if stage == Stage::Node {
        return Err(work_graphs());
    } else if stage == Stage::Library {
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

/// Also fills in the sizes of a ray shader's structs.
fn check_parameters(
    module: &Module<'_>,
    entry_point: &mut EntryPoint,
    native_16_bit: bool,
) -> Result<(), Diagnostic> {
    let function = entry_point.function;
    let name = module[function].name();
    let (count, expected) = match entry_point.stage {
        Stage::Miss | Stage::Callable => (1, "a payload"),
        Stage::AnyHit | Stage::ClosestHit => (2, "a payload and attributes"),
        _ => (0, ""),
    };
    let (result, params) = module.types.signature(module[function].ty);
    let pointees =
        (0..params.len()).filter_map(|it| structs::parameter_pointee(module, function, it));
    let sizes: Vec<u32> = pointees
        .filter(|&ty| matches!(module.types[ty], TypeData::Struct { .. }))
        .filter_map(|ty| structs::size(&module.types, ty, native_16_bit).try_into().ok())
        .collect();
    if result != Type::VOID || params.len() != count || sizes.len() != count {
        if count > 0 {
            let error =
                Diagnostic::error(format!("`{name}` must take {expected}, and return nothing"));
            return Err(
                error.help("each is a pointer to a struct, as in `ptr byref(%Payload) %payload`")
            );
        }
        let help = match entry_point.stage {
            Stage::Compute => {
                "a compute shader reads its thread ids with `llvm.dx.thread.id` and the like"
            }
            _ => {
                "a shader's inputs and outputs go through intrinsics, such as `llvm.dx.load.input`"
            }
        };
        let message = format!("the entry point `{name}` has parameters or a result");
        return Err(Diagnostic::error(message).help(help));
    }
    let at_least =
        |index: usize, stated: Option<u32>| Some(stated.unwrap_or(0).max(*sizes.get(index)?));
    entry_point.payload_bytes = at_least(0, entry_point.payload_bytes);
    entry_point.attribute_bytes = at_least(1, entry_point.attribute_bytes);
    Ok(())
}

fn complete_signatures(cx: &Context<'_>, entry_point: &mut EntryPoint) -> Result<(), Diagnostic> {
    let target = Target::new(cx.target.version, entry_point.stage);
    signature::complete(&mut entry_point.signatures, cx.table, target, cx.settings.native_16_bit)?;
    limits::check(entry_point)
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

/// Two releases of validator 1.9 disagree on what a library says of a shader that is not for rays.
fn check_stage_tables(cx: &Context<'_>, entry_point: &EntryPoint) -> Result<(), Diagnostic> {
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

fn checked_threads(entry_point: &EntryPoint) -> Result<Option<[u32; 3]>, Diagnostic> {
    if !has_threads(entry_point.stage) {
        return Ok(None);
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
    Ok(Some(threads))
}

/// The wave size, with a range of one size given as that size alone.
fn checked_wave_size(
    entry_point: &EntryPoint,
    version: Version,
) -> Result<Option<WaveSize>, Diagnostic> {
    let Some(stated @ WaveSize { min, max, preferred }) = entry_point.wave_size else {
        return Ok(None);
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
    Ok(Some(if is_range { stated } else { WaveSize { min, max: 0, preferred: 0 } }))
}

/// The attributes that DXIL has for a function that is defined.
pub(super) fn attributes(fx: &FunctionContext<'_, '_>) -> Vec<Attribute> {
    const HELPER_LANES: &str = "waveops-include-helper-lanes";
    let mut attributes = Vec::new();
    let mode = match &fx.entry_point {
        Some(entry_point) => entry_point.denormal_mode,
        None => DenormalMode::of(fx.module, fx.body.function),
    };
    if let Some(mode) = mode.filter(|_| fx.version >= DENORMAL_MODES) {
        attributes.push(Attribute::Text { key: DenormalMode::ATTRIBUTE, value: mode.name() });
    }
    if fx.module.has_attribute(fx.body.function, HELPER_LANES) {
        attributes.push(Attribute::Text { key: HELPER_LANES, value: "" });
    }
    attributes
}

//! From a lowered module to DXIL that Microsoft's validator accepts: text, or a container.
//!
//! The steps in [`prepare`] make a [`module::Module`], which is plain LLVM 3.7. `text` and
//! `bitcode` only write that out, and `container` wraps the bitcode for Direct3D.

mod bitcode;
mod calls;
mod container;
mod digest;
mod entry;
mod flags;
mod flow;
mod groupshared;
mod handles;
mod job;
mod metadata;
mod module;
mod operands;
mod resources;
mod shader;
mod text;
mod translate;
mod undefined;
mod words;

use self::flow::Flow;
use self::job::Job;
use self::shader::Shader;
use crate::ir::{self, Inst, unescape};
use crate::lower::{Context, Emit, dead_code};
use crate::{Diagnostic, Stage, Target, Version, limits};

/// Later models keep vectors, which DXIL output does not support.
const NEWEST_MODEL: Version = Version::from_minor(8);

/// Refuses a target that has no DXIL output, before any work is done for it.
pub(crate) fn check_target(target: Target) -> Result<(), Diagnostic> {
    let error = if target.stage == Stage::Library {
        Diagnostic::error("DXIL output is for compute shaders, and this is a library")
    } else if target.stage != Stage::Compute {
        let stage = target.stage;
        Diagnostic::error(format!(
            "DXIL output is for compute shaders, and this is a {stage} shader"
        ))
    } else if target.version > NEWEST_MODEL {
        let (newest, model) = (NEWEST_MODEL.shader_model(), target.version.shader_model());
        Diagnostic::error(format!("DXIL output is for shader models 6.0 to {newest}, not {model}"))
    } else {
        return Ok(());
    };
    let example = Target::new(target.version.min(NEWEST_MODEL), Stage::Compute);
    Err(error
        .help(format!("compile for `{example}`, or use `--emit llvm`, which takes any target")))
}

/// Whether `half` and `i16` have exactly 16 bits in DXIL output, rather than at least 16.
pub(crate) fn has_native_16_bit(module: &ir::Module<'_>, version: Version) -> bool {
    job::module_flag(module, "dx.nativelowprec") && version >= Version::NATIVE_16_BIT
}

/// The module in the format that the options ask for. `None` if an error has been reported.
pub(crate) fn emit<'c>(module: &mut ir::Module<'c>, cx: &mut Context<'c>) -> Option<Vec<u8>> {
    if cx.report.has_errors() {
        return None;
    }
    let validator = validator(module, cx).map_err(|error| cx.report.add(error)).ok()?;
    let entry = entry::find(module, &mut cx.report)?;
    let (body, format) = (module.take_body(entry)?, cx.options.emit);
    let (mut prepared, shader) = prepare(&mut Job::new(module, cx, body, validator))?;
    metadata::add(&mut prepared, &shader);
    Some(match format {
        Emit::Dxil => container::write(&shader, &bitcode::write(&prepared)),
        _ => text::write(&prepared).into_bytes(),
    })
}

fn prepare(job: &mut Job<'_, '_>) -> Option<(module::Module, Shader)> {
    let threads = job.or_report(entry::threads(job));
    let wave_size = job.or_report(entry::wave_size(job));
    entry::warn_of_root_signature(job);

    job.body.retain(|_, data| !data.op.is_debug());
    let flow = flow::settle(job);
    groupshared::legalize_atomics(job, &live_insts(job, &flow));
    undefined::define(job, &live_insts(job, &flow));
    dead_code::run(job.module, &mut job.body, job.cx);

    let insts = live_insts(job, &flow);
    job.or_report(check_size(job, &insts))?;
    calls::check(job, &insts);
    groupshared::warn_of_races(job, &flow, &insts);
    let mut handles = handles::find(job, &insts);
    resources::check(job, &insts, &mut handles);
    let flags = flags::collect(job, &insts, &handles);
    let records = handles::finish(job, &insts, handles);

    let (prepared, variables) = translate::translate(job, &flow.order);
    let shader = Shader {
        name: unescape(job.module[job.body.function].name()).into_owned(),
        version: job.version,
        validator: job.validator,
        groupshared_bytes: groupshared::total_size(job, &variables),
        threads: threads?,
        wave_size: wave_size?,
        flags,
        records,
    };
    (!job.cx.report.has_errors()).then_some((prepared, shader))
}

fn check_size(job: &Job<'_, '_>, insts: &[Inst]) -> Result<(), Diagnostic> {
    let limit = limits::DXIL_INSTRUCTIONS;
    let operands: usize = insts.iter().map(|&inst| job.body.operands(inst).len()).sum();
    if ir::Body::size_of(insts.len(), operands) <= limit {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "the shader would pass DXIL output's limit of {limit} instructions"
    )))
}

/// The instructions, each after those that it uses unless it is a phi.
fn live_insts(job: &Job<'_, '_>, flow: &Flow) -> Vec<Inst> {
    flow.order.iter().flat_map(|&block| job.body.block_insts(block)).collect()
}

/// The version that the options give, or else the module's, or else the first that knows the
/// model and whose flags do not understate what a shader needs.
fn validator(module: &ir::Module<'_>, cx: &Context<'_>) -> Result<Version, Diagnostic> {
    let model = cx.target.version;
    let stated = module.metadata.list("dx.valver").first().and_then(|&node| {
        let number = |item| module.as_u64(module.metadata.as_value(item)?);
        let &[major, minor] = module.metadata.items(node) else { return None };
        Version::from_dxil(&format!("{}.{}", number(major)?, number(minor)?))
    });
    let validator =
        cx.options.validator_version.or(stated).unwrap_or(model.max(flags::COUNTS_UAV_ARRAYS));
    if validator > Version::NEWEST {
        return Err(Diagnostic::error(format!("there is no validator {validator}"))
            .help(format!("the newest is {}", Version::NEWEST)));
    }
    if validator < model {
        let message =
            format!("validator {validator} does not know shader model {}", model.shader_model());
        let help =
            format!("use `--validator-version {model}` or later, or an earlier shader model");
        return Err(Diagnostic::error(message).help(help));
    }
    Ok(validator)
}

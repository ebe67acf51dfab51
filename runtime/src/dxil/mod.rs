//! From a lowered module to DXIL that Microsoft's validator accepts: text, or a container.
//!
//! The steps in [`prepare`] make a [`module::Module`], which is plain LLVM 3.7. `text` and
//! `bitcode` only write that out, and `container` wraps the bitcode for Direct3D.

mod bitcode;
mod calls;
mod container;
mod context;
mod coordinates;
mod entry;
mod flags;
mod flow;
mod groupshared;
mod hints;
mod metadata;
mod module;
mod operands;
mod resources;
mod shader;
mod text;
mod translate;
mod undefined;
mod words;

use self::context::FunctionContext;
pub(crate) use self::flags::COUNTS_UAV_ARRAYS;
use self::flow::Flow;
use self::resources::Handles;
use self::shader::Shader;
use crate::ir::{self, Inst, unescape};
use crate::pass::{Context, dead_code};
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

/// How DXIL is written.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Text,
    Container,
}

/// The module as DXIL. `None` if an error has been reported.
pub(crate) fn emit<'c>(
    module: &mut ir::Module<'c>,
    cx: &mut Context<'c>,
    format: Format,
) -> Option<Vec<u8>> {
    crate::calls::graph::refuse_recursion(module, &mut cx.report);
    if cx.report.has_errors() {
        return None;
    }
    let entry_point = entry::find(module, cx)?;
    let body = module.take_body(entry_point.function)?;
    let (mut prepared, shader) = prepare(&mut FunctionContext::new(module, cx, entry_point, body))?;
    metadata::add(&mut prepared, &shader);
    Some(match format {
        Format::Container => container::write(&shader, &bitcode::write(&prepared)),
        Format::Text => text::write(&prepared).into_bytes(),
    })
}

fn prepare(fx: &mut FunctionContext<'_, '_>) -> Option<(module::Module, Shader)> {
    let threads = fx.or_report(entry::checked_threads(&fx.entry_point));
    let wave_size = fx.or_report(entry::checked_wave_size(&fx.entry_point, fx.version));
    entry::warn_of_root_signature(fx);

    fx.body.retain(|_, data| !data.op.is_debug());
    let flow = flow::settle(fx);
    groupshared::legalize_atomics(fx, &live_insts(fx, &flow));
    undefined::define(fx, &live_insts(fx, &flow));
    dead_code::run(fx.module, &mut fx.body, fx.cx);

    let insts = live_insts(fx, &flow);
    fx.or_report(check_size(fx, &insts))?;
    groupshared::warn_of_races(fx, &flow, &insts);
    let handles = Handles::find(fx, &insts);
    coordinates::complete(fx, &insts, &handles);
    let flags_of_ops = calls::check(fx, &insts, &handles);
    let flags = flags::collect(fx, &insts, flags_of_ops);

    let (prepared, variables) = translate::translate(fx, &flow.order);
    let shader = Shader {
        name: unescape(fx.module[fx.body.function].name()).into_owned(),
        version: fx.version,
        validator: fx.validator,
        groupshared_bytes: groupshared::total_size(fx, &variables),
        threads: threads?,
        wave_size: wave_size?,
        flags,
        features: fx.cx.table.features(flags),
        resources: fx.cx.resources.clone(),
    };
    (!fx.cx.report.has_errors()).then_some((prepared, shader))
}

fn check_size(fx: &FunctionContext<'_, '_>, insts: &[Inst]) -> Result<(), Diagnostic> {
    let limit = limits::DXIL_INSTRUCTIONS;
    let operands: usize = insts.iter().map(|&inst| fx.body.operands(inst).len()).sum();
    if ir::Body::size_of(insts.len(), operands) <= limit {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "the shader would pass DXIL output's limit of {limit} instructions"
    )))
}

/// The instructions, each after those that it uses unless it is a phi.
fn live_insts(fx: &FunctionContext<'_, '_>, flow: &Flow) -> Vec<Inst> {
    flow.order.iter().flat_map(|&block| fx.body.block_insts(block)).collect()
}

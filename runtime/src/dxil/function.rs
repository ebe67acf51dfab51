//! Takes one function through the steps that make it DXIL.

use super::context::FunctionContext;
use super::flow::{self, ControlFlow};
use super::module::FunctionId;
use super::output::Output;
use super::program::{Function, Program, Shader};
use super::resources::Handles;
use super::{
    calls, coordinates, flags, groupshared, requirements, signatures, stage_calls, struct_values,
    translate, undefined,
};
use crate::entry::{EntryPoint, StageState};
use crate::ir::{self, Global, Inst};
use crate::pass::{Context, dead_code};
use crate::signature::dependencies::Dependencies;
use crate::{Diagnostic, limits};

/// Adds an entry point, with its patch constant function if it has one. `None` after an error that
/// stops all further work.
pub(super) fn add_shader<'c>(
    module: &mut ir::Module<'c>,
    cx: &mut Context<'c>,
    entry_point: EntryPoint,
    output: &mut Output,
    program: &mut Program<'_>,
) -> Option<()> {
    let mut dependencies = Dependencies::new(entry_point.stage);
    let state = entry_point.state;
    let body = take_shader_body(module, cx, entry_point.function)?;
    let mut fx = FunctionContext::new(module, cx, Some(entry_point), body);
    let (function, groupshared_bytes) =
        add_function(&mut fx, Some(&mut dependencies), output, program)?;

    let mut patch_constant_function = None;
    if let Some(StageState::Hull(hull)) = state {
        fx.body = take_shader_body(fx.module, fx.cx, hull.patch_constant_function)?;
        let (function, _) = add_function(&mut fx, Some(&mut dependencies), output, program)?;
        patch_constant_function = Some(function);
    }

    let entry_point = fx.entry_point?;
    if let Err(error) = entry_point.signatures.check_written(entry_point.stage) {
        cx.report.at_global(module, entry_point.function, error);
    }
    program.shaders.push(Shader {
        entry_point,
        name: output.module.functions[function].name.clone(),
        function,
        patch_constant_function,
        dependencies,
        groupshared_bytes,
    });
    Some(())
}

/// The body of an entry point or a patch constant function. It is gone if a hull shader has already
/// taken the same function for its patch constants.
fn take_shader_body(
    module: &mut ir::Module<'_>,
    cx: &mut Context<'_>,
    function: Global,
) -> Option<ir::Body> {
    let body = module.take_body(function);
    if body.is_none() {
        let message = "the patch constant function is not defined, or has another use too";
        cx.report.at_global(module, function, Diagnostic::error(message));
    }
    body
}

/// Adds a library's function that is not a shader. `None` after an error that stops all work.
pub(super) fn add_library_function<'c>(
    module: &mut ir::Module<'c>,
    cx: &mut Context<'c>,
    function: Global,
    output: &mut Output,
    program: &mut Program<'_>,
) -> Option<()> {
    let body = module.take_body(function)?;
    let mut fx = FunctionContext::new(module, cx, None, body);
    add_function(&mut fx, None, output, program)?;
    Some(())
}

/// Returns the new function, and the bytes of groupshared memory that it uses.
fn add_function(
    fx: &mut FunctionContext<'_, '_>,
    dependencies: Option<&mut Dependencies>,
    output: &mut Output,
    program: &mut Program<'_>,
) -> Option<(FunctionId, u32)> {
    // First the last rewrites. Each may add or remove instructions, so the list is made anew.
    fx.body.retain(|_, data| !data.op.is_debug());
    let flow = flow::legalize(fx);
    groupshared::legalize_atomics(fx);
    if fx.is_in_library() {
        struct_values::pass_through_memory(fx, &insts_in_order(fx, &flow));
    }
    undefined::define(fx, &insts_in_order(fx, &flow));
    dead_code::run(fx.module, &mut fx.body, fx.cx);

    // Then the checks.
    let insts = insts_in_order(fx, &flow);
    fx.ok_or_report(check_size(fx, &insts, output))?;
    groupshared::warn_of_races(fx, &flow, &insts);
    let op_calls = fx.calls_among(&insts);
    let handles = Handles::find(fx, &op_calls);
    coordinates::complete(fx, &op_calls, &handles);
    let flags_of_ops = calls::check(fx, &op_calls, &handles);
    stage_calls::check(fx, &flow, &op_calls);
    signatures::record_accesses(fx, &op_calls, dependencies);

    let translated = translate::translate(fx, &flow.order, output)?;
    let groupshared_bytes = groupshared::total_size(fx, &translated.groupshared);
    let mut requirements = requirements::of_code(fx, &op_calls);
    requirements.flags = flags::of_function(fx, &insts, flags_of_ops);
    requirements.needs_thread_group |= !translated.groupshared.is_empty();
    program.functions.push(Function {
        id: translated.function,
        name: output.module.functions[translated.function].name.clone(),
        requirements,
        resources: translated.resources,
        callees: translated.callees,
        imports: Vec::new(),
    });
    Some((translated.function, groupshared_bytes))
}

fn check_size(
    fx: &FunctionContext<'_, '_>,
    insts: &[Inst],
    output: &Output,
) -> Result<(), Diagnostic> {
    let limit = limits::DXIL_INSTRUCTIONS;
    let operands: usize = insts.iter().map(|&inst| fx.body.operands(inst).len()).sum();
    if output.module.insts.len() + ir::Body::size_of(insts.len(), operands) <= limit {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "the shader would pass DXIL output's limit of {limit} instructions"
    )))
}

/// The instructions, each after those that it uses unless it is a phi.
fn insts_in_order(fx: &FunctionContext<'_, '_>, flow: &ControlFlow) -> Vec<Inst> {
    let mut insts = Vec::with_capacity(fx.body.inst_count());
    for &block in &flow.order {
        insts.extend(fx.body.block_insts(block));
    }
    insts
}

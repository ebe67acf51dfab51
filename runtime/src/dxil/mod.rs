//! From a lowered module to DXIL that Microsoft's validator accepts: text, or a container.
//!
//! By now the passes have turned intrinsics into calls of ops and split up vectors and structs.
//! The module is still today's IR, though, and DXIL is LLVM 3.7 with rules of its own. This module
//! closes that gap:
//!
//! 1. [`entry`] checks each entry point and packs its signatures.
//! 2. [`function`] takes each function through the last rewrites and through the checks that the
//!    validator would make, so that an error points at the user's code.
//! 3. [`translate`] copies the function into a [`module::Module`], which is plain LLVM 3.7. What
//!    DXIL says besides the code is collected in a [`program::Program`].
//! 4. [`metadata`] adds that to the module.
//! 5. [`text`] or [`bitcode`] writes the module out, and [`container`] wraps the bitcode.
//!
//! The largest difference is that pointers have types again:
//!
//! ```llvm
//! %p = getelementptr [4 x float], ptr @a, i32 0, i32 %i            ; before
//! %1 = getelementptr [4 x float], [4 x float]* @a, i32 0, i32 %0   ; after
//! ```

mod bitcode;
mod calls;
mod container;
mod context;
mod coordinates;
mod entry;
mod flags;
mod flow;
mod function;
mod groupshared;
mod hints;
mod keywords;
mod library;
mod metadata;
mod module;
mod operands;
mod output;
mod program;
mod requirements;
mod resources;
mod signatures;
mod stage_calls;
mod stage_limits;
mod struct_values;
mod structs;
mod symbols;
mod text;
mod translate;
mod undefined;

pub(crate) use self::flags::COUNTS_UAV_ARRAYS;
use self::output::Output;
use self::program::Program;
use crate::entry::{profile, subobjects};
use crate::pass::Context;
use crate::{Diagnostic, Stage, Target, Version, ir};

/// Refuses a target that has no DXIL output, before any work is done for it.
pub(crate) fn check_target(target: Target) -> Result<(), Diagnostic> {
    let Target { version, stage, .. } = target;
    let since = stage.first_version();
    let error = if version > Version::NEWEST_RELEASED {
        let newest = Version::NEWEST_RELEASED.shader_model();
        let model = version.shader_model();
        Diagnostic::error(format!("DXIL output is for shader models 6.0 to {newest}, not {model}"))
    } else if stage == Stage::Node {
        entry::work_graphs_error()
    } else if profile(stage).is_none() {
        let error = Diagnostic::error(format!("a {stage} shader can only be part of a library"));
        return Err(error.help(format!("compile for `{}`", Target::new(version, Stage::Library))));
    } else if version < since {
        Diagnostic::error(format!("a {stage} target needs shader model {}", since.shader_model()))
    } else {
        return Ok(());
    };
    Err(error.help("`--emit llvm` takes any target"))
}

/// How DXIL is written.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    crate::calls::graph::check_recursion(module, &mut cx.report);
    if cx.report.has_errors() {
        return None;
    }
    let mut output = Output::new(cx.settings.native_16_bit);
    let program = translate_all(module, cx, &mut output)?;
    metadata::add(&mut output, &program, &cx.reflection);
    Some(match format {
        Format::Container => container::write(&program, &bitcode::write(&output.module)),
        Format::Text => {
            metadata::add_container_parts(&mut output.module, &program);
            text::write(&output.module, cx.table).into_bytes()
        }
    })
}

fn translate_all<'c>(
    module: &mut ir::Module<'c>,
    cx: &mut Context<'c>,
    output: &mut Output,
) -> Option<Program<'c>> {
    let mut program = Program::new(cx);
    let entry_points = entry::check_all(module, cx)?;
    if program.is_library() {
        library::declare_resources(cx, output);
        match subobjects::read(module) {
            Ok(subobjects) => program.subobjects = subobjects,
            Err(error) => {
                cx.report.add(error);
                return None;
            }
        }
    }
    for entry_point in entry_points {
        function::add_shader(module, cx, entry_point, output, &mut program)?;
    }
    if program.is_library() {
        // The shaders' bodies have been taken out, so these are the other functions.
        let functions: Vec<_> = module.bodies().map(|(function, _)| function).collect();
        for function in functions {
            function::add_library_function(module, cx, function, output, &mut program)?;
        }
        library::add_initializers(module, cx, output);
    }
    if cx.report.has_errors() {
        return None;
    }
    requirements::complete(&output.module, &mut program);
    program.flags = flags::of_module(&program);
    Some(program)
}

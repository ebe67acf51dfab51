//! Runs the passes. It prints the module between them on request, and debug builds verify it.

use std::io::{self, Write};

use dxtab_table::Diagnostic;
use dxtab_table::model::joined;

use super::options::{Emit, Options};
use super::passes::{Caches, PASSES, Pass, Work, pass_names};
use crate::ir::{self, Module, VerifyError};
use crate::pass::{Context, Stop};

/// In [`Options::print_after`], this stands for every pass.
const ALL: &str = "all";

/// Refuses options that name no pass, or that ask for DXIL from half-lowered code.
pub(super) fn check_options(options: &Options<'_>) -> Result<(), Diagnostic> {
    let printed = options.print_after.iter().copied().filter(|&name| name != ALL);
    for name in printed.chain(options.stop_after) {
        if pass_names().all(|known| known != name) {
            let help = format!("the passes are {}", joined(pass_names()));
            return Err(Diagnostic::error(format!("there is no pass `{name}`")).help(help));
        }
    }
    if options.stop_after.is_some() && options.emit != Emit::Llvm {
        let error = Diagnostic::error("a module that is partly lowered cannot be written as DXIL");
        return Err(error.help("leave out `--emit` or `--stop-after`"));
    }
    Ok(())
}

/// Runs the passes that the options ask for. Errors are in the context's report.
pub(super) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>, options: &Options<'_>) {
    let passes = match PASSES.iter().position(|pass| options.stop_after == Some(pass.name)) {
        Some(last) => &PASSES[..=last],
        None => PASSES,
    };
    let is_printed =
        |pass: &Pass| options.print_after.iter().any(|&name| name == ALL || name == pass.name);
    let run_together = |first: &Pass, second: &Pass| {
        matches!((first.work, second.work), (Work::Function(_), Work::Function(_)))
            && !is_printed(first)
    };
    let mut caches = Caches::default();
    for group in passes.chunk_by(run_together) {
        let last = &group[group.len() - 1];
        if let Work::Module(run) = last.work {
            run(module, cx);
            assert_valid(module, cx, last, || ir::verify(module));
        } else if run_on_functions(module, cx, group, &mut caches).is_err() {
            return;
        }
        if is_printed(last) {
            // With standard error closed, there is nobody left to tell.
            let _ = print(module, last);
        }
    }
}

fn run_on_functions<'a>(
    module: &mut Module<'a>,
    cx: &mut Context<'a>,
    group: &[Pass],
    caches: &mut Caches,
) -> Result<(), Stop> {
    cx.finished_size = 0;
    module.try_edit_bodies(|module, body| {
        for pass in group {
            if let Work::Function(run) = pass.work {
                run(module, body, cx, caches)?;
                assert_valid(module, cx, pass, || {
                    // Work on a copy, so that the next pass gets the same body as in a release
                    // build.
                    let mut copy = body.clone();
                    copy.resolve_operands();
                    ir::verify_body(module, &copy)
                });
            }
        }
        cx.finished_size += body.size();
        body.compact(module);
        Ok(())
    })
}

/// Invalid IR after a pass is a bug in that pass, which debug builds stop at.
fn assert_valid(
    module: &Module<'_>,
    cx: &Context<'_>,
    pass: &Pass,
    verify: impl FnOnce() -> Vec<VerifyError>,
) {
    if cfg!(debug_assertions)
        && !cx.report.has_errors()
        && let Some(error) = verify().first()
    {
        let global = module[error.global].name();
        panic!("the pass `{}` left `{global}` invalid: {}", pass.name, error.message);
    }
}

fn print(module: &Module<'_>, pass: &Pass) -> io::Result<()> {
    let mut stderr = io::stderr().lock();
    writeln!(stderr, "; After {}:", pass.name)?;
    ir::print(module, &mut stderr)
}

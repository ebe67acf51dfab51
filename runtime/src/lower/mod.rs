//! Lowering: from the LLVM IR that clang writes to `dx.op` calls and the code that DXIL allows.

mod api;
mod builtins;
mod callee;
mod check_ops;
mod context;
pub(crate) mod dead_code;
mod expansions;
mod inline;
mod leftovers;
mod legalize;
mod library_calls;
mod memory;
mod ops;
mod parts;
mod prune;
mod report;
mod resources;
mod scalarize;
mod simplify;
mod stages;
pub(crate) mod table_types;
mod use_native;

use std::io;

use cranelift_entity::SecondaryMap;
use dxtab_table::source::{Source, blame_pasting, decode};
use dxtab_table::{Diagnostic, Target};

pub use self::api::{Emit, Error, Lowered, Options, lower, lower_to, reprint};
pub(crate) use self::callee::Callee;
pub(crate) use self::context::{Context, Stop};
pub(crate) use self::report::Report;
use crate::ir::{self, Module};
use crate::{dxil, limits};

/// The passes, in order. Each reports what it cannot do and leaves that code as it was, so
/// that one run finds all errors.
fn run_passes<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) -> Result<(), Stop> {
    stages::run(module, cx);
    prune::run(module, cx);
    builtins::run(module, cx);
    library_calls::run(module, cx);
    inline::run(module, cx);
    memory::tidy::run(module, cx);
    memory::trace_pointers(module, cx);
    check_ops::run(module, cx);
    resources::run(module, cx);
    prune::run(module, cx);
    memory::flatten::run(module, cx);

    // The rest goes function by function, while each is in the processor's cache.
    let (mut cache, mut called) = (scalarize::Cache::default(), SecondaryMap::new());
    module.try_edit_bodies(|module, body| {
        scalarize::run(module, body, cx, &mut cache)?;
        simplify::run(module, body, cx);
        legalize::run(module, body, cx)?;
        dead_code::run(module, body, cx);
        leftovers::check(module, body, cx, &mut called);
        cx.finished_size += body.size();
        body.compact(module);
        Ok(())
    })?;
    leftovers::drop_declarations(module, cx, called);
    Ok(())
}

/// Lowers a module that was parsed or built, and writes it out.
pub(crate) fn lower_module<'a>(
    mut module: Module<'a>,
    options: &'a Options<'a>,
    output: &mut dyn io::Write,
) -> Result<Vec<Diagnostic>, Error> {
    verify(&module, options)?;
    if let Some(triple) = options.triple {
        (module.triple, module.triple_offset) = (Some(ir::escape(triple.as_bytes()).into()), None);
    }
    if use_native::run(&mut module, options)? {
        return ir::print(&module, output).map(|()| Vec::new()).map_err(Error::Io);
    }
    let mut cx = Context::new(&module, options, target(&module, options)?);
    if options.emit != Emit::Llvm {
        return lower_to_dxil(module, cx, output);
    }
    let (Ok(()) | Err(Stop)) = run_passes(&mut module, &mut cx);
    let warnings = cx.report.finish()?;
    ir::print(&module, output).map_err(Error::Io)?;
    Ok(warnings)
}

fn lower_to_dxil<'a>(
    mut module: Module<'a>,
    mut cx: Context<'a>,
    output: &mut dyn io::Write,
) -> Result<Vec<Diagnostic>, Error> {
    dxil::check_target(cx.target).map_err(|error| at_triple(&module, cx.options, error))?;
    cx.exact_16_bit = dxil::has_native_16_bit(&module, cx.target.version);
    let bytes =
        run_passes(&mut module, &mut cx).ok().and_then(|()| dxil::emit(&mut module, &mut cx));
    let warnings = cx.report.finish()?;
    output.write_all(&bytes.unwrap_or_default()).map_err(Error::Io)?;
    Ok(warnings)
}

fn with_parsed<T>(
    bytes: &[u8],
    options: &Options<'_>,
    then: impl FnOnce(Module<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let name = options.file_name;
    if bytes.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(
            Diagnostic::error(format!("`{name}` is larger than the limit of {limit} MiB")).into()
        );
    }
    let text = decode(name, bytes)?;
    then(ir::parse(&text, &Source::new(name, &text)).map_err(|error| blame_pasting(*error))?)
}

fn verify(module: &Module<'_>, options: &Options<'_>) -> Result<(), Error> {
    let faults = ir::verify(module);
    if faults.is_empty() {
        return Ok(());
    }
    let mut report = Report::new(module, options.file_name);
    for ir::Fault { global, inst, message } in faults {
        match inst.zip(module.body(global)) {
            Some((inst, body)) => report.at_inst(module, body, inst, Diagnostic::error(message)),
            None => report.at_global(module, global, Diagnostic::error(message)),
        }
    }
    report.finish().map(drop)
}

fn target(module: &Module<'_>, options: &Options<'_>) -> Result<Target, Diagnostic> {
    const HELP: &str = "name the target with a triple such as `dxil-pc-shadermodel6.6-compute`: \
                        give it to clang, or to `dxtab lower --triple`";
    let Some(triple) = &module.triple else {
        if module.source.trim().is_empty() && module.globals().next().is_none() {
            let empty = Diagnostic::error(format!("`{}` is empty", options.file_name));
            return Err(empty.help("check that the compiler that writes it succeeded"));
        }
        return Err(
            Diagnostic::error(format!("`{}` has no target triple", options.file_name)).help(HELP)
        );
    };
    triple.parse().map_err(|error: dxtab_table::TripleError| {
        at_triple(module, options, Diagnostic::error(error.to_string()).help(HELP))
    })
}

/// Points a message at the triple, if that is in the input.
fn at_triple(module: &Module<'_>, options: &Options<'_>, diagnostic: Diagnostic) -> Diagnostic {
    let Some((offset, triple)) = module.triple_offset.zip(module.triple.as_ref()) else {
        return diagnostic;
    };
    let start = offset as usize + 1;
    diagnostic
        .label(Source::new(options.file_name, module.source).label(start..start + triple.len(), ""))
}

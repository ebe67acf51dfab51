//! Takes a module from its text, through the passes, to the output.

use std::io;

use dxtab_table::Diagnostic;
use dxtab_table::source::{Source, decode};

use super::options::{Emit, Options};
use super::outcome::Error;
use super::{pipeline, target};
use crate::input::{self, Binary};
use crate::ir::{self, Module};
use crate::pass::{Context, Report};
use crate::reflection::Reflection;
use crate::{dxil, limits};

/// How a file of LLVM bitcode starts, without and with its wrapper.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// Parses a module and hands it to `then`, since it borrows from the decoded text.
pub(super) fn with_parsed<T>(
    bytes: &[u8],
    name: &str,
    then: impl FnOnce(Module<'_>, Reflection) -> Result<T, Error>,
) -> Result<T, Error> {
    if bytes.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        let message = format!("`{name}` is larger than the limit of {limit} MiB");
        return Err(Diagnostic::error(message).into());
    }
    if Binary::is_binary(bytes) {
        let binary = Binary::read(name, bytes)?;
        let text = binary.module_text()?;
        let mut module = binary.parse(&text)?;
        let reflection = binary.restore(&mut module)?;
        return then(module, reflection);
    }
    if BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
        let error = Diagnostic::error(format!("`{name}` is LLVM bitcode, not text"))
            .help("for text IR, run `llvm-dis` on it, or give clang `-S -emit-llvm`");
        return Err(error.into());
    }
    let text = decode(name, bytes)?;
    let source = Source::new(name, &text);
    let mut module = ir::parse(&text, &source).map_err(|error| error.explain_confusable())?;
    input::separate_unbound_resources(&mut module);
    let reflection = Reflection::of_text(&module);
    then(module, reflection)
}

/// Lowers a module that was parsed or built, and writes it out. Returns the warnings.
pub(crate) fn lower_module<'a>(
    module: Module<'a>,
    reflection: Reflection,
    options: &'a Options<'a>,
    output: &mut dyn io::Write,
) -> Result<Vec<Diagnostic>, Error> {
    let table = options.table.completed_by(&crate::TABLE);
    // The module comes to borrow names from the table, so it must not outlive it.
    let mut module = module;
    pipeline::check_options(options)?;
    verify(&module, options.file_name)?;
    if input::is_dxil(&module) {
        input::to_clang_dialect(&mut module)?;
    }
    if let Some(triple) = options.triple {
        module.set_triple(triple);
    }

    let target = target::of(&module, options)?;
    let settings = target::settings(&module, options, target)?;
    let report = Report::new(&module, options.file_name);
    let mut cx = Context::new(&module, report, &table, target, settings);
    if settings.keep_reflection {
        cx.reflection = reflection;
        cx.reflection.note_cbuffer_variables(&module);
    }
    pipeline::run(&mut module, &mut cx, options);

    let format = match options.emit {
        Emit::DxilText => dxil::Format::Text,
        Emit::Dxil => dxil::Format::Container,
        Emit::Llvm => {
            let warnings = cx.report.finish().map_err(Error::Refused)?;
            ir::print(&module, output).map_err(Error::Io)?;
            return Ok(warnings);
        }
    };
    target::fit_validator_to_derivatives(&module, &mut cx, options);
    let bytes = dxil::emit(&mut module, &mut cx, format);
    let warnings = cx.report.finish().map_err(Error::Refused)?;
    let bytes = bytes.expect("without an error there is output");
    output.write_all(&bytes).map_err(Error::Io)?;
    Ok(warnings)
}

pub(super) fn verify(module: &Module<'_>, file_name: &str) -> Result<(), Error> {
    let errors = ir::verify(module);
    if errors.is_empty() {
        return Ok(());
    }
    let mut report = Report::new(module, file_name);
    for ir::VerifyError { global, inst, message } in errors {
        let error = Diagnostic::error(message);
        match (inst, module.body(global)) {
            (Some(inst), Some(body)) => report.at_inst(module, body, inst, error),
            _ => report.at_global(module, global, error),
        }
    }
    report.finish().map_err(Error::Refused)?;
    Ok(())
}

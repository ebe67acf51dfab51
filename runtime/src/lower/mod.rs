//! Lowering: from the LLVM IR that clang writes to `dx.op` calls and the code that DXIL allows.
//!
//! [`lower`] parses a module, verifies it, runs the passes that [`pass_names`] lists, and writes
//! the result in the form that [`Options::emit`] chooses. What cannot be lowered is refused, with
//! a diagnostic for each place.
//!
//! Modules for AMD's GPUs are not lowered to DXIL. [`amdgcn`] has the one pass for them.

pub mod amdgcn;
mod driver;
mod options;
mod outcome;
mod passes;
mod pipeline;
mod target;

use std::io;

use dxtab_table::Diagnostic;

pub(crate) use self::driver::lower_module;
pub use self::options::{Emit, Exports, Inlining, Options};
pub use self::outcome::{Error, Lowered};
pub use self::passes::pass_names;

/// Lowers a module of LLVM text, in UTF-8 or UTF-16, so that it has only `dx.op` calls and
/// code that DXIL allows. The module may also be DXIL: a container, its bitcode, or its text.
///
/// A module whose target is `amdgcn` is handed to [`amdgcn::use_native()`] instead.
///
/// ```
/// use dxtab_runtime::lower::{Options, lower};
///
/// let module = r#"
/// target triple = "dxil-pc-shadermodel6.6-library"
/// define float @f(float %x) {
///   %y = call float @llvm.sin.f32(float %x)
///   ret float %y
/// }
/// declare float @llvm.sin.f32(float)"#;
/// let lowered = lower(module, &Options::default())?;
/// assert!(lowered.text().unwrap().contains("@dx.op.unary.f32(i32 13, float %x)"));
///
/// let refused = lower(module.replace("ret float", "ret i32"), &Options::default()).unwrap_err();
/// assert_eq!(refused.diagnostics()[0].labels[0].line, 5);
/// # Ok::<(), dxtab_runtime::lower::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Refused`], with everything that is wrong with the input.
pub fn lower(source: impl AsRef<[u8]>, options: &Options<'_>) -> Result<Lowered, Error> {
    let mut output = Vec::new();
    let warnings = lower_to(source, options, &mut output)?;
    Ok(Lowered { output, warnings })
}

/// Like [`lower`], but writes the output in large pieces as it is made, and returns the
/// warnings. Nothing is written if the input is refused.
///
/// # Errors
///
/// [`Error::Refused`] as for [`lower`], or [`Error::Io`] if `output` fails.
pub fn lower_to(
    source: impl AsRef<[u8]>,
    options: &Options<'_>,
    mut output: impl io::Write,
) -> Result<Vec<Diagnostic>, Error> {
    driver::with_parsed(source.as_ref(), options.file_name, |module, reflection| {
        if amdgcn::is_target(options.triple.or(module.triple.as_deref())) {
            pipeline::check_options(options)?;
            amdgcn::rewrite(module, &amdgcn::Options::from_lowering(options)?, &mut output)?;
            return Ok(Vec::new());
        }
        driver::lower_module(module, reflection, options, &mut output)
    })
}

/// Parses, verifies and prints a module without lowering it. A front end can check its IR with
/// this.
///
/// # Errors
///
/// If the source cannot be parsed, or is not valid IR.
pub fn reprint(source: impl AsRef<[u8]>, options: &Options<'_>) -> Result<Lowered, Error> {
    driver::with_parsed(source.as_ref(), options.file_name, |module, _| {
        driver::verify(&module, options.file_name)?;
        let mut output = Vec::new();
        crate::ir::print(&module, &mut output).map_err(Error::Io)?;
        Ok(Lowered { output, warnings: Vec::new() })
    })
}

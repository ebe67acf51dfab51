//! The one pass for `amdgcn` modules, which replaces calls of OpenCL functions by calls of their
//! faster and less exact `native_` forms.

use std::io;

use dxtab_table::{Diagnostic, Table};

use super::driver;
use super::options::{self, Emit};
use super::outcome::{Error, Lowered};
use crate::calls::use_native;
use crate::ir::{self, Module};

const ARCHITECTURE: &str = "amdgcn";

/// What [`use_native()`] replaces. Start from [`Options::default`] and set fields.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// What messages call the input.
    pub file_name: &'a str,
    /// The table whose `[target.amdgcn]` lists the native forms. The default is the built-in one.
    pub table: &'a Table,
    /// A target triple to use instead of the module's own.
    pub triple: Option<&'a str>,
    /// The OpenCL functions to replace. The default is `["all"]`.
    pub functions: &'a [&'a str],
    /// The library is not linked yet, so a `native_` form may be declared.
    pub prelink: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            file_name: "<input>",
            table: &crate::TABLE,
            triple: None,
            functions: &["all"],
            prelink: false,
        }
    }
}

impl<'a> Options<'a> {
    pub(super) fn from_lowering(options: &options::Options<'a>) -> Result<Self, Diagnostic> {
        let options::Options { file_name, table, triple, use_native, prelink, emit, .. } = *options;
        if emit != Emit::Llvm {
            let message =
                format!("`{file_name}` is for `{ARCHITECTURE}`, so it cannot be written as DXIL");
            return Err(Diagnostic::error(message).help("leave out `--emit`"));
        }
        Ok(Self { file_name, table, triple, functions: use_native, prelink })
    }
}

/// Replaces calls in a module of LLVM text, and gives its new text.
///
/// ```
/// use dxtab_runtime::lower::amdgcn::{Options, use_native};
///
/// let module = r#"
/// target triple = "amdgcn-amd-amdhsa"
/// define float @f(float %x) {
///   %y = call float @_Z3sinf(float %x)
///   ret float %y
/// }
/// declare float @_Z3sinf(float)"#;
/// let mut options = Options::default();
/// options.prelink = true;
/// let rewritten = use_native(module, &options)?;
/// assert!(rewritten.text().unwrap().contains("call float @_Z10native_sinf(float %x)"));
///
/// options.triple = Some("dxil-pc-shadermodel6.6-library");
/// assert!(use_native(module, &options).is_err());
/// # Ok::<(), dxtab_runtime::lower::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Refused`] if the module is invalid or for another target, or if one of
/// [`Options::functions`] has no native form.
pub fn use_native(source: impl AsRef<[u8]>, options: &Options<'_>) -> Result<Lowered, Error> {
    let mut output = Vec::new();
    driver::with_parsed(source.as_ref(), options.file_name, |module, _| {
        rewrite(module, options, &mut output)
    })?;
    Ok(Lowered { output, warnings: Vec::new() })
}

pub(super) fn is_target(triple: Option<&str>) -> bool {
    triple.is_some_and(|triple| triple.split('-').next() == Some(ARCHITECTURE))
}

pub(super) fn rewrite(
    mut module: Module<'_>,
    options: &Options<'_>,
    output: &mut dyn io::Write,
) -> Result<(), Error> {
    driver::verify(&module, options.file_name)?;
    if let Some(triple) = options.triple {
        module.set_triple(triple);
    }
    if !is_target(module.triple.as_deref()) {
        let message = format!("`{}` is not a module for `{ARCHITECTURE}`", options.file_name);
        return Err(Diagnostic::error(message).into());
    }
    if !options.functions.is_empty() {
        let Some(policy) = options.table.policy(module.triple.as_deref().unwrap_or_default())
        else {
            let message = format!("the tables in use have no `[target.{ARCHITECTURE}]`");
            let help = "add the table that has it, which `dxtab init` writes as builtins.toml";
            return Err(Diagnostic::error(message).help(help).into());
        };
        use_native::run(&mut module, policy, options.functions, options.prelink)?;
    }
    ir::print(&module, output).map_err(Error::Io)
}

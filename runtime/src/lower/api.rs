//! What users of the crate see of lowering.

use std::{fmt, io};

use dxtab_table::{Diagnostic, Table, Version};

/// The form of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// The text that today's LLVM reads.
    #[default]
    Llvm,
    /// The text of a DXIL module, in the dialect of LLVM 3.7.
    DxilText,
    /// A DXIL container, ready for Direct3D.
    Dxil,
}

/// How to lower. Start from [`Options::default`] and set fields.
///
/// ```
/// let mut options = dxtab_runtime::lower::Options::default();
/// options.file_name = "blur.ll";
/// options.triple = Some("dxil-pc-shadermodel6.6-compute");
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// What messages call the input.
    pub file_name: &'a str,
    /// The ops, rules and builtins. The default is the built-in table.
    pub table: &'a Table,
    /// A target triple to use instead of the module's own.
    pub triple: Option<&'a str>,
    /// The form of the output.
    pub emit: Emit,
    /// The validator that DXIL output is for, instead of the one in the module's `!dx.valver`.
    pub validator_version: Option<Version>,
    /// For `amdgcn`: the OpenCL functions to replace by their `native_` forms, or `"all"`. As
    /// in LLVM, one empty name means all too.
    pub use_native: &'a [&'a str],
    /// For `amdgcn`: the library is not linked yet, so a `native_` form may be declared.
    pub prelink: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            file_name: "<input>",
            table: &crate::TABLE,
            triple: None,
            emit: Emit::default(),
            validator_version: None,
            use_native: &[],
            prelink: false,
        }
    }
}

/// A lowered module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lowered {
    /// The module in the form that [`Options::emit`] asked for.
    pub output: Vec<u8>,
    /// What deserves attention, in the order of the input.
    pub warnings: Vec<Diagnostic>,
}

impl Lowered {
    /// The output as text; `None` for a container.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.output).ok().filter(|_| !self.output.starts_with(b"DXBC"))
    }
}

/// Why there is no lowered module.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input was refused. These are its errors and warnings, in the order of the input.
    Refused(Vec<Diagnostic>),
    /// The output could not be written. Only [`lower_to`] gives this.
    Io(io::Error),
}

impl Error {
    /// The errors and warnings about the input.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Refused(diagnostics) => diagnostics,
            Self::Io(_) => &[],
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(diagnostics) => {
                let texts: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
                f.write_str(&texts.join("\n"))
            }
            Self::Io(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

impl std::error::Error for Error {}

/// Lowers a module of LLVM text, in UTF-8 or UTF-16, so that it has only `dx.op` calls and
/// code that DXIL allows.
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
    super::with_parsed(source.as_ref(), options, |module| {
        super::lower_module(module, options, &mut output)
    })
}

/// Parses, verifies and prints a module without lowering it, to test those three.
#[doc(hidden)]
pub fn reprint(source: impl AsRef<[u8]>, options: &Options<'_>) -> Result<Lowered, Error> {
    super::with_parsed(source.as_ref(), options, |module| {
        super::verify(&module, options)?;
        let mut output = Vec::new();
        crate::ir::print(&module, &mut output).map_err(Error::Io)?;
        Ok(Lowered { output, warnings: Vec::new() })
    })
}

//! `dxtab compile`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use dxtab_runtime::lower::{self, Emit, Options};
use dxtab_table::{Diagnostic, Stage, Target, Version};

use crate::compile::{self, Clang, Invocation, Orientation};
use crate::depfile::Depfile;
use crate::files::{self, Batch};
use crate::io::{check_not_inputs, is_standard_stream, print};
use crate::messages::{Failure, Outcome, Reporter};
use crate::tables::TableArgs;

#[derive(Debug, clap::Args)]
#[command(
    args_override_self = true,
    after_help = "\
DXC's flags may be written as there, with one dash or a slash: -Fo, -Zpr, /T.

Examples:
  dxtab compile shader.hlsl -T ps_6_6 -E main -Fo shader.dxil
  dxtab compile shader.hlsl -T cs_6_2 -enable-16bit-types -D TILE=8 -Fo shader.dxil -MF shader.d"
)]
pub struct Compile {
    /// The HLSL source
    #[arg(value_name = "IN")]
    source: PathBuf,

    /// The stage and the shader model: cs_6_6, vs_6_0, ps_6_2 or the like
    #[arg(short = 'T', value_name = "PROFILE", value_parser = profile)]
    target: Target,

    /// The entry point
    #[arg(short = 'E', value_name = "NAME", default_value = "main", value_parser = identifier)]
    entry: String,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=TEXT]", value_parser = definition)]
    defines: Vec<(String, String)>,

    /// Look for included files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,

    /// Write the container to this file
    #[arg(long = "Fo", short = 'o', value_name = "FILE")]
    container: Option<PathBuf>,

    /// Write the DXIL as text to this file [default without -Fo: standard output]
    #[arg(long = "Fc", value_name = "FILE")]
    listing: Option<PathBuf>,

    /// How much clang optimizes; `d` is 0
    #[arg(short = 'O', value_name = "LEVEL", default_value = "3")]
    #[arg(value_parser = ["d", "0", "1", "2", "3"])]
    optimization: String,

    /// The value of __HLSL_VERSION. The language is always clang's
    #[arg(long = "HV", value_name = "YEAR", default_value = "2021")]
    #[arg(value_parser = ["2016", "2017", "2018", "2021", "202x"])]
    language: String,

    /// Make `half` 16 bits wide, and allow int16_t and the like (from model 6.2)
    #[arg(long = "enable-16bit-types")]
    native_16_bit: bool,

    /// Store matrices by rows
    #[arg(long = "Zpr", conflicts_with = "column_major")]
    row_major: bool,

    /// Store matrices by columns, as is the default
    #[arg(long = "Zpc")]
    column_major: bool,

    /// Do float arithmetic exactly as it is written
    #[arg(long = "Gis")]
    strict_floats: bool,

    /// Treat warnings as errors
    #[arg(long = "WX")]
    warnings_are_errors: bool,

    /// Print no warnings
    #[arg(long, conflicts_with = "warnings_are_errors")]
    no_warnings: bool,

    /// Accepted for DXC's sake. They ask for what dxtab does anyway
    #[arg(long = "nologo", aliases = ["MD", "Qstrip_debug"], hide = true)]
    _without_effect: bool,

    /// The validator that the output is for, such as 1.8
    #[arg(long, value_name = "V", value_parser = super::lower::validator_version)]
    validator_version: Option<Version>,

    /// Write the IR that clang made to this file, and do not lower it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["container", "listing"])]
    emit_llvm: Option<PathBuf>,

    /// The clang to run [default: $DXTAB_CLANG, or else clang-23 or clang, on the PATH]
    #[arg(long, value_name = "FILE")]
    clang: Option<PathBuf>,

    #[command(flatten)]
    depfile: Depfile,

    #[command(flatten)]
    tables: TableArgs,
}

/// Gives DXC's flags the spellings that clap reads: `-Fo` and `/Fo` become `--Fo`.
pub fn respell(arguments: &mut [OsString]) {
    const WITH_SLASH: [&str; 16] = [
        "T", "E", "D", "I", "Fo", "Fc", "HV", "Od", "O0", "O1", "O2", "O3", "Zpr", "Zpc", "Gis",
        "WX",
    ];
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        let Some(text) = argument.to_str().filter(|text| !text.starts_with("--")) else { continue };
        // Anything else that starts with a slash is a path.
        let after_slash = text.strip_prefix('/').filter(|flag| WITH_SLASH.contains(flag));
        let Some(flag) = text.strip_prefix('-').or(after_slash) else { continue };
        *argument = match (flag, flag.split_at_checked(2)) {
            ("MF", _) => "--depfile".into(),
            (_, Some((name @ ("Fo" | "Fc" | "HV"), value))) if !value.is_empty() => {
                format!("--{name}={}", value.strip_prefix('=').unwrap_or(value))
            }
            _ if flag.len() <= 1 || flag.starts_with(['T', 'E', 'D', 'I', 'O']) => {
                format!("-{flag}")
            }
            _ => format!("--{flag}"),
        }
        .into();
    }
}

fn profile(text: &str) -> Result<Target, String> {
    const MALFORMED: &str = "a profile is a stage and a shader model, such as cs_6_6";
    let (stage, model) = text.split_once('_').ok_or(MALFORMED)?;
    let stage = match stage {
        "cs" => Stage::Compute,
        "vs" => Stage::Vertex,
        "ps" => Stage::Pixel,
        "gs" => Stage::Geometry,
        "hs" => Stage::Hull,
        "ds" => Stage::Domain,
        "ms" => Stage::Mesh,
        "as" => Stage::Amplification,
        "lib" => Stage::Library,
        _ => return Err(MALFORMED.into()),
    };
    let newest = Version::NEWEST_RELEASED;
    let version = Version::from_shader_model(&model.replace('_', ".")).filter(|&it| it <= newest);
    let range = || format!("the shader models are 6.0 to {}", newest.shader_model());
    Ok(Target::new(version.ok_or_else(range)?, stage))
}

fn identifier(text: &str) -> Result<String, &'static str> {
    let is_name = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|it| it.is_alphanumeric() || it == '_');
    if is_name { Ok(text.into()) } else { Err("this is not a name") }
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    identifier(name.split('(').next().unwrap_or(name))?;
    if text.contains(['\n', '\r']) || text.ends_with('\\') {
        return Err("a macro is one line");
    }
    Ok((name.into(), value.into()))
}

impl Compile {
    pub fn run(self, reporter: Reporter) -> Outcome {
        self.check_usage()?;
        // Clang's own message about a missing file would name a file of ours.
        files::read_bytes(&self.source, files::LARGEST_MODULE)?;
        let variable = std::env::var_os("DXTAB_CLANG").filter(|name| !name.is_empty());
        let clang = Clang::find(self.clang.as_deref().or(variable.as_deref().map(Path::new)))?;
        let (table, library) = self.tables.resolved_with_library()?;

        let year = if self.language == "202x" { "2029" } else { &self.language };
        let mut defines = vec![("__HLSL_VERSION", year)];
        defines.extend(self.defines.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let invocation = Invocation {
            source: &self.source,
            target: self.target,
            entry: &self.entry,
            defines,
            include_folders: &self.include_folders,
            optimization: self.optimization.parse().unwrap_or(0),
            native_16_bit: self.native_16_bit,
            strict_floats: self.strict_floats,
            orientation: if self.row_major {
                Orientation::RowMajor
            } else {
                Orientation::ColumnMajor
            },
            table: &table,
            library: &library,
        };
        let compiled = compile::compile(&clang, &invocation)?;
        let inputs = compiled.inputs.iter().map(PathBuf::as_path).chain(self.tables.paths());
        check_not_inputs(self.outputs(), inputs.clone())?;

        let mut options = Options::default();
        options.table = &table;
        options.file_name = "clang's IR";
        options.validator_version = self.validator_version;
        options.require_dxc_layout = true;
        let mut messages = compiled.warnings.clone();
        let outputs = self.make_outputs(&compiled.ir, options, &mut messages);
        self.report(messages, reporter)?;

        let mut batch = Batch::default();
        self.depfile.stage(&mut batch, &self.outputs().collect::<Vec<_>>(), inputs)?;
        for (path, bytes) in outputs {
            match path {
                Some(path) => batch.add(path, bytes)?,
                None => print(bytes)?,
            }
        }
        batch.commit()?;
        Ok(())
    }

    fn outputs(&self) -> impl Iterator<Item = &Path> {
        [&self.container, &self.listing, &self.emit_llvm].into_iter().filter_map(Option::as_deref)
    }

    fn check_usage(&self) -> Outcome {
        let usage = |message: &str| Err(Failure::Usage(Diagnostic::error(message)));
        if self.outputs().chain([&*self.source]).any(is_standard_stream) {
            return usage("`compile` reads and writes files, so `-` is not allowed");
        }
        if self.container.is_some() && self.container == self.listing {
            return usage("`-Fo` and `-Fc` name the same file");
        }
        if self.depfile.is_wanted() && self.outputs().next().is_none() {
            return usage("a dependency file needs an output file to name");
        }
        if self.native_16_bit && self.target.version < Version::NATIVE_16_BIT {
            return usage("`-enable-16bit-types` needs shader model 6.2");
        }
        if !matches!(self.target.stage, Stage::Compute | Stage::Vertex | Stage::Pixel) {
            let stage = self.target.stage.name();
            let error = Diagnostic::error(format!("cannot compile HLSL for the {stage} stage"))
                .note("clang 23 lacks the types and attributes of all but three stages")
                .help("the profiles that work are `cs`, `vs` and `ps`");
            return Err(error.into());
        }
        Ok(())
    }

    /// Each output, with its file or `None` for standard output. Errors are added to `messages`.
    fn make_outputs(
        &self,
        ir: &str,
        mut options: Options<'_>,
        messages: &mut Vec<Diagnostic>,
    ) -> Vec<(Option<&Path>, Vec<u8>)> {
        if let Some(path) = &self.emit_llvm {
            return vec![(Some(path), ir.into())];
        }
        let mut forms = Vec::new();
        if self.container.is_some() {
            forms.push((self.container.as_deref(), Emit::Dxil));
        }
        if self.listing.is_some() || self.container.is_none() {
            forms.push((self.listing.as_deref(), Emit::DxilText));
        }
        let mut outputs = Vec::new();
        for (path, emit) in forms {
            options.emit = emit;
            let mut bytes = Vec::new();
            let found = match lower::lower_to(ir.as_bytes(), &options, &mut bytes) {
                Ok(warnings) => warnings,
                Err(error) => error.diagnostics().to_vec(),
            };
            for message in found.into_iter().map(compile::messages::from_lowering) {
                if !messages.contains(&message) {
                    messages.push(message);
                }
            }
            outputs.push((path, bytes));
        }
        outputs
    }

    /// Prints the warnings, or fails with all messages.
    fn report(&self, mut messages: Vec<Diagnostic>, reporter: Reporter) -> Outcome {
        if self.no_warnings {
            messages.retain(Diagnostic::is_error);
        }
        if self.warnings_are_errors {
            for message in &mut messages {
                message.severity = dxtab_table::Severity::Error;
            }
        }
        if messages.iter().any(Diagnostic::is_error) {
            return Err(messages.into());
        }
        reporter.report(&messages);
        Ok(())
    }
}

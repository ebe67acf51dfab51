//! `dxtab lower`

mod batch;

use std::io;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use dxtab_runtime::lower::{self, Emit, Exports, Inlining, Options};
use dxtab_table::{Diagnostic, Version};

use crate::files::LARGEST_MODULE;
use crate::io::{Destination, check_not_inputs, check_stdin_once, read_bytes};
use crate::messages::{Failure, Outcome, Reporter};
use crate::tables::{TableArgs, parse_triple};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab lower shader.ll -o lowered.ll
  dxtab lower shader.ll --emit dxil -o shader.dxil
  dxtab lower shaders/*.ll --out-dir lowered
  dxtab lower shader.ll --stop-after inline
  dxtab lower kernel.ll --use-native sin,cos --prelink")]
pub struct Lower {
    /// LLVM IR as text, DXIL as a container or as text, or `-` for standard input
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    destination: Destination,

    /// Lower each input to a file of its name in this folder, in parallel
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,

    /// How many inputs to lower at once [default: one per core]
    #[arg(short, long, value_name = "N", requires = "out_dir", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,

    /// The target, instead of the module's own, such as dxil-pc-shadermodel6.6-compute
    #[arg(long, value_name = "T")]
    triple: Option<String>,

    /// The form of the output
    #[arg(long, value_name = "FORM", default_value = "llvm")]
    emit: Form,

    /// The validator that DXIL output is for, such as 1.8
    #[arg(long, value_name = "V", value_parser = validator_version)]
    validator_version: Option<Version>,

    /// Leave the names of resources and the types of their data out of DXIL output
    #[arg(long)]
    strip_reflection: bool,

    /// Which calls to inline
    #[arg(long, value_name = "WHICH", default_value = "auto")]
    inline: InliningArg,

    /// What to do with exported functions that no entry point calls
    #[arg(long, value_name = "WHAT", default_value = "auto")]
    exports: ExportsArg,

    /// Print the module to standard error after these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', conflicts_with = "out_dir")]
    #[arg(value_parser = PossibleValuesParser::new(lower::pass_names().chain(["all"])))]
    print_after: Vec<String>,

    /// Stop after this pass, and write the module as it is then
    #[arg(long, value_name = "PASS", hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(lower::pass_names()))]
    stop_after: Option<String>,

    /// For amdgcn: replace these OpenCL functions by their native_ forms
    #[arg(long, value_name = "all|NAMES", value_delimiter = ',')]
    use_native: Vec<String>,

    /// For amdgcn: the library is not linked yet, so declare the native_ forms as needed
    #[arg(long, requires = "use_native")]
    prelink: bool,

    #[command(flatten)]
    tables: TableArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Form {
    /// The text that today's LLVM reads
    Llvm,
    /// A DXIL module as text, in the dialect of LLVM 3.7
    DxilText,
    /// A DXIL container, ready for Direct3D
    Dxil,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum InliningArg {
    /// All in a shader that has an entry point, and elsewhere only those needed
    Auto,
    /// Every call of a function that the module defines
    All,
    /// Only the calls that a handle or a pointer goes through
    Needed,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum ExportsArg {
    /// Drop them where the output has no place for them, and keep them elsewhere
    Auto,
    /// Lower them too
    Keep,
    /// Remove them first
    Drop,
}

impl From<Form> for Emit {
    fn from(argument: Form) -> Self {
        match argument {
            Form::Llvm => Self::Llvm,
            Form::DxilText => Self::DxilText,
            Form::Dxil => Self::Dxil,
        }
    }
}

impl From<InliningArg> for Inlining {
    fn from(argument: InliningArg) -> Self {
        match argument {
            InliningArg::Auto => Self::Auto,
            InliningArg::All => Self::All,
            InliningArg::Needed => Self::Needed,
        }
    }
}

impl From<ExportsArg> for Exports {
    fn from(argument: ExportsArg) -> Self {
        match argument {
            ExportsArg::Auto => Self::Auto,
            ExportsArg::Keep => Self::Keep,
            ExportsArg::Drop => Self::Drop,
        }
    }
}

pub(super) fn validator_version(text: &str) -> Result<Version, String> {
    Version::from_dxil(text)
        .ok_or_else(|| format!("the versions are {} to {}", Version::FIRST, Version::NEWEST))
}

impl Lower {
    pub fn run(self, reporter: Reporter) -> Outcome {
        check_stdin_once(self.all_inputs())?;
        let use_native: Vec<_> = self.use_native.iter().map(|name| name.trim()).collect();
        let print_after: Vec<_> = self.print_after.iter().map(String::as_str).collect();
        let table = self.tables.resolved()?;
        if let Some(triple) = self.triple.as_deref().filter(|it| !it.starts_with("amdgcn")) {
            parse_triple(triple, &table)?;
        }
        let mut options = Options::default();
        options.table = &table;
        options.triple = self.triple.as_deref();
        options.emit = self.emit.into();
        options.validator_version = self.validator_version;
        options.inlining = self.inline.into();
        options.exports = self.exports.into();
        options.print_after = &print_after;
        options.stop_after = self.stop_after.as_deref();
        options.strip_reflection = self.strip_reflection;
        options.use_native = &use_native;
        options.prelink = self.prelink;

        match &self.out_dir {
            Some(folder) => self.lower_into_folder(folder, options, reporter),
            None => self.lower_one(options, reporter),
        }
    }

    fn all_inputs(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path).chain(self.tables.paths())
    }

    fn lower_into_folder(
        &self,
        folder: &Path,
        options: Options<'_>,
        reporter: Reporter,
    ) -> Outcome {
        let jobs = batch::plan(&self.inputs, folder, options.emit)?;
        check_not_inputs(jobs.iter().filter_map(|job| job.destination.file()), self.all_inputs())?;
        crate::files::create_folder(folder)?;
        batch::run(&jobs, options, self.jobs, reporter)
    }

    fn lower_one(&self, options: Options<'_>, reporter: Reporter) -> Outcome {
        let [input] = &self.inputs[..] else {
            let several = Diagnostic::error("several inputs need a folder for their outputs");
            return Err(Failure::Usage(several.help("name one with `--out-dir DIR`")));
        };
        check_not_inputs(self.destination.file(), self.all_inputs())?;
        if options.emit == Emit::Dxil {
            self.destination.check_takes_binary()?;
        }
        reporter.report(&lower_file(input, &self.destination, options)?);
        Ok(())
    }
}

/// Returns the warnings, or all messages if the input was refused.
fn lower_file(
    input: &Path,
    destination: &Destination,
    options: Options<'_>,
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let (name, bytes) = read_bytes(input, LARGEST_MODULE).map_err(|error| vec![error])?;
    let mut options = options;
    options.file_name = &name;
    let mut lowered = Ok(Vec::new());
    let written = destination.write_with(|out| match lower::lower_to(&bytes, &options, out) {
        Ok(warnings) => {
            lowered = Ok(warnings);
            Ok(())
        }
        Err(lower::Error::Io(error)) => Err(error),
        Err(refused) => {
            lowered = Err(refused.diagnostics().to_vec());
            // Any error makes the destination keep what it had.
            Err(io::ErrorKind::InvalidData.into())
        }
    });
    let warnings = lowered?;
    written.map_err(|error| vec![error])?;
    Ok(warnings)
}

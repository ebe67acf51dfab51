//! `dxtab tblgen`

use std::ffi::OsString;
use std::path::PathBuf;

use dxtab_codegen::{Output, Tables};
use dxtab_runtime::TABLE;
use dxtab_table::Diagnostic;

use crate::depfile::Depfile;
use crate::files;
use crate::io::{Destination, Input, check_not_inputs};
use crate::messages::{Failure, Outcome};
use crate::tables::{self, LlvmRelease, built_in, loader, read_all};

const GENERATORS: [(&str, Output); 5] = [
    ("dxil-operation", Output::LlvmOps),
    ("llvm-intrinsics", Output::LlvmIntrinsics),
    ("clang-builtins", Output::ClangBuiltins),
    ("hlsl-alias-intrinsics", Output::HlslAliasIntrinsics),
    ("hlsl-inline-intrinsics", Output::HlslInlineIntrinsics),
];
/// A response file may name others, and could name itself.
const MAX_RESPONSE_FILES: usize = 100;

#[derive(Debug, clap::Args)]
#[command(
    version,
    display_name = "dxtab",
    args_override_self = true,
    override_usage = "dxtab tblgen -gen-NAME [OPTIONS] [TABLE]...",
    after_help = "\
NAME is dxil-operation, llvm-intrinsics, clang-builtins, hlsl-alias-intrinsics or
hlsl-inline-intrinsics. Flags take one dash or two, and @FILE stands for the words in FILE. The flags
that LLVM's build passes and that mean nothing for a table are accepted and ignored: -I, -D,
--long-string-literals, --no-warn-on-unused-template-args and others.

Examples:
  dxtab tblgen -gen-dxil-operation DXIL.toml -o DXILOperation.inc -d DXILOperation.inc.d
  dxtab tblgen -gen-clang-builtins BuiltinsDirectX.toml --write-if-changed -o BuiltinsDirectX.inc"
)]
pub struct Tblgen {
    /// The table, which replaces the built-in ones; `-` is standard input
    #[arg(value_name = "TABLE", default_value = "-")]
    tables: Vec<PathBuf>,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    depfile: Depfile,

    #[command(flatten)]
    llvm: LlvmRelease,

    /// `-gen-NAME` arrives as `--gen=NAME`.
    #[arg(long = "gen", hide = true)]
    generators: Vec<String>,

    #[command(flatten)]
    _ignored: Ignored,
}

// A table includes nothing and has no macros, an unchanged file is never rewritten, and strings
// always suit MSVC. The rest steer generators that dxtab lacks.
#[derive(Debug, clap::Args)]
struct Ignored {
    #[arg(short = 'I', hide = true)]
    include_dirs: Vec<OsString>,
    #[arg(short = 'D', hide = true)]
    macros: Vec<OsString>,
    #[arg(long, hide = true)]
    gisel_coverage_file: Option<OsString>,
    #[arg(
        long = "write-if-changed",
        hide = true,
        num_args = 0..=1,
        require_equals = true,
        aliases = [
            "long-string-literals", "no-warn-on-unused-template-args", "time-phases", "color",
            "omit-comments", "instrument-coverage", "instrument-gisel-coverage",
        ]
    )]
    switch: Option<Option<String>>,
}

/// Gives LLVM's flags the spellings that clap reads: `-gen-NAME` becomes `--gen=NAME`, and a long
/// flag with one dash gets two.
pub fn respell(arguments: &mut [OsString]) {
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        let Some(flag) = argument.to_str().and_then(|text| text.strip_prefix('-')) else {
            continue;
        };
        let flag = flag.strip_prefix('-').unwrap_or(flag);
        let name = flag.split('=').next().unwrap_or(flag);
        let is_short = matches!(name, "" | "o" | "d" | "h") || name.starts_with(['I', 'D']);
        *argument = match flag.strip_prefix("gen-") {
            Some(generator) => format!("--gen={generator}"),
            None if is_short => format!("-{flag}"),
            None => format!("--{flag}"),
        }
        .into();
    }
}

/// As in LLVM, an `@FILE` that cannot be read stays, and is then reported as an input.
pub fn expand_response_files(arguments: &mut Vec<OsString>, start: usize) {
    let words_in = |argument: &OsString| {
        let path = argument.to_str()?.strip_prefix('@')?;
        shlex::split(&files::read(path.as_ref(), files::LARGEST_TABLE).ok()?)
    };
    let mut index = start;
    let mut expanded = 0;
    while index < arguments.len() && expanded < MAX_RESPONSE_FILES {
        if let Some(words) = words_in(&arguments[index]) {
            arguments.splice(index..=index, words.into_iter().map(OsString::from));
            expanded += 1;
        } else {
            index += 1;
        }
    }
}

impl Tblgen {
    pub fn run(self) -> Outcome {
        let output = self.output().map_err(Failure::Usage)?;
        let paths = || self.tables.iter().map(PathBuf::as_path);
        check_not_inputs(self.destination.file(), paths())?;
        let tables = load(&read_all(paths())?, output, &self.llvm)?;
        self.depfile.write_beside(&self.destination, &tables.emit(output)?, paths())
    }

    fn output(&self) -> Result<Output, Diagnostic> {
        let known = GENERATORS.map(|(name, _)| format!("`-gen-{name}`")).join(", ");
        let error = |message: String| Diagnostic::error(message).help(format!("dxtab has {known}"));
        let [name] = &self.generators[..] else {
            return Err(error("give exactly one `-gen-*` flag".into()));
        };
        match GENERATORS.iter().find(|(generator, _)| generator == name) {
            Some(&(_, output)) => Ok(output),
            None => Err(error(format!("there is no `-gen-{name}`"))),
        }
    }
}

/// A build names one input, so builtins that lower to ops of another file get the built-in ops.
fn load(inputs: &[Input], output: Output, llvm: &LlvmRelease) -> Result<Tables, Vec<Diagnostic>> {
    let load = |ops: Option<Input>| {
        tables::load(llvm.apply(loader(ops.iter().chain(inputs)).released(&TABLE)))
    };
    let is_for_clang = !matches!(output, Output::LlvmOps | Output::LlvmIntrinsics);
    match load(None) {
        Err(errors) if is_for_clang => {
            // If both fail, the attempt with fewer errors is more likely the one that was meant.
            let with_ops = load(built_in().next());
            with_ops.map_err(|other_errors| std::cmp::min_by_key(errors, other_errors, Vec::len))
        }
        loaded => loaded,
    }
}

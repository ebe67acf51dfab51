//! The commands. Each module has its arguments, its help and a `run`.

mod check;
mod compile;
mod completions;
mod diff;
mod emit;
mod eval;
mod explain;
mod generate;
mod import;
mod init;
mod inspect;
mod lower;
mod prove;
mod render;
mod sema;
mod tblgen;

use std::ffi::OsString;

use crate::messages::{Outcome, Reporter};

// With `defer`, clap builds only the chosen command's arguments. The structs must then have no doc
// comments, which would replace the descriptions here.
#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Compile HLSL to a DXIL container, with clang
    Compile(Box<compile::Compile>),
    /// Lower LLVM IR to DXIL ops
    Lower(lower::Lower),
    /// Show what a DXIL container holds, or disassemble it
    Inspect(inspect::Inspect),
    /// Print the result type of a call of a builtin, or why it is refused
    Sema(sema::Sema),
    /// Show an op, intrinsic or builtin, the path between them, and a lowered example
    Explain(explain::Explain),
    /// Write the built-in tables and their schema into a folder, to edit
    Init(init::Init),
    /// Report every error in the tables
    Check(check::Check),
    /// Prove that rules compute what their intrinsics mean, with an SMT solver
    Prove(prove::Prove),
    /// Print the value of a formula, by what its ops mean
    Eval(eval::Eval),
    /// Render the Rust, C, HLSL, JSON and HTML outputs into a folder
    Gen(generate::Generate),
    /// Render one output from the tables
    Emit(emit::Emit),
    /// Render a template of your own from the tables
    Render(render::Render),
    /// Say how two tables differ, and fail if a difference breaks users
    Diff(diff::Diff),
    /// Turn TableGen's records of DXIL ops or of a target's builtins into a table
    Import(import::Import),
    /// Stand in for llvm-tblgen or clang-tblgen, with a table as the input file
    Tblgen(tblgen::Tblgen),
    /// Print a script that completes dxtab's arguments in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, reporter: Reporter) -> Outcome {
        match self {
            Self::Compile(command) => command.run(reporter),
            Self::Lower(command) => command.run(reporter),
            Self::Inspect(command) => command.run(),
            Self::Sema(command) => command.run(reporter),
            Self::Explain(command) => command.run(),
            Self::Init(command) => command.run(reporter),
            Self::Check(command) => command.run(reporter),
            Self::Prove(command) => command.run(reporter),
            Self::Eval(command) => command.run(),
            Self::Gen(command) => command.run(reporter),
            Self::Emit(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Diff(command) => command.run(reporter),
            Self::Import(command) => command.run(reporter),
            Self::Tblgen(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

/// Two commands take another tool's flags, which clap can read only in a spelling of its own.
pub fn respell(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.into_iter().collect();
    // Only the global flag, with its value, can come before the command.
    let is_global = |word: &OsString| {
        word == "human"
            || word == "json"
            || word.as_encoded_bytes().starts_with(b"--message-format")
    };
    let Some(command) = (1..arguments.len()).find(|&index| !is_global(&arguments[index])) else {
        return arguments;
    };
    match arguments[command].to_str() {
        Some("tblgen") => {
            tblgen::expand_response_files(&mut arguments, command);
            tblgen::respell(&mut arguments[command..]);
        }
        Some("compile") => compile::respell(&mut arguments[command..]),
        _ => {}
    }
    arguments
}

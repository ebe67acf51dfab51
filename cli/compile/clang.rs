//! Finding clang, and running it.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};

use dxtab_table::Diagnostic;

use super::messages;

const OLDEST: u32 = 23;
const HELP: &str = "install clang 23, as conda-forge's package `clang` does, and put it on the PATH \
                    or name it with `--clang FILE` or the variable DXTAB_CLANG";

pub struct Clang {
    program: PathBuf,
}

pub struct Output {
    pub text: String,
    pub warnings: Vec<Diagnostic>,
}

impl Clang {
    /// The program that the user named, or else the first on the PATH that is new enough.
    pub fn find(named: Option<&Path>) -> Result<Self, Diagnostic> {
        if let Some(program) = named {
            return Self::check(program);
        }
        let mut last_error = None;
        for program in ["clang-23", "clang"].into_iter().filter_map(|it| which::which(it).ok()) {
            match Self::check(&program) {
                Ok(clang) => return Ok(clang),
                Err(error) => last_error = Some(error),
            }
        }
        Err(last_error
            .unwrap_or_else(|| Diagnostic::error("there is no clang on the PATH").help(HELP)))
    }

    fn check(program: &Path) -> Result<Self, Diagnostic> {
        let clang = Self { program: program.into() };
        let output = Command::new(program).arg("-dumpversion").stdin(Stdio::null()).output();
        let output = output.map_err(|error| clang.cannot_run(&error))?;
        let version = String::from_utf8_lossy(&output.stdout);
        let name = program.display();
        let message = match version.trim().split('.').next().map(str::parse::<u32>) {
            Some(Ok(OLDEST..)) => return Ok(clang),
            Some(Ok(major)) => {
                format!("`{name}` is release {major}, but HLSL needs clang {OLDEST}")
            }
            _ => format!("`{name}` is not clang"),
        };
        Err(Diagnostic::error(message).help(HELP))
    }

    fn cannot_run(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::error(format!("cannot run `{}`: {error}", self.program.display())).help(HELP)
    }

    /// Runs the compiler proper on `input`, and returns what it prints.
    pub fn run(&self, arguments: Vec<OsString>, input: &str) -> super::Result<Output> {
        let mut command = Command::new(&self.program);
        // LLVM's verifier refuses some of what clang makes of valid HLSL. dxtab has its own.
        command.args(["-cc1", "-disable-llvm-verifier", "-fno-caret-diagnostics"]);
        command.args(["-ferror-limit", "20"]).args(arguments).args(["-o", "-", "-"]);
        let output =
            run_with_input(command, input).map_err(|error| vec![self.cannot_run(&error)])?;
        let log = String::from_utf8_lossy(&output.stderr);
        let mut diagnostics = messages::from_clang(&log);
        if output.status.success() {
            let text = String::from_utf8_lossy(&output.stdout).into_owned();
            return Ok(Output { text, warnings: diagnostics });
        }
        // For an error in the source, clang prints it and exits with 1. Anything else is a crash.
        if output.status.code() != Some(1) || !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.push(messages::crash(&self.program, output.status, &log));
        }
        Err(diagnostics)
    }
}

/// Runs a command on `input`. A thread writes it, so that a full pipe cannot block either side.
fn run_with_input(mut command: Command, input: &str) -> io::Result<process::Output> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let mut stdin = child.stdin.take().expect("it is piped");
    std::thread::scope(|scope| {
        // If clang stops reading, its exit status says why.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output()
    })
}

//! Runs z3 or cvc5 as a process, one for each query.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use dxtab_table::Diagnostic;

const HOW_TO_GET: &str = "install z3 or cvc5, or name the program with `--solver`";

#[derive(Clone, Debug)]
pub struct Solver {
    program: PathBuf,
    timeout: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Unsatisfiable,
    /// With the values that the script asked for, in order.
    Satisfiable(Vec<u64>),
    /// The solver gave up, or ran out of time.
    Unknown,
}

impl Solver {
    /// The named program, or else z3 or cvc5 from the PATH. It must answer a first query.
    pub fn find(named: Option<&Path>, timeout: Duration) -> Result<Self, Diagnostic> {
        let program = match named {
            Some(name) => which::which(name).map_err(|error| {
                Diagnostic::error(format!("cannot run `{}`: {error}", name.display()))
            }),
            None => which::which("z3")
                .or_else(|_| which::which("cvc5"))
                .map_err(|_| Diagnostic::error("neither `z3` nor `cvc5` is on the PATH")),
        };
        let program = program.map_err(|error| error.help(HOW_TO_GET))?;
        let patient = Self { program, timeout: timeout.max(Duration::from_secs(10)) };
        let probe = "(set-logic ALL)\n(assert (fp.isNaN (_ +zero 5 11)))\n(check-sat)\n";
        if patient.ask(probe)? != Answer::Unsatisfiable {
            return Err(patient.failure("it gets a simple question on floats wrong"));
        }
        Ok(Self { timeout, ..patient })
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Runs a script that has one `check-sat`.
    pub fn ask(&self, script: &str) -> Result<Answer, Diagnostic> {
        let output = self.run(script).map_err(|error| self.failure(&error.to_string()))?;
        let Some(output) = output else { return Ok(Answer::Unknown) };
        // An answer counts only if no error came before it, since a solver skips a bad command.
        let (first, rest) = output.split_once('\n').unwrap_or((&output, ""));
        match first.trim() {
            "unsat" => Ok(Answer::Unsatisfiable),
            "sat" => Ok(Answer::Satisfiable(bit_vectors(rest))),
            "unknown" | "timeout" => Ok(Answer::Unknown),
            "" => Err(self.failure("it ended without an answer")),
            other => Err(self.failure(&format!("it says: {other}"))),
        }
    }

    fn failure(&self, reason: &str) -> Diagnostic {
        let program = self.program.display();
        Diagnostic::error(format!("`{program}` does not work as a solver: {reason}"))
            .help(HOW_TO_GET)
    }

    /// The solver ends itself a little after the time-out, in case this process is gone by then.
    fn arguments(&self) -> Vec<String> {
        let seconds = self.timeout.as_secs().saturating_add(2).min(1_000_000);
        let name = self.program.file_name().and_then(OsStr::to_str).unwrap_or_default();
        if name.contains("cvc5") {
            vec!["--lang=smt2".into(), "--fp-exp".into(), format!("--tlimit={}", seconds * 1000)]
        } else {
            vec!["-in".into(), format!("-T:{seconds}")]
        }
    }

    /// What the solver prints. `None` if it runs out of time.
    fn run(&self, script: &str) -> io::Result<Option<String>> {
        let mut child = Command::new(&self.program)
            .args(self.arguments())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (Some(mut stdin), Some(mut stdout)) = (child.stdin.take(), child.stdout.take()) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let script = script.to_owned();
        // A solver that stops reading has failed, and its output tells how.
        thread::spawn(move || stdin.write_all(script.as_bytes()).ok());
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut output = String::new();
            sender.send(stdout.read_to_string(&mut output).map(|_| output)).ok();
        });
        let output = receiver.recv_timeout(self.timeout).ok();
        child.kill()?;
        child.wait()?;
        output.transpose()
    }
}

/// The literals like `#x1f` and `#b101` in a solver's answer.
fn bit_vectors(text: &str) -> Vec<u64> {
    let words = text.split(|next: char| next.is_whitespace() || next == '(' || next == ')');
    let values = words.filter_map(|word| match word.split_at_checked(2)? {
        ("#x", digits) => u64::from_str_radix(digits, 16).ok(),
        ("#b", digits) => u64::from_str_radix(digits, 2).ok(),
        _ => None,
    });
    values.collect()
}

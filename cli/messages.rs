//! What goes to standard error, and the exit status that goes with it.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use dxtab_codegen::report;
use dxtab_table::Diagnostic;
use indicatif::{ProgressBar, ProgressStyle};

const REFUSED: u8 = 1;
const BAD_USAGE: u8 = 2;

/// Why a command did not do its work.
#[derive(Debug)]
pub enum Failure {
    /// The input was refused. Empty if the reasons have been printed already.
    Refused(Vec<Diagnostic>),
    /// The arguments make no sense together.
    Usage(Diagnostic),
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Refused(diagnostics)
    }
}

impl From<dxtab_codegen::Error> for Failure {
    fn from(error: dxtab_codegen::Error) -> Self {
        Self::Refused(error.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
}

/// Prints messages. If standard error is closed they are lost, and the exit status still tells.
#[derive(Clone, Copy, Debug)]
pub struct Reporter {
    format: Format,
}

impl Reporter {
    pub fn new(format: Format) -> Self {
        Self { format }
    }

    pub fn is_json(self) -> bool {
        self.format == Format::Json
    }

    pub fn report(self, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let colour = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
        let mut stderr = anstream::stderr().lock();
        for diagnostic in diagnostics {
            let text = match self.format {
                Format::Human => report::render(diagnostic, colour) + "\n",
                Format::Json => report::json(diagnostic),
            };
            if stderr.write_all(text.as_bytes()).is_err() {
                return;
            }
        }
    }

    /// Tells a person what was done. JSON readers get diagnostics only.
    pub fn status(self, line: &str) {
        if !self.is_json() {
            writeln!(std::io::stderr(), "{}", report::printable(line)).ok();
        }
    }

    /// Prints a line for a person on standard output. JSON readers get diagnostics only.
    pub fn tell(self, line: &str) -> Outcome {
        if self.is_json() {
            return Ok(());
        }
        Ok(crate::io::print(format!("{}\n", report::printable(line)))?)
    }

    pub fn tell_written(self, paths: &[PathBuf]) -> Outcome {
        for path in paths {
            self.tell(&format!("wrote {}", path.display()))?;
        }
        Ok(())
    }

    /// A bar that draws only on a terminal. `template` is in indicatif's syntax.
    pub fn progress_bar(self, length: usize, template: &str) -> ProgressBar {
        if self.is_json() {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        ProgressBar::new(length as u64).with_style(style.progress_chars("=> "))
    }

    pub fn finish(self, outcome: Outcome) -> ExitCode {
        let (diagnostics, status) = match outcome {
            Ok(()) => return ExitCode::SUCCESS,
            Err(Failure::Refused(diagnostics)) => (diagnostics, REFUSED),
            Err(Failure::Usage(diagnostic)) => (vec![diagnostic], BAD_USAGE),
        };
        self.report(&diagnostics);
        status.into()
    }
}

/// Ends a run that clap stopped: with help or the version, or with an error in the arguments.
pub fn finish_parsing(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        let printed = crate::io::print_styled(&error.render().ansi().to_string());
        return Reporter::new(Format::Human).finish(printed.map_err(Failure::from));
    }
    if !asks_for_json() {
        error.print().ok();
        return BAD_USAGE.into();
    }
    Reporter::new(Format::Json).finish(Err(Failure::Usage(to_diagnostic(error))))
}

/// The first paragraph of clap's text becomes the message, and the others become notes.
fn to_diagnostic(error: &clap::Error) -> Diagnostic {
    let text = error.render().to_string();
    let mut paragraphs =
        text.split("\n\n").map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    let message = paragraphs.next().unwrap_or_default();
    let mut diagnostic = Diagnostic::error(message.trim_start_matches("error: "));
    for paragraph in paragraphs {
        diagnostic = diagnostic.note(paragraph);
    }
    diagnostic
}

/// Looks at the raw arguments, since parsing them failed.
fn asks_for_json() -> bool {
    let arguments: Vec<_> = std::env::args_os().collect();
    arguments.iter().any(|argument| argument == "--message-format=json")
        || arguments.windows(2).any(|pair| pair == ["--message-format", "json"])
}

//! Inputs and outputs as the command line names them: a path, or `-` for a standard stream.

use std::collections::HashMap;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use dxtab_table::Diagnostic;

use crate::files;
use crate::messages::{Failure, Outcome};

/// A decoded input, with the name that messages give it.
#[derive(Debug)]
pub struct Input {
    pub name: String,
    pub text: String,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a file or standard input, of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Input, Diagnostic> {
    if is_standard_stream(path) {
        let name = "<stdin>";
        let text = files::read_stream(name, io::stdin().lock(), limit)?;
        return Ok(Input { name: name.into(), text });
    }
    Ok(Input { name: path.to_string_lossy().into(), text: files::read(path, limit)? })
}

/// Like [`read`], but leaves a file undecoded: it may be a container.
pub fn read_bytes(path: &Path, limit: u64) -> Result<(String, Vec<u8>), Diagnostic> {
    if is_standard_stream(path) {
        let name = "<stdin>";
        return Ok((name.into(), files::read_stream_bytes(name, io::stdin().lock(), limit)?));
    }
    Ok((path.to_string_lossy().into(), files::read_bytes(path, limit)?))
}

/// Refuses arguments that name standard input more than once.
pub fn check_stdin_once<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Outcome {
    if inputs.into_iter().filter(|path| is_standard_stream(path)).count() < 2 {
        return Ok(());
    }
    let twice = Diagnostic::error("`-` is given twice, but standard input can be read only once");
    Err(Failure::Usage(twice.help("put one of the inputs in a file")))
}

/// Refuses outputs that would replace one of the inputs, under any spelling of its path.
pub fn check_not_inputs<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Outcome {
    let mut existing_outputs = HashMap::new();
    for output in outputs {
        if let Some(file) = canonical_file(output) {
            existing_outputs.insert(file, output);
        }
    }
    if existing_outputs.is_empty() {
        return Ok(());
    }
    for input in inputs {
        if let Some(file) = canonical_file(input)
            && let Some(output) = existing_outputs.get(&file)
        {
            let message = format!(
                "writing `{}` would overwrite the input `{}`",
                output.display(),
                input.display()
            );
            let error = Diagnostic::error(message).help("write the output somewhere else");
            return Err(Failure::Usage(error));
        }
    }
    Ok(())
}

/// `None` unless `path` names a regular file.
fn canonical_file(path: &Path) -> Option<PathBuf> {
    if is_standard_stream(path) || !path.is_file() {
        return None;
    }
    path.canonicalize().ok()
}

// The `-o` flag.
#[derive(Debug, clap::Args)]
pub struct Destination {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl From<PathBuf> for Destination {
    fn from(file: PathBuf) -> Self {
        Self { output: Some(file) }
    }
}

impl Destination {
    /// `None` for standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_standard_stream(path))
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        match self.file() {
            Some(path) => files::write(path, bytes).map(drop),
            None => print(bytes),
        }
    }

    pub fn write_with(
        &self,
        produce: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        match self.file() {
            Some(path) => files::write_with(path, produce).map(drop),
            None => {
                let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
                check_printed(produce(&mut out).and_then(|()| out.flush()))
            }
        }
    }

    pub fn check_takes_binary(&self) -> Outcome {
        if self.file().is_some() || !io::stdout().is_terminal() {
            return Ok(());
        }
        let error = Diagnostic::error("binary output cannot be written to a terminal");
        Err(Failure::Usage(error.help("name a file with `-o`, or redirect standard output")))
    }
}

/// Writes bytes to standard output as they are.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let mut out = io::stdout().lock();
    check_printed(out.write_all(bytes.as_ref()).and_then(|()| out.flush()))
}

/// Writes text to standard output, keeping its colours only for a terminal.
pub fn print_styled(text: &str) -> Result<(), Diagnostic> {
    let mut out = anstream::stdout().lock();
    check_printed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// It is no error if the reader closes the pipe early, as `head` does.
fn check_printed(result: io::Result<()>) -> Result<(), Diagnostic> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(files::write_error("<stdout>".as_ref(), &error))
        }
        _ => Ok(()),
    }
}

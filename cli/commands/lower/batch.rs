//! `dxtab lower --out-dir`: many inputs at once. Messages keep the order of the inputs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use dxtab_prover::parallel;
use dxtab_runtime::lower::{Emit, Options};
use dxtab_table::Diagnostic;

use crate::io::{Destination, is_standard_stream};
use crate::messages::{Failure, Outcome, Reporter};

/// An input, and where its output goes.
pub struct Job<'a> {
    pub input: &'a Path,
    pub destination: Destination,
}

/// Names each output after its input. No two may get the same name.
pub fn plan<'a>(inputs: &'a [PathBuf], folder: &Path, emit: Emit) -> Outcome<Vec<Job<'a>>> {
    let extension = if emit == Emit::Dxil { "dxil" } else { "ll" };
    let usage = |message: String, help| Failure::Usage(Diagnostic::error(message).help(help));
    let mut inputs_by_output = HashMap::new();
    let mut jobs = Vec::new();
    for input in inputs {
        let Some(name) = input.file_name().filter(|_| !is_standard_stream(input)) else {
            let message = format!("`{}` has no file name to give its output", input.display());
            return Err(usage(message, "with `--out-dir`, each input is a file"));
        };
        let output = folder.join(name).with_extension(extension);
        let mut key = output.clone().into_os_string();
        // On these systems, names that differ only in case are usually one file.
        if cfg!(any(windows, target_os = "macos")) {
            key.make_ascii_lowercase();
        }
        if let Some(other) = inputs_by_output.insert(key, input) {
            let message = format!(
                "`{}` and `{}` would both be lowered to `{}`",
                other.display(),
                input.display(),
                output.display()
            );
            return Err(usage(message, "rename one, or lower them into different folders"));
        }
        jobs.push(Job { input, destination: output.into() });
    }
    Ok(jobs)
}

pub fn run(
    jobs: &[Job<'_>],
    options: Options<'_>,
    threads: Option<u16>,
    reporter: Reporter,
) -> Outcome {
    let progress = reporter.progress_bar(jobs.len(), "Lowering [{bar:40}] {pos}/{len}");
    let lower = |job: &Job<'_>| {
        let result = super::lower_file(job.input, &job.destination, options);
        progress.inc(1);
        result
    };
    let mut lowered = 0;
    parallel::for_each(jobs, threads, lower, |result| {
        if result.is_ok() {
            lowered += 1;
        }
        let (Ok(diagnostics) | Err(diagnostics)) = result;
        if !diagnostics.is_empty() {
            progress.suspend(|| reporter.report(&diagnostics));
        }
    });
    progress.finish_and_clear();
    if lowered == jobs.len() {
        return Ok(());
    }
    reporter.status(&format!("lowered {lowered} of {} files", jobs.len()));
    Err(Failure::Refused(Vec::new()))
}

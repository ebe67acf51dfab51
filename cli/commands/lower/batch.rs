//! `dxtab lower --out-dir`: many inputs at once. Messages keep the order of the inputs.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use dxtab_runtime::lower::{Emit, Options};
use dxtab_table::Diagnostic;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::io::{Destination, is_standard_stream};
use crate::messages::{Failure, Outcome, Reporter};

/// As much as a main thread has on Linux, so an input fares the same alone and in a batch.
const STACK_BYTES: usize = 8 << 20;

/// An input, and where its output goes.
pub type Job<'a> = (&'a Path, Destination);

/// Names each output after its input. No two may get the same name.
pub fn plan<'a>(inputs: &'a [PathBuf], folder: &Path, emit: Emit) -> Outcome<Vec<Job<'a>>> {
    let extension = if emit == Emit::Dxil { "dxil" } else { "ll" };
    let usage = |message: String, help| Failure::Usage(Diagnostic::error(message).help(help));
    let mut taken = HashMap::new();
    let job = |input: &'a PathBuf| {
        let Some(name) = input.file_name().filter(|_| !is_standard_stream(input)) else {
            let message = format!("`{}` has no file name to give its output", input.display());
            return Err(usage(message, "with `--out-dir`, each input is a file"));
        };
        let output = folder.join(name).with_extension(extension);
        let mut key = output.clone().into_os_string();
        if cfg!(any(windows, target_os = "macos")) {
            key.make_ascii_lowercase();
        }
        if let Some(other) = taken.insert(key, input) {
            let [other, input, output] = [other, input, &output].map(|path| path.display());
            let message = format!("`{other}` and `{input}` would both be lowered to `{output}`");
            return Err(usage(message, "rename one, or lower them into different folders"));
        }
        Ok((input.as_path(), Destination::from(output)))
    };
    inputs.iter().map(job).collect()
}

pub fn run(
    jobs: &[Job<'_>],
    options: Options<'_>,
    threads: Option<u16>,
    reporter: Reporter,
) -> Outcome {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.map_or_else(cores, usize::from).min(jobs.len());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| {
        Diagnostic::error(format!("cannot start {threads} threads: {error}")).help("try `--jobs 1`")
    })?;
    let progress = progress_bar(jobs.len(), reporter);
    let (sender, results) = mpsc::channel();
    let mut refused = 0;
    pool.in_place_scope(|scope| {
        // The bridge hands jobs out in order, so few results wait for an earlier one.
        scope.spawn(move |_| {
            jobs.iter().enumerate().par_bridge().for_each(|(at, (input, destination))| {
                sender.send((at, super::lower_file(input, destination, options))).ok();
            });
        });
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        for (at, result) in results {
            progress.inc(1);
            refused += usize::from(result.is_err());
            waiting.insert(at, result);
            while let Some(Ok(messages) | Err(messages)) = waiting.remove(&next) {
                if !messages.is_empty() {
                    progress.suspend(|| reporter.report(&messages));
                }
                next += 1;
            }
        }
    });
    progress.finish_and_clear();
    if refused == 0 {
        return Ok(());
    }
    reporter.status(&format!("lowered {} of {} files", jobs.len() - refused, jobs.len()));
    Err(Failure::Refused(Vec::new()))
}

/// It draws only on a terminal.
fn progress_bar(length: usize, reporter: Reporter) -> ProgressBar {
    if reporter.is_json() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("Lowering [{bar:40}] {pos}/{len}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    ProgressBar::new(length as u64).with_style(style)
}

//! What a whole process costs, as the operating system accounts for it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fmt, fs, io};

use wait4::Wait4;

pub struct Job {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// The file or folder that it writes.
    pub output: PathBuf,
}

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time together.
    pub time: Duration,
    peak_bytes: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} ms, {} MiB", self.time.as_secs_f64() * 1e3, self.peak_bytes >> 20)
    }
}

pub struct Ratio {
    pub time: f64,
    pub memory: f64,
    pub sides: [Cost; 2],
}

/// The median cost of `job` over that of `baseline`.
pub fn compare(job: &Job, baseline: &Job, rounds: usize) -> io::Result<Ratio> {
    let mut our_costs = Vec::new();
    let mut their_costs = Vec::new();
    for _ in 0..rounds {
        our_costs.push(job.run()?);
        their_costs.push(baseline.run()?);
    }
    let ours = median(our_costs);
    let theirs = median(their_costs);
    let memory = ours.peak_bytes as f64 / theirs.peak_bytes as f64;
    Ok(Ratio { time: ours.time.div_duration_f64(theirs.time), memory, sides: [ours, theirs] })
}

pub fn median(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by_key(|cost| cost.time);
    costs[costs.len() / 2]
}

impl Job {
    pub fn run(&self) -> io::Result<Cost> {
        // dxtab would not write an output that is already there.
        match fs::metadata(&self.output) {
            Ok(found) if found.is_dir() => fs::remove_dir_all(&self.output)?,
            Ok(_) => fs::remove_file(&self.output)?,
            Err(_) => {}
        }
        let mut command = Command::new(&self.program);
        command.args(&self.args).stdout(Stdio::null()).stderr(Stdio::null());
        let finished = command.spawn()?.wait4()?;
        if !finished.status.success() {
            let said = command.stderr(Stdio::piped()).output()?.stderr;
            return Err(io::Error::other(format!(
                "{command:?} failed: {}",
                String::from_utf8_lossy(&said)
            )));
        }
        let usage = finished.rusage;
        Ok(Cost { time: usage.utime + usage.stime, peak_bytes: usage.maxrss })
    }
}

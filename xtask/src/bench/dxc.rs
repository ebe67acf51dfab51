//! `dxtab compile` beside DXC, on the shaders that `tests/hlsl/list.tsv` lists.
//!
//! DXC runs under Wine, whose start would swamp it. So its time is that of one call in a process
//! that is already running, while ours is that of the whole command, with clang's.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use super::measure::{Job, median};

pub fn compare(root: &Path, dxtab: &Path, rounds: usize) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let shaders = root.join("tests/hlsl");
    let list = fs::read_to_string(shaders.join("list.tsv"))?;
    let rows: Vec<&str> = list.lines().skip(1).collect();

    let mut ours = Duration::ZERO;
    for (number, row) in rows.iter().enumerate() {
        let [file, _, flags, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            return Err(io::Error::other(format!("the row `{row}` has too few columns")));
        };
        let source = scratch.path().join(format!("{number}.hlsl"));
        fs::copy(shaders.join(file), &source)?;
        fs::write(source.with_extension("flags"), flags)?;

        let output = scratch.path().join("output");
        let mut args: Vec<OsString> = vec!["compile".into(), source.into()];
        args.extend(flags.split(' ').map(OsString::from));
        args.extend(["-Fo".into(), output.clone().into()]);
        let job = Job { program: dxtab.into(), args, output };
        let costs = (0..rounds).map(|_| job.run()).collect::<io::Result<_>>()?;
        ours += median(costs).time;
    }

    let mut timer = Command::new("python3");
    timer.arg("-B").arg(root.join("tests/judges/time_dxc.py")).arg(scratch.path());
    if !timer.status()?.success() {
        return Err(io::Error::other("DXC did not run"));
    }
    let mut theirs = Duration::ZERO;
    for number in 0..rows.len() {
        let nanoseconds = fs::read_to_string(scratch.path().join(format!("{number}.time")))?;
        theirs += Duration::from_nanos(nanoseconds.parse().map_err(io::Error::other)?);
    }

    let ratio = ours.div_duration_f64(theirs);
    println!("\n| Shaders | CPU time | `dxtab compile` | DXC |");
    println!("|---|---|---|---|");
    println!("| {} | {ratio:.1} | {ours:.0?} | {theirs:.0?} |", rows.len());
    Ok(())
}

//! `cargo bench -p dxtab-naga`: from naga's IR to a container, beside naga's HLSL back end with
//! DXC.
//!
//! The inputs are the entry points in `../shared/wgsl` that both ways can compile. Each side's time
//! is CPU time inside one running process, so neither pays for starting.

#[path = "../tests/support/mod.rs"]
mod support;

use std::fs;
use std::process::Command;
use std::time::Duration;

use cpu_time::ProcessTime;
use dxtab_naga::Writer;
use dxtab_runtime::inspect::disassemble;
use dxtab_runtime::lower::Emit;

use support::{Hlsl, compile, judge, output_of, shared, wgsl_files};

const TIME_TARGET: f64 = 0.05;
const INSTRUCTIONS_TARGET: f64 = 1.25;

#[derive(Default)]
struct Cost {
    time: Duration,
    instructions: usize,
}

struct Case {
    name: String,
    ours: Cost,
    time_to_hlsl: Duration,
}

fn count_instructions(container: &[u8]) -> usize {
    let text = disassemble("container", container).unwrap();
    // The cases of a `switch` are indented further, and the bracket that ends them is not.
    let is_instruction =
        |line: &&str| line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with([' ', ']']));
    text.lines().filter(is_instruction).count()
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let mut cases = Vec::new();
    let mut entry_point_count = 0;
    for file in wgsl_files(&shared("wgsl")) {
        let file_name = file.file_stem().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&file).unwrap();
        for shader in compile::entry_points(file_name, &text).unwrap() {
            entry_point_count += 1;
            let (model, _) = shader.at_lowest_model(file_name, &text, Emit::Dxil).unwrap();
            let options = shader.options(model);

            let start = ProcessTime::now();
            let mut container = Vec::new();
            let mut writer = Writer::new(&mut container, &options, &shader.pipeline_options);
            writer.write(&shader.module, &shader.info, None).unwrap();
            let time = start.elapsed();

            // naga's HLSL back end panics on some of what it lacks.
            let start = ProcessTime::now();
            let Ok(Ok(hlsl)) = std::panic::catch_unwind(|| Hlsl::new(&shader, &options)) else {
                continue;
            };
            let time_to_hlsl = start.elapsed();

            let name = format!("{file_name}-{}", shader.name());
            fs::write(folder.path().join(format!("{name}.hlsl")), hlsl.text).unwrap();
            fs::write(folder.path().join(format!("{name}.flags")), hlsl.flags.join(" ")).unwrap();
            let ours = Cost { time, instructions: count_instructions(&container) };
            cases.push(Case { name, ours, time_to_hlsl });
        }
    }

    let mut python = Command::new("python3");
    python.arg(judge("time_dxc.py"));
    output_of(python.arg(folder.path()));

    let mut ours = Cost::default();
    let mut theirs = Cost::default();
    let mut compared = 0;
    for case in cases {
        let path = |suffix: &str| folder.path().join(format!("{}.{suffix}", case.name));
        let Ok(container) = fs::read(path("dxil")) else {
            continue;
        };
        let nanoseconds = fs::read_to_string(path("time")).unwrap().parse().unwrap();
        theirs.time += case.time_to_hlsl + Duration::from_nanos(nanoseconds);
        theirs.instructions += count_instructions(&container);
        ours.time += case.ours.time;
        ours.instructions += case.ours.instructions;
        compared += 1;
    }

    println!("{compared} of {entry_point_count} entry points compile both ways.\n");
    println!("| | dxtab-naga | HLSL and DXC | Ratio | Target |");
    println!("|---|---|---|---|---|");
    let ratio = ours.time.div_duration_f64(theirs.time);
    println!("| CPU time | {:.1?} | {:.1?} | {ratio:.3} | {TIME_TARGET} |", ours.time, theirs.time);
    let ratio = ours.instructions as f64 / theirs.instructions as f64;
    println!(
        "| Instructions | {} | {} | {ratio:.2} | {INSTRUCTIONS_TARGET} |",
        ours.instructions, theirs.instructions
    );
}

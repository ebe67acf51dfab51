//! Random HLSL goes through clang at `-O0` and `-O2`, dxtab, Microsoft's validator and a software
//! GPU. It must leave the buffers that an interpreter of the program works out.
//!
//! DXC's code for each program runs beside ours. If that fails in the same way, the cause may be
//! the GPU's or its translator's, so the run is counted as undecided. So is one that clang is known
//! to have spoiled.
//!
//! `DXTAB_HLSL_SEEDS=100..200` runs other programs, and `DXTAB_HLSL_KEEP=FOLDER` keeps the files of
//! those that fail.

mod generate;
mod interpret;
mod print;
mod syntax;
mod types;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use self::syntax::Program;
use crate::support::{Clang, Scratch, dxcheck, dxrun, root};

const SEEDS: Range<u64> = 0..6;
/// Wine takes seconds to start, so the validator is given this many programs at once.
const BATCH: usize = 20;
const LEVELS: [&str; 2] = ["-O0", "-O2"];

#[test]
#[ignore = "needs clang 23 and Wine"]
fn random_programs_compute_what_their_source_says() {
    let seeds: Vec<u64> = seeds().collect();
    let mut failed = Vec::new();
    let mut undecided = 0;
    for batch in seeds.chunks(BATCH) {
        let scratch = Scratch::new();
        let failures = run(&scratch, batch);
        for &seed in batch {
            let failure_of = |compiler: &str| failures.get(&format!("{seed}{compiler}.dxil"));
            for level in LEVELS {
                let Some(failure) = failure_of(level) else { continue };
                if is_not_ours(failure, failure_of("-dxc")) {
                    println!("undecided {seed}{level}");
                    undecided += 1;
                } else {
                    println!("failed {seed}{level} at {}: {:.600}", failure.step, failure.message);
                    failed.push(format!("{seed}{level}"));
                }
                keep(&scratch, seed);
            }
        }
        println!(
            "up to seed {}: {} failed, {undecided} undecided",
            batch[batch.len() - 1],
            failed.len()
        );
    }
    assert!(failed.is_empty(), "{failed:?}");
    assert!(undecided * 4 <= seeds.len() * LEVELS.len(), "too many runs are undecided");
}

fn is_not_ours(failure: &Failure, with_dxc: Option<&Failure>) -> bool {
    if failure.step == "lower" {
        let clangs_bugs = ["warning: fewer lanes may meet", "warning: more lanes may meet"];
        return clangs_bugs.iter().any(|warning| failure.message.starts_with(warning));
    }
    let is_translators =
        |failure: &Failure| failure.message.trim_start().starts_with("the translator");
    with_dxc.is_some_and(|theirs| {
        failure.step == "run"
            && (theirs.message == failure.message
                || is_translators(failure) && is_translators(theirs))
    })
}

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("DXTAB_HLSL_SEEDS") else { return SEEDS };
    let (start, end) = text.split_once("..").expect("DXTAB_HLSL_SEEDS is a range");
    start.parse().unwrap()..end.parse().unwrap()
}

fn keep(scratch: &Scratch, seed: u64) {
    let Some(folder) = env::var_os("DXTAB_HLSL_KEEP") else { return };
    fs::create_dir_all(&folder).unwrap();
    for name in scratch.list("") {
        if name.split(['.', '-']).next() == Some(&seed.to_string()) {
            fs::copy(scratch.path(&name), Path::new(&folder).join(name)).unwrap();
        }
    }
}

struct Failure {
    step: &'static str,
    message: String,
}

/// The first failure of each container, by its file name.
type Failures = BTreeMap<String, Failure>;

fn run(scratch: &Scratch, seeds: &[u64]) -> Failures {
    let mut failures = Failures::new();
    let mut ours = Vec::new();
    let mut runs = String::new();
    for &seed in seeds {
        let program = generate::program(seed);
        scratch.write(format!("{seed}.hlsl"), program.to_string());
        scratch.write(format!("{seed}.yaml"), pipeline(&program));
        for compiler in LEVELS.into_iter().chain(["-dxc"]) {
            let container = format!("{seed}{compiler}.dxil");
            if let Err(failure) = compile(scratch, seed, compiler, &container) {
                failures.insert(container, failure);
                continue;
            }
            writeln!(runs, "{seed}.yaml {container}").unwrap();
            if compiler != "-dxc" {
                ours.push(container);
            }
        }
    }
    let validator = dxcheck("validate").in_folder(scratch.path(""));
    note_verdicts(&mut failures, "validate", &validator.args(ours).run().stdout);
    scratch.write("runs", runs);
    let gpu = dxrun().in_folder(scratch.path("")).args(["--batch", "runs"]);
    note_verdicts(&mut failures, "run", &gpu.run().stdout);
    failures
}

fn compile(scratch: &Scratch, seed: u64, compiler: &str, container: &str) -> Result<(), Failure> {
    let source = format!("{seed}.hlsl");
    let ir = format!("{seed}{compiler}.ll");
    let steps = if compiler == "-dxc" {
        let dxc = dxcheck("compile").in_folder(scratch.path("")).arg(&source);
        let flags = ["-T", "cs_6_6", "-HV", "2021", "-enable-16bit-types", "-o", container];
        vec![("dxc", dxc.args(flags))]
    } else {
        let clang = Clang::V23.compute_shader(6).args(Clang::NATIVE_16_BIT);
        let clang = clang.arg("-include").arg(root().join("runtime/include/hlsl.h"));
        let clang = clang.in_folder(scratch.path("")).args([compiler, &source, "-o", &ir]);
        let lower = scratch.dxtab(["lower", &ir, "--emit", "dxil", "-o", container]);
        vec![("clang", clang), ("lower", lower)]
    };
    for (step, program) in steps {
        let finished = program.run();
        if finished.status != Some(0) || step == "lower" && !finished.stderr.is_empty() {
            return Err(Failure { step, message: finished.stderr });
        }
    }
    Ok(())
}

/// Reads a list of `PASS FILE` and `FAIL FILE`, each with indented lines of detail.
fn note_verdicts(failures: &mut Failures, step: &'static str, verdicts: &str) {
    assert!(verdicts.ends_with(" failed\n"), "the step `{step}` did not finish: {verdicts}");
    for verdict in format!("\n{verdicts}").split("\nFAIL ").skip(1) {
        let mut lines = verdict.lines();
        let container = lines.next().unwrap().to_owned();
        let message = lines.take_while(|line| line.starts_with(' ')).collect();
        failures.entry(container).or_insert(Failure { step, message });
    }
}

/// What `dxrun` is to bind, and to expect.
fn pipeline(program: &Program) -> String {
    let stride = program.ty.bits() / 8;
    let input = program.ty.encode(&program.input);
    let expected = interpret::run(program);
    let mut buffers =
        format!("  - {{Name: In, Format: UInt32, Stride: {stride}, Data: {input:?}}}\n");
    let mut results = String::new();
    let mut resources = resource("In", "StructuredBuffer", 0);
    let outputs = [
        ("Out", "RWStructuredBuffer", stride, expected.out),
        ("Last", "RWStructuredBuffer", stride, expected.last),
        ("Bytes", "RWByteAddressBuffer", 4, expected.bytes),
    ];
    for (register, (name, kind, stride, words)) in outputs.into_iter().enumerate() {
        let size = 4 * words.len();
        buffers += &format!(
            "  - {{Name: {name}, Format: UInt32, Stride: {stride}, FillSize: {size}}}\n  \
               - {{Name: Want{name}, Format: UInt32, Data: {words:?}}}\n"
        );
        results += &format!(
            "  - {{Result: {name}, Rule: BufferExact, Actual: {name}, Expected: Want{name}}}\n"
        );
        resources += &resource(name, kind, register);
    }
    format!(
        "Shaders: [{{Stage: Compute, Entry: main}}]\nBuffers:\n{buffers}Results:\n{results}\
         DescriptorSets:\n  - Resources:\n{resources}"
    )
}

fn resource(name: &str, kind: &str, register: usize) -> String {
    format!(
        "    - {{Name: {name}, Kind: {kind}, DirectXBinding: {{Register: {register}, Space: 0}}}}\n"
    )
}

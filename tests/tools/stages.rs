//! Containers of every stage, judged by Microsoft's current validator and reflection, and by
//! drawing with them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use dxtab_runtime::lower::{self, Emit, Options};

use crate::support::{Scratch, dxcheck, dxrun, dxtab, files_in, read, root};

fn lower(scratch: &Scratch, case: &str, format: &str) -> PathBuf {
    let lowered = dxtab(["lower", &format!("tests/stages/{case}.ll"), "--emit", format]).succeeds();
    scratch.write(format!("{case}.{format}"), lowered.bytes)
}

#[test]
#[ignore = "needs Wine"]
fn every_case_is_valid_in_both_formats() {
    let scratch = Scratch::new();
    let mut outputs = Vec::new();
    for input in files_in("tests/stages", "ll") {
        let case = input.file_stem().unwrap().to_str().unwrap();
        outputs.extend(["dxil", "dxil-text"].map(|format| lower(&scratch, case, format)));
    }
    dxcheck("validate").args(outputs).succeeds();
}

/// The text with each call dropped or repeated, and with each number changed in turn.
fn variants(text: &str) -> Vec<String> {
    let mut variants = Vec::new();
    for line in text.lines().filter(|line| line.starts_with("  call void")) {
        variants.push(text.replacen(line, "", 1));
        variants.push(text.replacen(line, &format!("{line}\n{line}"), 1));
    }
    for (at, ty) in text.match_indices("i32 ").chain(text.match_indices("i8 ")) {
        let (before, rest) = text.split_at(at + ty.len());
        let after = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        if after.len() < rest.len() {
            variants.extend([0, 1, 3, 5].map(|number| format!("{before}{number}{after}")));
        }
    }
    variants
}

#[test]
#[ignore = "needs Wine"]
fn every_changed_case_is_refused_or_valid() {
    let mut options = Options::default();
    options.emit = Emit::Dxil;
    let scratch = Scratch::new();
    let mut seen = BTreeSet::new();
    let mut accepted = Vec::new();
    for input in files_in("tests/stages", "ll") {
        let case = input.file_stem().unwrap().to_str().unwrap();
        for (number, text) in variants(&read(&input)).iter().enumerate() {
            if let Ok(lowered) = lower::lower(text, &options)
                && seen.insert(lowered.output.clone())
            {
                accepted.push(scratch.write(format!("{case}-{number}"), lowered.output));
            }
        }
    }
    assert!(accepted.len() > 300);
    dxcheck("validate").args(accepted).succeeds();
}

#[test]
#[ignore = "needs Wine"]
fn direct3d_reflects_the_variables_of_a_cbuffer() {
    let scratch = Scratch::new();
    dxcheck("reflect")
        .arg(lower(&scratch, "reflection", "dxil"))
        .succeeds()
        .prints("variable 'gain' offset=0 size=4 flags=2 type='float'")
        .prints("variable 'tint' offset=4 size=12 flags=0 type='float3'")
        .prints("variable 'steps' offset=16 size=20 flags=0 type='int'")
        .prints("variable '$Element' offset=0 size=4");
}

#[test]
#[ignore = "needs Wine"]
fn each_stage_of_a_pair_draws_with_ours_and_with_that_of_dxc() {
    let scratch = Scratch::new();
    let [vertex, pixel] = ["vertex", "pixel"].map(|case| lower(&scratch, case, "dxil"));
    let [their_vertex, their_pixel] =
        [["vertex", "vs_6_0"], ["pixel", "ps_6_0"]].map(|[entry, profile]| {
            let output = scratch.path(profile);
            let flags = ["tests/stages/pair.hlsl", "-T", profile, "-E", entry, "-o"];
            dxcheck("compile").args(flags).arg(&output).succeeds();
            output
        });
    for pair in [[&vertex, &pixel], [&vertex, &their_pixel], [&their_vertex, &pixel]] {
        let pipeline = root().join("tests/stages/pair.yaml");
        dxrun().arg(pipeline).args(pair).succeeds();
    }
}

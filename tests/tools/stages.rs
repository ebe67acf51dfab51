//! Containers of every stage, judged by Microsoft's current validator and reflection, and by
//! drawing with them.

use std::path::PathBuf;

use crate::support::{Program, Scratch, dxtab, files_in, program, root, shared};

fn dxcheck(command: &str) -> Program {
    program(shared("tools/dxcheck")).args(["--dxc", "1.9", command])
}

fn lower(scratch: &Scratch, case: &str, format: &str) -> PathBuf {
    let lowered = dxtab(["lower", &format!("tests/stages/{case}.ll"), "--emit", format]).succeeds();
    scratch.write(format!("{case}.{format}"), lowered.bytes)
}

#[test]
#[ignore = "needs Wine and ../shared"]
fn every_case_is_valid_in_both_formats() {
    let scratch = Scratch::new();
    let mut outputs = Vec::new();
    for input in files_in("tests/stages", "ll") {
        let case = input.file_stem().unwrap().to_str().unwrap();
        outputs.extend(["dxil", "dxil-text"].map(|format| lower(&scratch, case, format)));
    }
    dxcheck("validate").args(outputs).succeeds();
}

#[test]
#[ignore = "needs Wine and ../shared"]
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
#[ignore = "needs Wine and ../shared"]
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
        program(shared("tools/dxrun")).arg(pipeline).args(pair).succeeds();
    }
}

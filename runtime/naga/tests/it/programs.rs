//! The programs in `tests/programs` give the same results as naga's HLSL does through DXC.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use dxtab_runtime::lower::Emit;

use crate::support::{Hlsl, compile, crate_folder, judge, output_of, wgsl_files};

/// Two compilers may order a sum differently, or expand a function in different ways.
const FLOAT_TOLERANCE: f64 = 2e-4;
const SAMPLER_HEAP_SIZE: u32 = 2048;

struct Program {
    name: String,
    text: String,
}

fn programs_folder() -> PathBuf {
    crate_folder().join("tests/programs")
}

/// `kind` is `compute` or `draw`.
fn programs(kind: &str) -> Vec<Program> {
    let shared_part = fs::read_to_string(programs_folder().join(format!("{kind}.wgsl"))).unwrap();
    let read = |file: &PathBuf| Program {
        name: file.file_name().unwrap().to_str().unwrap().to_owned(),
        text: fs::read_to_string(file).unwrap() + &shared_part,
    };
    wgsl_files(&programs_folder().join(kind)).iter().map(read).collect()
}

fn dxcheck(command: &str) -> Command {
    let mut dxcheck = Command::new(judge("dxcheck"));
    dxcheck.arg(command);
    dxcheck
}

/// The containers of each entry point: ours, and DXC's.
fn compile_both_ways(program: &Program, folder: &Path) -> [Vec<PathBuf>; 2] {
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    for shader in compile::entry_points(&program.name, &program.text).unwrap() {
        let path =
            |suffix: &str| folder.join(format!("{}-{}.{suffix}", program.name, shader.name()));
        let compiled = shader.at_lowest_model(&program.name, &program.text, Emit::Dxil);
        let (model, container) = compiled.unwrap();
        fs::write(path("dxil"), container).unwrap();
        ours.push(path("dxil"));

        let hlsl = Hlsl::new(&shader, &shader.options(model)).unwrap();
        fs::write(path("hlsl"), hlsl.text).unwrap();
        output_of(dxcheck("compile").arg(path("hlsl")).args(hlsl.flags).arg("-o").arg(path("dxc")));
        theirs.push(path("dxc"));
    }
    [ours, theirs]
}

/// One number that a run left in a buffer whose name starts with `Out`.
struct Output {
    place: String,
    value: f64,
    is_float: bool,
}

impl Output {
    fn agrees_with(&self, expected: &Output) -> bool {
        let difference = (self.value - expected.value).abs();
        let is_close = difference <= FLOAT_TOLERANCE * expected.value.abs().max(1.0);
        self.value == expected.value || (self.is_float && is_close)
    }
}

/// Lines that fill the rest of the sampler heap. A shader that samples needs all of it bound.
fn spare_samplers() -> String {
    let mut lines = String::new();
    for (name, space, first) in [("Nearest", 0, 2), ("Less", 1, 1)] {
        for register in first..SAMPLER_HEAP_SIZE {
            let binding = format!("DirectXBinding: {{ Register: {register}, Space: {space} }}");
            lines += &format!("      - {{ Name: {name}, Kind: Sampler, {binding} }}\n");
        }
    }
    lines
}

fn write_pipeline(kind: &str, program: &Program, folder: &Path) -> PathBuf {
    let mut text = fs::read_to_string(programs_folder().join(format!("{kind}.yaml"))).unwrap();
    if program.text.contains("textureSample") {
        text += &spare_samplers();
    }
    let path = folder.join("pipeline.yaml");
    fs::write(&path, text).unwrap();
    path
}

fn run(pipeline: &Path, containers: &[PathBuf]) -> Vec<Output> {
    let mut dxrun = Command::new(judge("dxrun"));
    let printed = output_of(dxrun.arg("--print").arg(pipeline).args(containers));

    let mut outputs = Vec::new();
    for buffer in printed.split("- Name: ").filter(|buffer| buffer.starts_with("Out")) {
        let name = buffer.lines().next().unwrap();
        let (_, data) = buffer.split_once("Data: [ ").unwrap();
        let (data, _) = data.split_once(" ]").unwrap();
        for (index, number) in data.split(", ").enumerate() {
            outputs.push(Output {
                place: format!("{name}[{index}]"),
                value: number.parse().unwrap(),
                is_float: buffer.contains("Format: Float32"),
            });
        }
    }
    outputs
}

fn assert_all_agree_with_dxc(kind: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut containers = Vec::new();
    let mut differences = Vec::new();
    for program in programs(kind) {
        let [ours, theirs] = compile_both_ways(&program, folder.path());
        let pipeline = write_pipeline(kind, &program, folder.path());
        let expected = run(&pipeline, &theirs);
        assert!(expected.iter().any(|it| it.value != 0.0), "{} writes nothing", program.name);
        let actual = run(&pipeline, &ours);
        assert_eq!(actual.len(), expected.len(), "{}", program.name);
        for (actual, expected) in actual.iter().zip(&expected) {
            if !actual.agrees_with(expected) {
                let Output { place, value, .. } = actual;
                let name = &program.name;
                differences.push(format!("{name}: {place} is {value}, not {}", expected.value));
            }
        }
        containers.extend(ours);
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    output_of(dxcheck("validate").args(containers));
}

#[test]
fn every_program_compiles_for_the_first_model() {
    for program in programs("compute").into_iter().chain(programs("draw")) {
        for shader in compile::entry_points(&program.name, &program.text).unwrap() {
            let compiled = shader.at_lowest_model(&program.name, &program.text, Emit::Dxil);
            assert_eq!(compiled.unwrap().0, dxtab_naga::ShaderModel::V6_0, "{}", program.name);
        }
    }
}

#[test]
#[ignore = "needs Wine and a software GPU"]
fn compute_shaders_agree_with_dxc() {
    assert_all_agree_with_dxc("compute");
}

#[test]
#[ignore = "needs Wine and a software GPU"]
fn draws_agree_with_dxc() {
    assert_all_agree_with_dxc("draw");
}

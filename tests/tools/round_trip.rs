//! LLVM reads what the printer writes as the module that the parser was given, and accepts the
//! expected outputs of `tests/lower`.

use std::fs;

use dxtab_runtime::lower::{Options, reprint};

use crate::support::{Clang, files_in, program, read, shared};

/// The module as LLVM prints it; `None` if LLVM refuses it.
fn normalized(text: &str) -> Option<String> {
    let printed = program("opt-22").arg("-S").stdin(text).run();
    (printed.status == Some(0)).then(|| without_comments(&printed.stdout))
}

/// The order of a block's predecessors follows the order of parsing.
fn without_comments(module: &str) -> String {
    let lines = module.lines().map(|line| line.split("; preds").next().unwrap().trim_end());
    lines.collect::<Vec<_>>().join("\n")
}

/// Returns whether LLVM could judge.
fn check(name: &str, text: &str) -> bool {
    let printed =
        reprint(text, &Options::default()).unwrap_or_else(|error| panic!("{name}: {error}"));
    let Some(expected) = normalized(text) else { return false };
    let actual =
        normalized(printed.text().unwrap()).unwrap_or_else(|| panic!("LLVM refuses {name}"));
    let difference = expected.lines().zip(actual.lines()).find(|(a, b)| a != b);
    assert!(expected == actual, "{name} differs: {difference:#?}");
    true
}

#[test]
#[ignore = "needs opt-22 and ../shared"]
fn the_corpus() {
    let folders = ["llvm", "shaders21", "shaders22"].map(|group| shared("corpus").join(group));
    let cases = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let files = cases.flat_map(|case| files_in(case.unwrap().path(), "ll"));
    let inputs = files.filter(|file| !file.ends_with("expected.ll"));
    let judged = inputs.filter(|file| check(&file.to_string_lossy(), &read(file))).count();
    assert!(judged > 250, "LLVM accepted only {judged} inputs");
}

#[test]
#[ignore = "needs opt-22"]
fn the_syntax_samples() {
    for file in files_in("tests/ir", "ll").iter().filter(|file| !file.ends_with("llvm23.ll")) {
        assert!(check(&file.to_string_lossy(), &read(file)), "{}", file.display());
    }
}

#[test]
#[ignore = "needs clang 23"]
fn the_syntax_of_llvm_23() {
    let normalized = |file: &str| Clang::V23.reading_ir().stdin(read(file)).succeeds().stdout;
    assert_eq!(normalized("tests/ir/llvm23.out"), normalized("tests/ir/llvm23.ll"));
}

#[test]
#[ignore = "needs clang-22 and opt-22"]
fn what_clang_writes() {
    let hlsl = "dxil-pc-shadermodel6.6-compute -x hlsl -hlsl-entry main -fnative-half-type \
                -fnative-int16-type -include tests/shaders/prelude.hlsli";
    let shaders = files_in("tests/shaders", "hlsl").into_iter().map(|file| (file, hlsl));
    let others = [
        ("tests/ir/features.c", "dxil-pc-shadermodel6.6-library"),
        ("tests/ir/features.c", "x86_64-pc-linux-gnu"),
        (
            "tests/ir/features.cl",
            "amdgcn-amd-amdhsa -cl-std=CL2.0 -finclude-default-header -fdeclare-opencl-builtins",
        ),
    ];
    for (file, target) in shaders.chain(others.map(|(file, target)| (file.into(), target))) {
        for mode in ["-O0 -debug-info-kind=standalone", "-O2", "-O2 -debug-info-kind=standalone"] {
            let flags = format!("-cc1 -emit-llvm -o - -triple {target} {mode}");
            let text = program("clang-22").args(flags.split(' ')).arg(&file).succeeds().stdout;
            assert!(
                check(&format!("{} with {flags}", file.display()), &text),
                "{}",
                file.display()
            );
        }
    }
}

#[test]
#[ignore = "needs clang 23"]
fn what_clang_23_writes() {
    let mut judged = 0;
    for shader in files_in("tests/shaders", "hlsl") {
        let clang = Clang::V23.compute_shader_with_library(6).args(Clang::NATIVE_16_BIT);
        let flags = ["-O2", "-debug-info-kind=standalone", "-o", "-"];
        let text = clang.args(flags).arg(&shader).succeeds().stdout;
        let printed = reprint(&text, &Options::default()).unwrap();
        // LLVM's verifier refuses some of what clang writes.
        let expected = Clang::V23.reading_ir().stdin(&text).run();
        if expected.status == Some(0) {
            let actual = Clang::V23.reading_ir().stdin(printed.text().unwrap()).succeeds();
            let is_same = without_comments(&actual.stdout) == without_comments(&expected.stdout);
            assert!(is_same, "{}", shader.display());
            judged += 1;
        }
    }
    assert!(judged >= 5, "LLVM accepted only {judged} shaders");
}

#[test]
#[ignore = "needs opt-22"]
fn the_expected_outputs_are_valid() {
    for file in files_in("tests/lower", "out") {
        let verified =
            program("opt-22").args(["-passes=verify", "-disable-output"]).arg(&file).succeeds();
        assert!(!verified.stderr.contains("debug info"), "{verified}");
    }
}

//! The shaders in tests/shaders do the same however they are compiled: by clang at any level and
//! then lowered, or by DXC.

use std::path::{Path, PathBuf};

use crate::support::{Clang, Scratch, dxcheck, dxtab, files_in, program, read, root, shared};

fn compile(scratch: &Scratch, clang: Clang, shader: &Path, flags: &[&str]) -> PathBuf {
    let output = scratch.path(format!("{clang:?}.ll"));
    let clang = clang.compute_shader_with_library(6).args(Clang::NATIVE_16_BIT).args(flags);
    clang.arg(shader).arg("-o").arg(&output).succeeds();
    output
}

fn lower(input: &Path, format: &str) -> String {
    let lowered = dxtab(["lower", "--emit", format]).arg(input).succeeds();
    assert_eq!(lowered.stderr, "", "{}", input.display());
    lowered.stdout
}

/// The interpreter knows no atomics or dimensions, but compares the calls of external functions.
fn interpretable(module: &str) -> String {
    let module = module.replace("@dx.op.atomicBinOp", "@atomic").replace("@dx.op.getDim", "@dim");
    let line = |line: &str| match line.split_once("atomicrmw add ") {
        Some((result, rest)) => {
            let operands = rest.replace(" seq_cst", " monotonic");
            let operands = operands.split(" monotonic").next().unwrap();
            format!("{result}call i32 @shared_add({operands})\n")
        }
        None => format!("{line}\n"),
    };
    // LLVM no longer reads DXIL's data layout, and flat arrays need none.
    module.lines().filter(|line| !line.starts_with("target ")).map(line).collect::<String>()
        + "declare i32 @shared_add(ptr addrspace(3), i32)\n"
}

/// This also has LLVM verify both modules.
#[track_caller]
fn assert_same_behaviour(scratch: &Scratch, expected: &str, actual: &str, what: &Path) {
    let paths = [("expected.ll", expected), ("actual.ll", actual)];
    let paths = paths.map(|(name, module)| scratch.write(name, interpretable(module)));
    let verdict = program(shared("tools/conformance")).arg("compare").args(paths).run();
    assert_eq!(verdict.stdout, "same\n", "{}: {verdict}", what.display());
}

#[test]
#[ignore = "needs clang, opt and ../shared"]
fn neither_the_release_of_clang_nor_optimisation_changes_anything() {
    let scratch = Scratch::new();
    for shader in files_in("tests/shaders", "hlsl") {
        let lowered = |clang, level| lower(&compile(&scratch, clang, &shader, &[level]), "llvm");
        let expected = lowered(Clang::V22, "-O0");
        for (clang, level) in [(Clang::V22, "-O2"), (Clang::V23, "-O0"), (Clang::V23, "-O2")] {
            assert_same_behaviour(&scratch, &expected, &lowered(clang, level), &shader);
        }
    }
}

#[test]
#[ignore = "needs clang and opt"]
fn debug_information_stays_valid() {
    let scratch = Scratch::new();
    for shader in files_in("tests/shaders", "hlsl") {
        for level in ["-O0", "-O2"] {
            let flags = [level, "-debug-info-kind=constructor", "-dwarf-version=4"];
            let lowered = |clang| lower(&compile(&scratch, clang, &shader, &flags), "llvm");
            // LLVM only warns of broken debug information, and then drops it.
            let opt = program("opt-22").args(["-passes=verify", "-S"]);
            opt.stdin(lowered(Clang::V22)).succeeds().prints("!DILocation(");
            let clang = Clang::V23.reading_ir().stdin(lowered(Clang::V23));
            clang.succeeds().prints("!DILocation(");
        }
    }
}

/// DXC's module, with the plain names of its groupshared variables.
fn compile_with_dxc(shader: &Path) -> String {
    let compile = dxcheck("compile").arg(shader);
    let mut module = compile.args(["-T", "cs_6_6"]).succeeds().stdout;
    const MANGLED: &str = "@\"\\01?";
    while let Some(start) = module.find(MANGLED) {
        let rest = &module[start + MANGLED.len()..];
        let name = &rest[..rest.find('@').unwrap()];
        let end = rest.find('"').unwrap();
        let plain = format!("@{name}");
        module.replace_range(start..=start + MANGLED.len() + end, &plain);
    }
    module
}

#[test]
#[ignore = "needs clang, opt and ../shared"]
fn every_offset_is_the_one_that_dxc_computes() {
    let scratch = Scratch::new();
    for shader in files_in("tests/shaders", "hlsl") {
        // DXC keeps a local struct's fields apart, and so needs fewer ops than the comparison
        // allows us.
        if !read(&shader).contains("native 16-bit types") {
            let theirs = compile_with_dxc(&shader);
            for clang in Clang::ALL {
                let ours = lower(&compile(&scratch, clang, &shader, &["-O2"]), "dxil-text");
                assert_same_behaviour(&scratch, &theirs, &ours, &shader);
            }
        }
    }
    let folder = root().join("tests/shaders");
    let shader = folder.join("nested_cbuffers.hlsl");
    let ir = folder.join("nested_cbuffers.clang21.ll");
    assert_same_behaviour(&scratch, &compile_with_dxc(&shader), &lower(&ir, "dxil-text"), &ir);
}

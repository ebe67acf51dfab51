//! HLSL's library, as far as it can be judged without clang.

use dxtab_runtime::TABLE;

use crate::support::{dxtab, read};

#[test]
fn every_builtin_with_an_hlsl_name_has_a_function_of_that_name() {
    let library = read("runtime/include/hlsl.h");
    // Otherwise the header would declare each of its overloads, and calls could be ambiguous.
    for name in TABLE.all_builtins().filter_map(|builtin| builtin.hlsl_name()) {
        let mut lines = library.lines();
        let is_defined =
            lines.any(|line| line.starts_with("inline ") && line.contains(&format!(" {name}(")));
        assert!(is_defined, "{name}");
    }
}

#[test]
fn a_builtin_of_an_extension_is_declared_by_its_hlsl_name() {
    let table = "format = 1\n[builtin.__builtin_dx_twice]\nsig = \"(x: float) -> float\"\n\
                 lower = \"x + x\"\nhlsl = \"twice\"";
    let header = dxtab(["emit", "hlsl-library", "--extend", "-"]).stdin(table).succeeds();
    header.prints("float twice(float) __asm__(\"__builtin_dx_twice.float\")");
}

#[test]
fn explain_shows_the_path_of_a_method_to_its_op() {
    let method = dxtab(["explain", "TextureCube.SampleCmpLevel"]).succeeds();
    method.prints("6.7 and later").prints("llvm.hlsl.samplecmplevel → SampleCmpLevel");
    dxtab(["explain", "RWByteAddressBuffer"]).succeeds().prints("InterlockedAdd64");
    dxtab(["explain", "TextureCube.Load"]).refuses();
}

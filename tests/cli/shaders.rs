//! Clang's output for three of the shaders in tests/shaders, kept so that no clang is needed.

use crate::support::{dxtab, files_in};

/// The name, space, register and count of each record in `!dx.resources`.
fn bindings(lowered: &str) -> Vec<String> {
    let records = lowered.lines().filter_map(|line| line.split_once("ptr undef, !"));
    let first_four =
        |rest: &str| rest.replace("i32 ", "").split(", ").take(4).collect::<Vec<_>>().join(" ");
    records.map(|(_, rest)| first_four(rest)).collect()
}

fn lower(name: &str) -> String {
    dxtab(["lower", &format!("tests/shaders/{name}")]).succeeds().stdout
}

#[test]
fn only_the_entry_point_with_scalar_code_is_left() {
    for path in files_in("tests/shaders", "ll") {
        let lowered = dxtab(["lower"]).arg(&path).succeeds();
        assert_eq!(lowered.stderr, "");
        assert_eq!(lowered.stdout.matches("\ndefine ").count(), 1, "{lowered}");
        for illegal in ["@llvm.", "target(\"dx", " x float>", " x i32>", "alloca", "addrspace(2)"] {
            assert!(!lowered.stdout.contains(illegal), "{illegal} is left: {lowered}");
        }
    }
}

#[test]
fn a_load_outside_a_cbuffer_member_is_warned_of() {
    let lowered = dxtab(["lower", "tests/lower/cbuffer-out-of-range.ll"]).succeeds();
    lowered.says("warning: this load is outside the cbuffer member `pair`");
}

#[test]
fn explicit_bindings_are_kept() {
    assert_eq!(bindings(&lower("reduce.ll")), [r#""Values" 0 0 1"#, r#""Sums" 0 0 1"#]);
}

#[test]
fn an_unused_resource_takes_no_register_in_unoptimised_input() {
    let expected =
        [r#""Pending" 0 0 1"#, r#""Visible" 0 1 1"#, r#""Culled" 0 2 1"#, r#""Frustum" 0 0 1"#];
    assert_eq!(bindings(&lower("cull.O0.ll")), expected);
}

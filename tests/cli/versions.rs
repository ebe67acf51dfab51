//! A table can declare a version of DXIL that this release does not know.

use crate::support::{Program, Scratch};

const NEXT: &str = r#"
[op.NextYear]
opcode = 0x8000_0100
sig = "(x: T) -> T"
overloads.T = ["f32"]
memory = "none"
since = "1.11"
from = "dx.next.year"
builtin = true

[rule."dx.either"]
sig = "(x: f32) -> f32"
lower = 'match version { "1.11" => NextYear(x), ..="1.10" => Sin(x) }'
"#;

const MODULE: &str = "define float @f(float %x) {
  %y = call float @llvm.dx.either(float %x)
  ret float %y
}
declare float @llvm.dx.either(float)";

fn with_next(scratch: &Scratch, head: &str, args: &[&str]) -> Program {
    scratch.write("next.toml", format!("format = 1\n{head}\n{NEXT}"));
    scratch.dxtab(args).args(["--extend", "next.toml"])
}

#[test]
fn a_declared_version_can_be_targeted() {
    let scratch = Scratch::new();
    let run = |args: &[&str]| with_next(&scratch, "newest_version = \"1.11\"", args);
    let lower = |triple| run(&["lower", "-", "--triple", triple]).stdin(MODULE);
    lower("dxilv1.11-pc-shadermodel6.11-library").succeeds().prints("@dx.op.nextYear.f32(");
    lower("dxil-pc-shadermodel6.10-library").succeeds().prints("@dx.op.unary.f32(i32 13,");
    lower("dxil-pc-shadermodel6.12-library").exits(2).says("from 6.0 to 6.11");

    let sema = |triple| run(&["sema", "__builtin_dx_next_year", "float", "--triple", triple]);
    sema("dxil-pc-shadermodel6.11-compute").succeeds().prints("float");
    sema("dxil-pc-shadermodel6.10-compute").refuses().says("needs shader model 6.11");
    run(&["explain", "NextYear"]).succeeds().prints("6.11 and later");
}

#[test]
fn an_undeclared_version_is_a_mistake_with_a_way_out() {
    let scratch = Scratch::new();
    with_next(&scratch, "", &["check"]).refuses().says("put `newest_version = \"1.11\"`");
    with_next(&scratch, "newest_version = \"1.15\"", &["check"]).refuses().says("to \"1.14\"");
}

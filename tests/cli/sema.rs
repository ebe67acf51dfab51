//! `dxtab sema`, and builtins from a table of the user's.
//!
//! `tests/sema/calls.txt` has calls, each followed by what the command says.
//! `SNAPSHOTS=overwrite cargo test --test cli sema` rewrites the answers.

use snapbox::{Assert, Data};

use crate::support::{Scratch, dxtab, read, root};

#[test]
fn each_call_gets_its_answer() {
    let path = root().join("tests/sema/calls.txt");
    let calls = read(&path);
    let answers = calls.lines().filter_map(|line| line.strip_prefix("$ ")).map(|call| {
        let run = dxtab(["sema"]).args(call.split(' ')).run();
        assert_eq!(run.status, Some(run.stdout.is_empty().into()), "{run}");
        format!("$ {call}\n{}\n", (run.stderr + &run.stdout).trim_end())
    });
    let answers = answers.collect::<Vec<_>>().join("\n");
    Assert::new().action_env("SNAPSHOTS").eq(answers, Data::read_from(&path, None).raw());
}

/// The examples of a page of the manual, in order.
fn examples(page: &str) -> Vec<String> {
    let blocks = page.split("```toml").skip(1).map(|rest| rest.split_once('\n').unwrap().1);
    blocks.map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn one_entry_is_checked_and_lowered_without_a_rebuild() {
    let scratch = Scratch::new();
    scratch.write("median3.toml", &examples(&read("docs/guides/adding-an-op.md"))[0]);
    let extended = |args: &[&str]| scratch.dxtab(args).args(["--extend", "median3.toml"]);
    assert_eq!(
        extended(&["sema", "__builtin_dx_median3", "half2", "half2", "half2"]).succeeds().stdout,
        "half2\n"
    );
    extended(&["sema", "__builtin_dx_median3", "int", "int", "int"])
        .refuses()
        .says("half or float");
    let symbol = "__builtin_dx_median3.float.float.float";
    extended(&["emit", "hlsl-header"]).succeeds().prints(symbol);

    let module = format!(
        "target triple = \"dxil-pc-shadermodel6.0-library\"
         declare float @{symbol}(float, float, float)
         define float @f(float %x) {{
           %m = call float @{symbol}(float %x, float 0.0, float 1.0)
           ret float %m
         }}"
    );
    extended(&["lower", "-"])
        .stdin(&module)
        .succeeds()
        .prints("@dx.op.tertiary.f32(i32 -2147483392, float %x");
    scratch.dxtab(["lower", "-"]).stdin(&module).refuses().says("--extend");
}

#[test]
fn the_reference_of_the_format_is_right_and_whole() {
    let page = read("docs/reference/builtins.md");
    let scratch = Scratch::new();
    scratch.write("all.toml", format!("format = 1\n{}", examples(&page).concat()));
    let calls =
        page.split("$ dxtab sema ").skip(1).map(|rest| rest.lines().take(2).collect::<Vec<_>>());
    let checked = calls.map(|lines| {
        let run = scratch.dxtab(["sema", "--extend", "all.toml"]).args(lines[0].split(' ')).run();
        assert_eq!((run.stderr + &run.stdout).lines().next(), Some(lines[1]));
    });
    assert!(checked.count() >= 5);

    let schema = dxtab(["emit", "schema"]).succeeds().json();
    let described = page + &read("docs/reference/llvm-tables.md");
    for field in schema["definitions"]["BuiltinEntry"]["properties"].as_object().unwrap().keys() {
        assert!(described.contains(&format!("`{field}")), "no page has `{field}`");
    }
}

#[test]
fn a_derived_builtin_may_yield_a_length_of_its_own() {
    let module = "target triple = \"dxil-pc-shadermodel6.10-library\"
define <2 x i32> @pack(<8 x float> %x) {
  %packed = call <2 x i32> @__builtin_dx_lin_alg_convert_i32x2.float8.uint.uint(<8 x float> %x, i32 9, i32 21)
  ret <2 x i32> %packed
}
declare <2 x i32> @__builtin_dx_lin_alg_convert_i32x2.float8.uint.uint(<8 x float>, i32, i32)";
    dxtab(["lower", "-"]).stdin(module).succeeds().prints("@dx.op.linAlgConvert.v2i32.v8f32(");

    for (lengths, message) in [
        ("builtin = true\nbuiltin_lengths.f32 = [2]", "yields no vector of `f32`"),
        ("builtin = true\nbuiltin_lengths.i32 = [1]", "expected 2 to 1024 lanes"),
        ("builtin_lengths.i32 = [2]", "needs `builtin`"),
    ] {
        let table = format!(
            "format = 1\n[op.Squeeze]\nopcode = 0x8000_0100\nsince = \"1.9\"\nsig = \"(x: U) -> T\"\n\
             overloads = {{ T = [\"[i32]\"], U = [\"[f32]\"] }}\n{lengths}"
        );
        dxtab(["check", "--extend", "-"]).stdin(table).refuses().says(message);
    }
}

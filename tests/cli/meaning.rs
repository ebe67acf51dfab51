//! `dxtab eval`, what `dxtab check` finds by running formulas, and `dxtab prove` without a solver.

use snapbox::{Data, assert_data_eq};

use crate::support::{Scratch, dxtab, files_in, read};

/// Each table extends the built-in ones. The file beside it holds what `check` says.
#[test]
fn check_gives_its_expected_messages() {
    for path in files_in("tests/meaning", "toml") {
        let command = dxtab(["check", "--extend"]).arg(path.file_name().unwrap());
        let finished = command.in_folder(path.parent().unwrap()).run();
        let has_error = finished.stderr.lines().any(|line| line.starts_with("error"));
        assert_eq!(finished.status, Some(has_error.into()), "{finished}");
        assert_data_eq!(finished.stderr, Data::read_from(&path.with_extension("stderr"), None));
    }
}

#[test]
fn an_op_that_takes_the_wrong_intrinsic_is_found() {
    let ops = read("ops.toml").replace("from = \"cos\"", "from = \"was.cos\"");
    let ops = ops.replace("from = \"sin\"", "from = \"cos\"").replace("was.cos", "sin");
    let finished = dxtab(["check", "--table", "-"]).stdin(ops).refuses();
    finished.says("`sin` is not lowered to what it means").says("for sin(1.0f32)");
}

#[test]
fn a_rule_with_no_meaning_of_its_own_gets_only_a_warning() {
    let rule = "sig = '(x: f64) -> f64'\nlower = 'fpext(Atan(fptrunc::<f32>(x)))'";
    let table = format!("format = 1\n[rule.tan]\n{rule}");
    let finished = dxtab(["check", "--extend", "-"]).stdin(table).succeeds();
    finished.says("warning: `tan` is not lowered to what it means").says("for tan(1.0f64)");
}

#[test]
fn eval_prints_values() {
    let formula = "(fshl(1u32, 2u32, 33u32), ctpop(7u8), UAddc(-1i32, 2).1, 0i16 - 1, \
                   Sqrt([4f32, -1f32]), fptosi::<i8>(300f32), fptrunc::<f16>(1.00048828126f64))";
    let value = "(2, 3, true, 65535 (-1), [2.0, NaN], poison, 1.0009766)\n";
    assert_eq!(dxtab(["eval", formula]).succeeds().stdout, value);
    assert_eq!(dxtab(["eval", "ctpop(7)"]).succeeds().stdout, "3\n");
    assert_eq!(dxtab(["eval", "FMax(0f32, -0.0)"]).succeeds().stdout, "0.0 or -0.0\n");
}

#[test]
fn eval_takes_its_flags() {
    let steps = dxtab(["eval", "--steps", "uadd.sat(200u8, 100u8)"]).succeeds().stdout;
    assert!(steps.starts_with("add(200 (-56), 100): i8 = 44\n"), "{steps}");
    assert!(steps.ends_with("\n255 (-1)\n"), "{steps}");
    assert_eq!(dxtab(["eval", "--means", "ctlz(0u32, true)"]).succeeds().stdout, "poison\n");
    assert_eq!(dxtab(["eval", "--flush-denormals", "ceil(1e-40f32)"]).succeeds().stdout, "0.0\n");
}

#[test]
fn eval_refuses_what_has_no_value() {
    dxtab(["eval", "ctpopp(7u32)"]).refuses().says("<formula>:1:1").says("did you mean `ctpop`?");
    dxtab(["eval", "ThreadId(0)"]).refuses().says("`ThreadId` has no `means`");
}

#[test]
fn prove_says_what_it_lacks() {
    let empty = Scratch::new();
    let finished = dxtab(["prove", "fshl"]).env("PATH", empty.path("")).refuses();
    finished.says("neither `z3` nor `cvc5`").says("--solver");
    let not_a_solver = dxtab(["prove", "fshl", "--solver", crate::support::DXTAB]);
    not_a_solver.refuses().says("does not work as a solver");
    dxtab(["prove", "fshll"]).refuses().says("did you mean `fshl`?");
    dxtab(["prove", "--timeout", "0"]).exits(2);
}

//! Each pass on its own. `tests/passes/PASS.ll`, or `PASS.CASE.ll`, is lowered as far as that pass,
//! and the file beside it holds the warnings and the module. `SNAPSHOTS=overwrite` renews those.

use snapbox::{Data, assert_data_eq};

use crate::support::{dxtab, files_in, read};

#[test]
fn each_case_gives_its_expected_module() {
    for path in files_in("tests/passes", "ll") {
        let pass = path.file_prefix().unwrap();
        let command = dxtab(["lower", "--stop-after"]).arg(pass).arg(path.file_name().unwrap());
        let finished = command.in_folder(path.parent().unwrap()).run();
        assert!(matches!(finished.status, Some(0 | 1)), "{finished}");
        let expected = Data::read_from(&path.with_extension("out"), None);
        assert_data_eq!(finished.stderr + &finished.stdout, expected.raw());
    }
}

#[test]
fn each_pass_has_a_case_and_a_line_in_the_manual() {
    let cases = files_in("tests/passes", "ll");
    let manual = read("docs/reference/passes.md");
    for pass in dxtab_runtime::lower::pass_names() {
        assert!(cases.iter().any(|case| case.file_prefix().unwrap() == pass), "no case for {pass}");
        assert!(manual.contains(&format!("`{pass}`")), "docs/reference/passes.md lacks {pass}");
    }
}

#[test]
fn printing_after_passes_does_not_change_the_output() {
    let input = "tests/shaders/cull.O0.ll";
    let plain = dxtab(["lower", input]).succeeds();
    let printing = dxtab(["lower", input, "--print-after", "all"]).succeeds();
    assert_eq!(printing.stdout, plain.stdout);
    for pass in dxtab_runtime::lower::pass_names() {
        printing.says(&format!("; After {pass}:\n"));
    }
}

#[test]
fn what_is_printed_after_a_pass_is_what_stopping_there_gives() {
    let input = "tests/shaders/reduce.ll";
    let printed = dxtab(["lower", input, "--print-after", "scalarize"]).succeeds().stderr;
    let stopped = dxtab(["lower", input, "--stop-after", "scalarize"]).succeeds().stdout;
    assert_eq!(printed, format!("; After scalarize:\n{stopped}"));
}

#[test]
fn an_unknown_pass_and_half_lowered_dxil_are_refused() {
    let input = "tests/shaders/reduce.ll";
    dxtab(["lower", input, "--stop-after", "scalarise"]).exits(2).says("scalarize");
    let command = dxtab(["lower", input, "--stop-after", "inline", "--emit", "dxil-text"]);
    command.refuses().says("partly lowered");
}

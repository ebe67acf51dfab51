//! The formula language, through extensions of the built-in tables.
//!
//! Beside each table in `tests/formulas`, `NAME.check` holds what `dxtab check` says of it. If
//! there is a `NAME.ll`, then `NAME.out` holds its lowering. `SNAPSHOTS=overwrite` renews those.

use snapbox::{Data, assert_data_eq};

use crate::support::{dxtab, files_in};

#[test]
fn each_extension_gets_its_messages_and_its_lowering() {
    for table in files_in("tests/formulas", "toml") {
        let run = |command: &str| {
            let command = dxtab([command, "--extend"]).arg(table.file_name().unwrap());
            command.in_folder(table.parent().unwrap())
        };
        let messages = run("check").run().stderr;
        assert_data_eq!(messages, Data::read_from(&table.with_extension("check"), None).raw());

        let input = table.with_extension("ll");
        if input.exists() {
            let lowered = run("lower").arg(input.file_name().unwrap()).succeeds().stdout;
            assert_data_eq!(lowered, Data::read_from(&table.with_extension("out"), None).raw());
        }
    }
}

#[test]
fn a_mistake_that_only_check_finds_does_not_stop_other_calls_from_lowering() {
    let table = "format = 1\n[rule.\"dx.odd\"]\nsig = \"(v: [i32; N]) -> i32\"\n\
                 lower = \"match N + N { 22 => 0.5, _ => v[0] }\"";
    dxtab(["check", "--extend", "-"]).stdin(table).refuses().says("N = 11");
    dxtab(["lower", "--extend", "-", "examples/count.ll"]).stdin(table).succeeds();
}

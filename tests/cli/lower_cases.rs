//! The cases of `tests/lower`. Beside each `NAME.ll` lies its output, `NAME.out`, or its messages,
//! `NAME.err`. Run with `SNAPSHOTS=overwrite` to renew them.

use std::path::Path;

use dxtab_runtime::lower::{Options, lower, reprint};
use snapbox::{Data, assert_data_eq};

use crate::support::{files_in, read, root};

fn outcome(path: &Path) -> (&'static str, String) {
    let mut options = Options::default();
    options.file_name = path.file_name().unwrap().to_str().unwrap();
    match lower(read(path), &options) {
        Ok(lowered) => ("out", lowered.text().unwrap().into()),
        Err(error) => ("err", format!("{error}\n")),
    }
}

#[test]
fn each_case_gives_its_expected_file() {
    for path in files_in("tests/lower", "ll") {
        let (extension, text) = outcome(&path);
        let is_error_case = path.file_name().unwrap().to_str().unwrap().starts_with("refused-");
        assert_eq!(extension == "err", is_error_case, "{}:\n{text}", path.display());
        assert_data_eq!(text, Data::read_from(&path.with_extension(extension), None).raw());
    }
}

/// What each line does, without the numbers of values, in no particular order.
fn substance(text: &str) -> Vec<String> {
    let is_numbered =
        |word: &str| word.starts_with(['%', '!']) && word[1..].starts_with(char::is_numeric);
    let words = |line: &str| {
        line.split([' ', '(']).filter(|word| !is_numbered(word)).collect::<Vec<_>>().join(" ")
    };
    let mut lines: Vec<_> = text.lines().filter(|line| !line.ends_with(':')).map(words).collect();
    lines.sort();
    lines
}

#[test]
fn lowering_an_output_again_changes_nothing_of_substance() {
    for path in files_in("tests/lower", "out") {
        let (extension, again) = outcome(&path);
        assert_eq!(extension, "out", "{again}");
        assert_data_eq!(
            substance(&again).join("\n"),
            Data::text(substance(&read(&path)).join("\n")).raw()
        );
    }
}

#[test]
fn every_construct_is_printed_as_it_was_read() {
    let path = root().join("tests/ir/syntax.ll");
    let printed = reprint(read(&path), &Options::default()).unwrap();
    assert_data_eq!(printed.text().unwrap(), Data::read_from(&path, None).raw());
}

#[test]
fn other_spellings_are_read() {
    for expected in files_in("tests/ir", "out") {
        let printed = reprint(read(expected.with_extension("ll")), &Options::default()).unwrap();
        assert_data_eq!(printed.text().unwrap(), Data::read_from(&expected, None).raw());
    }
}

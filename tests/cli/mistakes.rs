//! Each table in `tests/mistakes` is refused with the message beside it.
//!
//! `SNAPSHOTS=overwrite cargo test --test cli mistakes` rewrites the messages.

use std::collections::BTreeSet;

use dxtab_codegen::{Loader, report};
use snapbox::{Assert, Data};

use crate::support::{files_in, read};

const FOLDER: &str = "tests/mistakes";

#[test]
fn each_table_gets_its_message() {
    for path in files_in(FOLDER, "toml") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let loader = Loader::new().table(name, read(&path)).released(&dxtab_runtime::TABLE);
        let loaded = loader.exhaustive().load();
        let Err(mistakes) = loaded.map_err(Vec::from) else { panic!("{name} is accepted") };
        assert!(mistakes.iter().all(|mistake| !mistake.labels.is_empty()), "{name}: no place");
        let expected = Data::read_from(&path.with_extension("stderr"), None).raw();
        Assert::new().action_env("SNAPSHOTS").eq(report::render_all(&mistakes, false), expected);
    }
}

#[test]
fn each_of_the_fifty_is_a_table_or_cannot_occur() {
    let number = |text: &str| text.get(..2)?.parse::<u32>().ok();
    let tables = files_in(FOLDER, "toml");
    let tables = tables.iter().filter_map(|path| number(path.file_name()?.to_str()?));
    let readme = read(format!("{FOLDER}/README.md"));
    let impossible = readme.lines().filter_map(|line| number(line.strip_prefix("| ")?));
    assert_eq!(tables.chain(impossible).collect::<BTreeSet<_>>(), (1..=50).collect());
}

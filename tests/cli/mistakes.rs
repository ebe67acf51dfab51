//! Each table in `tests/mistakes` is refused with the message beside it.
//!
//! `SNAPSHOTS=overwrite cargo test --test cli mistakes` rewrites the messages.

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

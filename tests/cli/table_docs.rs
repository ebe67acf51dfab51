//! The reference of the table format names every field, and its examples are valid.

use crate::support::{Scratch, dxtab, format_reference, read};

#[test]
fn the_examples_extend_the_built_in_tables() {
    let page = format_reference()
        + &read("docs/reference/hlsl-library.md")
        + &read("docs/reference/llvm-tables.md")
        + &read("docs/guides/changing-tables.md");
    let examples: Vec<_> =
        page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 10);
    let scratch = Scratch::new();
    let files = examples.iter().enumerate().flat_map(|(number, example)| {
        [
            "--extend".into(),
            scratch.write(format!("{number}.toml"), format!("format = 1\n{example}")),
        ]
    });
    dxtab(["check"]).args(files).succeeds();
}

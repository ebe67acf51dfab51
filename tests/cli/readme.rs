//! The examples that a newcomer meets first are real, and the links in the docs lead somewhere.

use std::path::{Path, PathBuf};

use crate::support::{Scratch, dxtab, files_in, read, root};

/// The first fenced block in a language.
fn block<'p>(page: &'p str, language: &str) -> &'p str {
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

/// `tests/tools/manual.rs` pastes the guide's entry into a copy of the workspace and generates.
#[test]
fn the_readme_adds_the_op_of_the_guide() {
    let guide = read("docs/guides/adding-an-op.md");
    assert!(guide.contains(block(&read("README.md"), "toml")));
}

#[test]
fn the_readme_shows_what_its_entry_lowers_to() {
    let page = read("README.md");
    let scratch = Scratch::new();
    scratch.write("entry.toml", format!("format = 1\n{}", block(&page, "toml")));
    let (_, step) = block(&page, "console").split_once("$ cargo run -q -- ").unwrap();
    let (arguments, shown) = step.split_once("\n...\n").unwrap();
    scratch.dxtab(arguments.split(' ')).args(["--extend", "entry.toml"]).succeeds().prints(shown);
}

#[test]
fn the_rule_among_the_concepts_is_that_of_the_table() {
    assert!(read("ops.toml").contains(block(&read("docs/concepts.md"), "toml")));
}

#[test]
fn the_commands_print_what_is_shown() {
    for page in ["docs/concepts.md", "docs/guides/lowering.md"].map(read) {
        for step in block(&page, "console").split("$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap();
            let printed = match command.split_once(' ').unwrap() {
                ("cat", file) => read(file),
                (_, args) => dxtab(args.split(' ')).succeeds().stdout,
            };
            assert_eq!(printed, shown, "{command}");
        }
    }
}

fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "docs/guides", "docs/reference"];
    folders.map(|folder| files_in(folder, "md")).concat()
}

/// A page without its fenced blocks.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// The names by which a link can point at the headings of a page.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in prose(page).lines().filter(|line| line.starts_with('#')) {
        let mut anchor = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
        anchors.push(anchor);
    }
    anchors
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let folder = page.parent().unwrap();
    match link.split_once('#') {
        None => folder.join(link).exists(),
        Some(("", anchor)) => anchors(page).contains(&anchor.into()),
        Some((file, anchor)) => anchors(&folder.join(file)).contains(&anchor.into()),
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for page in pages() {
        for rest in prose(&page).split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if !link.contains("://") && !leads_somewhere(&page, link) {
                broken.push(format!("{} links to {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_index_lists_every_guide_and_reference_page() {
    let index = read("docs/README.md");
    for folder in ["guides", "reference"] {
        for page in files_in(root().join("docs").join(folder), "md") {
            let link = format!("]({folder}/{})", page.file_name().unwrap().display());
            assert!(index.contains(&link), "docs/README.md lacks {}", page.display());
        }
    }
}

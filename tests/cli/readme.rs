//! The README's example is real, and the links in the docs lead somewhere.

use crate::support::{dxtab, files_in, read, root};

fn block<'p>(page: &'p str, language: &str) -> &'p str {
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn the_entries_are_those_of_the_table() {
    let (page, table) = (read("README.md"), read("ops.toml"));
    for entry in block(&page, "toml").split("\n\n") {
        assert!(table.contains(entry), "ops.toml lacks:\n{entry}");
    }
}

#[test]
fn the_commands_print_what_is_shown() {
    let page = read("README.md");
    for step in block(&page, "console").split("$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap();
        let printed = match command.split_once(' ').unwrap() {
            ("cat", file) => read(file),
            (_, args) => dxtab(args.split(' ')).succeeds().stdout,
        };
        assert_eq!(printed, shown, "{command}");
    }
}

#[test]
fn links_lead_to_files() {
    let pages = ["docs", "docs/guides", "docs/reference"].map(|folder| files_in(folder, "md"));
    for page in pages.concat().into_iter().chain([root().join("README.md")]) {
        let text = read(&page);
        let prose = text.split("```").step_by(2);
        let links = prose.flat_map(|part| part.split("](").skip(1));
        for link in links.filter_map(|rest| rest.split([')', '#']).next()) {
            let exists = link.contains("://") || page.parent().unwrap().join(link).exists();
            assert!(exists, "{} links to {link}", page.display());
        }
    }
}

//! Runs the commands of the pages about front ends, as a reader would.
//!
//! A block whose fence says `file=NAME` is saved under that name. In a `console` block, a line
//! after `$ ` is a command, and each line below it must be part of what the command prints.

use std::path::Path;
use std::{env, fs};

use crate::support::{DXTAB, Scratch, dxcheck, program, read, root};

const PASTING: &str = "## In the built-in table";
const ON_A_TEXTURE: &str = "## An intrinsic on a texture";

/// Follows a text in a folder, and returns the number of commands.
fn follow(text: &str, folder: &Path, variables: &[(&str, &Path)]) -> usize {
    let own = Path::new(DXTAB).parent().unwrap().to_path_buf();
    let path =
        env::join_paths([own].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())))
            .unwrap();
    let mut count = 0;
    for fenced in text.split("```").skip(1).step_by(2) {
        let (fence, block) = fenced.split_once('\n').unwrap();
        if let Some((_, name)) = fence.split_once("file=") {
            fs::write(folder.join(name), block).unwrap();
        }
        if fence != "console" {
            continue;
        }
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell =
                program("sh").args(["-c", command]).in_folder(folder).env("PATH", &path);
            for (name, value) in variables {
                shell = shell.env(name, value);
            }
            let status = if expected.starts_with("error") { 1 } else { 0 };
            let run = shell.exits(status);
            let printed = format!("{}{}", run.stderr, run.stdout);
            for line in expected.lines() {
                assert!(printed.contains(line), "no `{line}` in {run}");
            }
            count += 1;
        }
    }
    count
}

#[test]
#[ignore = "needs clang-22 and sh"]
fn each_way_in_works() {
    let target = root().join("target");
    fs::create_dir_all(&target).unwrap();
    assert!(
        follow(&read("docs/guides/front-ends.md"), root(), &[("CARGO_TARGET_DIR", &target)]) >= 10
    );
}

#[test]
#[ignore = "needs clang-22 and sh"]
fn one_entry_works_through_extend() {
    let page = read("docs/guides/adding-an-op.md");
    let scratch = Scratch::new();
    assert_eq!(follow(page.split_once(PASTING).unwrap().0, &scratch.path(""), &[]), 6);
}

#[test]
#[ignore = "needs sh and Wine"]
fn a_sampling_intrinsic_from_an_extension_gives_a_valid_container() {
    let page = read("docs/guides/adding-an-op.md");
    let scratch = Scratch::new();
    scratch.write("shadow.ll", read("examples/shadow.ll"));
    assert_eq!(follow(page.split_once(ON_A_TEXTURE).unwrap().1, &scratch.path(""), &[]), 3);
    let validator = dxcheck("validate");
    validator.arg(scratch.path("shadow.dxil")).succeeds();
}

/// Copies what differs, so that a second run rebuilds little.
fn mirror(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
            if name != "target" && name != ".git" {
                mirror(&from.join(&name), &to.join(&name));
            }
        }
    } else if fs::read(to).ok() != fs::read(from).ok() {
        fs::write(to, fs::read(from).unwrap()).unwrap();
    }
}

#[test]
#[ignore = "needs clang-22 and sh, and builds a copy of the workspace"]
fn one_entry_works_pasted_into_the_table() {
    let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let page = read("docs/guides/adding-an-op.md");
    let copy = temporary.join("one-entry");
    mirror(root(), &copy);
    let files = page.split_once("```console").unwrap().0;
    let pasting = page.split_once(PASTING).unwrap().1;
    let pasting = pasting.split_once(ON_A_TEXTURE).unwrap().0;
    // The copy shares our dependencies' build. A wrapper for the workspace's own crates gives
    // them other hashes, so that they do not replace ours.
    let variables = [
        ("CARGO_BUILD_BUILD_DIR", temporary.parent().unwrap()),
        ("CARGO_TARGET_DIR", &copy.join("target")),
        ("RUSTC_WORKSPACE_WRAPPER", Path::new("env")),
    ];
    assert_eq!(follow(&[files, pasting].concat(), &copy, &variables), 5);
}

//! Two branches that each add an op can be merged by git, generated files and all.

use dxtab_codegen::{GeneratedFile, Loader};

use crate::support::{Scratch, read};

fn new_op(name: &str, opcode: u32) -> String {
    let intrinsic = name.to_lowercase();
    format!(
        r#"
[op.{name}]
opcode = {opcode}
sig = "(value: T) -> u32"
overloads.T = ["i16", "i64"]
memory = "none"
from = "dx.{intrinsic}"
builtin = true
"#
    )
}

fn generated(added: &str) -> Vec<GeneratedFile> {
    let loader = Loader::new().table("ops.toml", read("ops.toml") + added);
    loader.table("builtins.toml", read("builtins.toml")).load().unwrap().committed_files().unwrap()
}

#[test]
#[ignore = "needs git"]
fn the_merge_of_two_new_ops_is_what_both_would_generate() {
    let ours = new_op("Aardvark", 0x7000_0000);
    let theirs = new_op("Zebra", 0x8000_0100);
    let sides = [generated(&ours), generated(""), generated(&theirs)];
    let scratch = Scratch::new();
    for (at, both) in generated(&(ours + &theirs)).iter().enumerate() {
        let names = ["ours", "base", "theirs"];
        for (name, side) in names.iter().zip(&sides) {
            scratch.write(name, &side[at].text);
        }
        let merged = scratch.program("git").args(["merge-file", "--stdout"]).args(names).run();
        assert_eq!(merged.status, Some(0), "conflicts in {:?}", both.path);
        assert!(merged.stdout == both.text, "{:?} is merged wrongly", both.path);
    }
}

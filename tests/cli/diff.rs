//! `dxtab diff`

use crate::support::{Scratch, dxtab, read};

const PAIR: [&str; 3] = ["diff", "tests/diff/old.toml", "tests/diff/new.toml"];

#[test]
fn every_kind_of_change_is_told_in_words() {
    snapbox::assert_data_eq!(
        dxtab(PAIR).refuses().stdout,
        snapbox::file!["../diff/expected.txt"].raw()
    );
}

#[test]
fn json_has_the_same_changes() {
    let text = dxtab(PAIR).refuses().stdout;
    for flags in [&["--json"][..], &["--message-format", "json"]] {
        let diff = dxtab(PAIR).args(flags).refuses().json();
        let changes = diff["changes"].as_array().unwrap();
        let breaks: Vec<_> = changes.iter().filter(|change| change["breaking"] == true).collect();
        assert!(diff["breaking"] == true && breaks.len() == text.matches("breaking: ").count());
        let moved = breaks.iter().find(|change| change["name"] == "Moved").unwrap();
        assert!(moved["kind"] == "op" && moved["opcode"] == 3 && moved["field"] == "opcode");
    }
}

#[test]
fn a_table_does_not_differ_from_itself() {
    for table in ["ops.toml", "builtins.toml", "."] {
        assert_eq!(dxtab(["diff", table, table]).succeeds().stdout, "no differences\n");
    }
}

#[test]
fn an_addition_is_compatible_and_undoing_it_is_not() {
    let scratch = Scratch::new();
    scratch.write("old.toml", read("ops.toml"));
    scratch.write(
        "new.toml",
        read("ops.toml") + "\n[op.Nop]\nopcode = 0x8000_0100\nsig = \"() -> void\"",
    );
    scratch
        .dxtab(["diff", "old.toml", "new.toml"])
        .succeeds()
        .prints("1 op added\n  Nop (0x80000100)");
    scratch.dxtab(["diff", "new.toml", "old.toml"]).refuses().prints("breaking: removed");
}

#[test]
fn a_released_opcode_that_moved_is_a_break_rather_than_a_mistake() {
    let moved = read("ops.toml").replace("opcode = 13\n", "opcode = 900\n");
    dxtab(["diff", "ops.toml", "-"])
        .stdin(moved)
        .refuses()
        .prints("breaking: opcode moved from 13 to 900");
}

#[test]
fn builtins_are_compared_by_the_calls_that_they_accept() {
    let scratch = Scratch::new();
    let table =
        |keys: &str| format!("format = 1\n[builtin.__builtin_mine]\nlower = \"x\"\n{keys}\n");
    scratch.write("old.toml", table("sig = \"(x: T) -> T\"\noverloads.T = [\"int\", \"float\"]"));
    let diff = |keys| scratch.dxtab(["diff", "old.toml", "-"]).stdin(table(keys));
    diff("sig = \"(x: U) -> U\"\noverloads.U = [\"float\", \"int\"]")
        .succeeds()
        .prints("no differences");
    let changed = diff("sig = \"(x: T) -> T\"\noverloads.T = [\"float\", \"uint\"]").refuses();
    changed
        .prints("breaking: loses the overload `(int) -> int`")
        .prints("  gains the overload `(uint) -> uint`");
}

#[test]
fn extensions_are_read_on_top_of_the_built_in_tables() {
    let scratch = Scratch::new();
    let table = "format = 1\n[op.Peek]\nopcode = 0x8000_0100\nsig = \"(buffer: Handle) -> i32\"\n";
    scratch.write("old.toml", table);
    let diff = || scratch.dxtab(["diff", "old.toml", "-"]);
    diff().stdin(table.replace("i32", "i64")).refuses().prints("1 difference, 1 breaking");
    let mistaken = diff().stdin(table.replace("i32", "Handel")).refuses();
    assert_eq!(mistaken.says("`Handel`").stderr.matches("error").count(), 1);
}

#[test]
fn a_change_that_keeps_every_list_of_types_is_told() {
    let builtin = |keys: &str| format!("[builtin.__builtin_dx_mine]\n{keys}");
    let fixed = |keys| builtin(&format!("sig = '(x: float) -> float'\nlower = 'x'\n{keys}"));
    let generic =
        |keys| builtin(&format!("sig = '(x: T) -> T'\noverloads.T = ['int', 'uint']\n{keys}"));
    let forms = |pairs: [(&str, &str); 2]| {
        let form = |(t, u)| {
            format!(
                "[[rule.'dx.mine']]\nsig = '(x: T, y: U) -> T'\nlower = 'x'\noverloads = {{ T = ['{t}'], U = ['{u}'] }}\n"
            )
        };
        pairs.map(form).concat()
    };
    let scaled =
        |k| format!("const.K = {k}\n[rule.'dx.mine']\nsig = '(x: f32) -> f32'\nlower = 'x * K'");
    let fields = |a, b| format!("[struct.Span]\nfields = '({a}: f32, {b}: f32)'");
    let for_llvm = |line| format!("[op.Own]\nopcode = 999\nsig = '() -> void'\n[llvm]\n{line}");
    let in_std = |line| builtin(&format!("prototype = 'int()'\n{line}"));
    let cases = [
        (fixed(""), fixed("convert = false"), "breaking: loses conversions for operand `1`"),
        (fixed("features = 'a'"), fixed("features = 'b'"), "breaking: features changed"),
        (in_std("namespace = 'std'"), in_std(""), "breaking: namespace changed"),
        (
            generic("lower = 'x'\nalso_in_c.T = ['double']"),
            generic("lower = 'x'"),
            "breaking: loses in C the type `double`",
        ),
        (
            generic("lower = { Signed = 'x', Unsigned = '!x' }"),
            generic("lower = { Signed = '!x', Unsigned = 'x' }"),
            "  rule for `int` changed from `x` to `!x`",
        ),
        (
            forms([("f32", "i32"), ("f16", "i16")]),
            forms([("f32", "i16"), ("f16", "i32")]),
            "breaking: loses the overload `f16, i16`, `f32, i32`",
        ),
        (scaled(2.5), scaled(3.5), "  constant changed from `2.5` to `3.5`"),
        (fields("low", "high"), fields("high", "low"), "breaking: field `low` moved from 0 to 1"),
        (for_llvm("ops = ['Own']"), for_llvm("ops = []"), "breaking: LLVM no longer gets it"),
        (
            for_llvm("ops = ['Own']"),
            for_llvm("op.Own.name = 'Mine'"),
            "breaking: name changed from `Own` to `Mine`",
        ),
    ];
    let scratch = Scratch::new();
    for (old, new, told) in cases {
        scratch.write("old.toml", format!("format = 1\n{old}"));
        let diff = scratch.dxtab(["diff", "old.toml", "-"]).stdin(format!("format = 1\n{new}"));
        diff.exits(told.starts_with("breaking").into()).prints(told);
    }
}

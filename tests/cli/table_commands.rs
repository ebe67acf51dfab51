//! `init`, `check`, `gen` and `emit`, and the flags that choose tables.

use crate::support::{Scratch, dxtab, read};

const NOP: &str = "format = 1\n[op.Nop]\nopcode = 0x8000_0100\nsig = \"() -> void\"\n";

#[test]
fn init_writes_tables_that_check_and_the_schema_that_they_name() {
    let scratch = Scratch::new();
    scratch.dxtab(["init", "new/tables"]).succeeds().prints("ops.toml");
    for name in ["ops.toml", "builtins.toml"] {
        let table = scratch.read(format!("new/tables/{name}"));
        assert_eq!(table, read(name));
        let schema = table.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        assert_eq!(scratch.read(format!("new/tables/{schema}")), read(schema));
    }
    let check = dxtab(["check", "--table", "ops.toml", "--table", "builtins.toml"]);
    check.in_folder(scratch.path("new/tables")).succeeds().prints("no mistakes");
}

#[test]
fn init_never_overwrites() {
    let scratch = Scratch::new();
    scratch.write("builtins.toml", "mine");
    scratch.dxtab(["init"]).refuses().says("builtins.toml` already exists");
    assert_eq!((scratch.list(".").len(), scratch.read("builtins.toml")), (1, "mine".into()));
}

#[test]
fn table_replaces_and_extend_adds() {
    let names = |flag| {
        let ops = dxtab(["emit", "json", flag, "-"]).stdin(NOP).succeeds().json()["ops"].take();
        ["Sin", "Nop"].map(|name| ops.as_array().unwrap().iter().any(|op| op["name"] == name))
    };
    assert_eq!([names("--table"), names("--extend")], [[false, true], [true, true]]);
    let clash = dxtab(["check", "--extend", "-"]).stdin(NOP.replace("0x8000_0100", "13")).refuses();
    clash.says("<stdin>:3:10").says("<built-in ops.toml>:");
}

#[test]
fn a_table_that_needs_the_built_in_ops_is_told_so() {
    dxtab(["check", "--table", "builtins.toml"]).refuses().says("need the built-in ops");
}

#[test]
fn an_extension_s_slips_get_their_own_words() {
    let check = |text: &str| dxtab(["check", "--extend", "-"]).stdin(text).refuses();
    check("format = 1\n[target.dxill]").says("did you mean `dxil`?");
    check(&format!("{NOP}{}", NOP.replace("Nop", "Two").replace("format = 1", "")))
        .says("opcode 0x80000100");
    let far = dxtab(["sema", "__builtin_dx_median3"]).refuses();
    assert!(!far.says("--extend").stderr.contains("did you mean"));
}

#[test]
fn a_table_without_its_flag_gets_the_way_out() {
    dxtab(["check", "my.toml"]).exits(2).says("--extend my.toml");
}

#[test]
fn gen_check_finds_missing_and_stale_files_and_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("nop.toml", NOP);
    let generate = || scratch.dxtab(["gen", "--out-dir", "out", "--table", "nop.toml"]);
    generate().arg("--check").refuses().says("is missing");
    assert_eq!(scratch.list("."), ["nop.toml"]);
    generate().succeeds().prints("dxtab.html");
    generate().arg("--check").succeeds();
    assert_eq!(generate().succeeds().stdout, "");
    scratch.write("out/dxtab.h", scratch.read("out/dxtab.h").replace('\n', "\r\n"));
    generate().arg("--check").succeeds();
    scratch.write("out/dxtab.json", "edited");
    generate().arg("--check").refuses().says("dxtab.json` is stale");
    assert_eq!(scratch.read("out/dxtab.json"), "edited");
}

#[test]
fn gen_changes_no_file_if_one_cannot_be_written() {
    let scratch = Scratch::new();
    scratch.write("nop.toml", NOP);
    scratch.write("out/dxtab.rs", "old");
    scratch.write("out/dxtab.html/in-the-way", "");
    scratch
        .dxtab(["gen", "--out-dir", "out", "--table", "nop.toml"])
        .refuses()
        .says("it is a folder");
    assert_eq!(scratch.read("out/dxtab.rs"), "old");
    assert_eq!(scratch.list("out"), ["dxtab.html", "dxtab.rs"]);
}

#[test]
fn the_schema_describes_every_field() {
    let schema = dxtab(["emit", "schema", "--table", "-"]).stdin(NOP).succeeds().json();
    let types = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let fields: Vec<_> =
        types.filter_map(|each| each["properties"].as_object()).flatten().collect();
    assert!(fields.iter().any(|(name, _)| *name == "opcode"));
    for (name, field) in fields {
        assert!(field["description"].is_string(), "`{name}` has no description");
    }
}

#[test]
fn every_link_in_the_reference_has_exactly_one_target() {
    let page = dxtab(["emit", "html"]).succeeds().stdout;
    let values = |start| page.split(start).skip(1).map(|rest| rest.split('"').next().unwrap());
    let mut targets = std::collections::BTreeSet::new();
    assert!(values(" id=\"").all(|id| targets.insert(id)) && targets.contains("Countbits"));
    for link in values(" href=\"").filter(|link| *link != "data:,") {
        assert!(link.strip_prefix('#').is_some_and(|id| targets.contains(id)), "{link}");
    }
}

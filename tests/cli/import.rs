//! `dxtab import`, on dumps of the `.td` files in `tests/tablegen`.

use dxtab::import::from_json;
use dxtab_runtime::Table;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::support::{Scratch, dxtab, read};

const OPS: &str = "tests/tablegen/ops.json";
const BUILTINS: &str = "tests/tablegen/builtins.json";

fn records(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn emit(kind: &str, table: &str) -> String {
    dxtab(["emit", kind, "--table", "-"]).stdin(table).succeeds().stdout
}

/// With no reference, so that the snapshots do not follow the built-in table.
fn table_of(path: &str) -> String {
    from_json(path, read(path).as_bytes(), &Table::default()).unwrap().table
}

#[test]
fn ops_become_a_table_and_an_inc_file() {
    let table = table_of(OPS);
    snapbox::assert_data_eq!(&table, snapbox::file!["../tablegen/ops.toml"].raw());
    let inc = emit("llvm-ops", &table);
    snapbox::assert_data_eq!(inc, snapbox::file!["../tablegen/ops.inc"].raw());
}

#[test]
fn builtins_become_a_table_and_an_inc_file() {
    let table = table_of(BUILTINS);
    snapbox::assert_data_eq!(&table, snapbox::file!["../tablegen/builtins.toml"].raw());
    let inc = emit("clang-builtins", &table);
    snapbox::assert_data_eq!(inc, snapbox::file!["../tablegen/builtins.inc"].raw());
}

#[test]
fn the_built_in_table_lends_structs() {
    let imported = dxtab(["import", OPS]).succeeds();
    imported.prints("-> ResRet<T>\"").prints("[struct.Handle]");
    assert_eq!(imported.stderr, "");
    assert_eq!(emit("llvm-ops", &imported.stdout), read("tests/tablegen/ops.inc"));
}

#[test]
fn editing_an_entry_changes_the_output() {
    let table = table_of(OPS);
    for (old, new, row) in [
        ("from = \"sin\"", "from = \"cos\"", "(dxil::OpCode::Sine, Intrinsic::cos, )"),
        ("\"noduplicate\", ", "", "(dxil::OpCode::Halt, 1, 6, false, true, false, false)"),
        ("before = \"1.6\"", "before = \"1.7\"", "{{1, 7}, ShaderKind::removed}"),
        ("[\"i64\"]", "[\"f64\"]", "OverloadKind::FLOAT | OverloadKind::DOUBLE}"),
        ("arg1 = 3", "arg1 = 2", "{IntrinArgSelect::Type::I8, 2}"),
        ("[llvm]", "[op.Fresh]\nopcode = 1\nsig = \"() -> i8\"\n[llvm]", "DXIL_OPCLASS(fresh)"),
    ] {
        assert!(!read("tests/tablegen/ops.inc").contains(row), "{row}");
        assert!(emit("llvm-ops", &table.replace(old, new)).contains(row), "{row}");
    }
}

#[test]
fn what_is_left_out_is_named() {
    let mut ops = records(OPS);
    ops["Sine"]["Latency"] = json!(4);
    dxtab(["import", "-"]).stdin(ops.to_string()).succeeds().says("the field `Latency`");
    let imported = dxtab(["import", BUILTINS]).succeeds();
    imported.says("`Nameless` gives clang no name").says("`Scan` has `Features`");
}

#[test]
fn a_mistake_in_the_records_is_kept_and_named() {
    let mut ops = records(OPS);
    ops["Halt"]["OpCode"] = json!(13);
    let imported = dxtab(["import", "-"]).stdin(ops.to_string()).succeeds();
    imported.says("warning").says("opcode 13");
    dxtab(["check", "--table", "-"]).stdin(imported.stdout).refuses().says("opcode 13");
}

#[test]
fn an_op_that_llvm_numbers_wrongly_still_emits() {
    let text = read(OPS).replace("\"Halt\"", "\"Cos\"");
    let table = dxtab(["import", "-"]).stdin(text).succeeds().stdout;
    assert!(emit("llvm-ops", &table).contains("DXIL_OPCODE(900, Cos)"));
}

#[test]
fn unrelated_records_change_nothing() {
    let mut ops = records(OPS);
    for number in 0..2000 {
        ops[format!("other\"{}", number % 7)] = json!({ "a": [1, { "def": "nowhere" }] });
        ops[format!("other{number}")] = json!({ "a": [1, { "def": "nowhere" }] });
    }
    let text = serde_json::to_string_pretty(&ops).unwrap();
    assert_eq!(from_json("-", text.as_bytes(), &Table::default()).unwrap().table, table_of(OPS));
}

#[test]
fn malformed_records_are_refused_and_write_nothing() {
    let with = |pointer: &str, value: Value| {
        let mut ops = records(OPS);
        *ops.pointer_mut(pointer).unwrap() = value;
        ops.to_string()
    };
    for (text, message) in [
        ("{\n  \"a\": [1,,]\n}".into(), "in.json:2:11"),
        ("[]".into(), "not a JSON dump"),
        ("{}".into(), "no `!instanceof`"),
        (r#"{"!instanceof": {}}"#.into(), "no records of DXIL ops"),
        (with("/!tablegen_json_version", json!(2)), "version 2"),
        (with("/Sine", json!(7)), "\"Sine\", which is not a record"),
        (with("/Sine/OpCode", json!(-13)), "`Sine` has the opcode -13"),
        (with("/Sine/result", Value::Null), "`Sine` has no value for `result`"),
        (with("/Sine/result/def", json!("Nowhere")), "not a record of this dump"),
        (with("/Sine/stages", json!([])), "empty list of stages"),
    ] {
        let scratch = Scratch::new();
        scratch.write("in.json", text);
        scratch.dxtab(["import", "in.json", "-o", "out.toml"]).refuses().says(message);
        assert_eq!(scratch.list(""), ["in.json"]);
    }
}

#[test]
#[cfg(unix)]
fn the_newest_tablegen_on_the_path_is_run() {
    use std::os::unix::fs::PermissionsExt;

    for (plain, newest) in [("14.0.6", "22"), ("23.1.0", "23.1.0")] {
        let bin = Scratch::new();
        for (name, version) in
            [("llvm-tblgen", plain), ("llvm-tblgen-9", "9"), ("llvm-tblgen-22", "22")]
        {
            let script = format!(
                "#!/bin/sh\n[ \"$1\" = --version ] && echo 'LLVM version {version}' && exit\n\
                 echo 'ran {version}' >&2\nexit 1\n"
            );
            let file = bin.write(name, script);
            std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
        }
        let import = dxtab(["import", "tests/tablegen/ops.td"]).env("PATH", bin.path(""));
        import.refuses().says(&format!("ran {newest}"));
    }
}

#[test]
fn a_td_file_needs_tablegen() {
    let import = || dxtab(["import", "tests/tablegen/ops.td"]);
    let empty = Scratch::new();
    import().env("PATH", empty.path("")).refuses().says("needs `llvm-tblgen`").says("--tblgen");
    import().arg("--tblgen").arg(empty.path("absent")).refuses().says("cannot run");
}

fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, inner)| (key.clone(), inner));
    let items =
        value.as_array().into_iter().flatten().zip(0..).map(|(inner, n)| (format!("{n}"), inner));
    for (key, inner) in fields.chain(items) {
        all.push(format!("{at}/{key}"));
        pointers(inner, &format!("{at}/{key}"), all);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Whatever is imported either emits, or came with a warning.
    #[test]
    fn scrambled_records_never_fail_silently(
        (path, kind) in prop::sample::select(vec![(OPS, "llvm-ops"), (BUILTINS, "clang-builtins")]),
        moves in prop::collection::vec(any::<(Index, Index)>(), 1..4),
    ) {
        let mut dump = records(path);
        let mut places = Vec::new();
        pointers(&dump, "", &mut places);
        for (from, to) in moves {
            let value = dump.pointer(from.get::<String>(&places)).cloned().unwrap_or_default();
            if let Some(place) = dump.pointer_mut(to.get::<String>(&places)) {
                *place = value;
            }
        }
        if let Ok(imported) = from_json(path, dump.to_string().as_bytes(), &Table::default()) {
            let emitted = dxtab(["emit", kind, "--table", "-"]).stdin(imported.table).run();
            let warned = imported.warnings.iter().any(|warning| warning.to_string().contains("mend it"));
            prop_assert!(emitted.status == Some(0) || warned && emitted.status == Some(1), "{}", emitted);
        }
    }
}

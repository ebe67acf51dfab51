//! `dxtab explain`

use dxtab_runtime::TABLE;

use crate::support::dxtab;

fn explain(query: &str) -> String {
    dxtab(["explain", query]).succeeds().stdout
}

#[test]
fn an_op_has_its_overloads_its_paths_and_an_example() {
    snapbox::assert_data_eq!(
        explain("Countbits"),
        snapbox::file!["../explain/countbits.txt"].raw()
    );
}

#[test]
fn every_spelling_finds_the_same_entry() {
    for spellings in [
        &["Countbits", "CBits", "31", "0x1F", "0x1f"][..],
        &["0x8000_0001", "2147483649", "-2147483647"],
        &["llvm.dx.fdot", "dx.fdot", "@llvm.dx.fdot.v3f32", "dx.fdot.v3f32"],
        &["Dot2AddHalf", "dx.op.dot2AddHalf.f32"],
    ] {
        let first = explain(spellings[0]);
        assert!(spellings.iter().all(|spelling| explain(spelling) == first), "{spellings:?}");
    }
}

#[test]
fn a_suffix_chooses_the_example_s_overload() {
    assert!(explain("llvm.ctpop.v2i64").contains("call i32 @dx.op.unaryBits.i64(i32 31"));
    assert!(explain("llvm.dx.fdot.v4f16").contains("@dx.op.dot4.f16"));
}

#[test]
fn a_builtin_is_found_by_its_hlsl_name_and_shows_its_path() {
    let shown = explain("dot2add");
    assert_eq!(shown, explain("__builtin_dx_dot2add"));
    assert!(shown.contains("__builtin_dx_dot2add → llvm.dx.dot2add → Dot2AddHalf"));
    assert!(shown.contains("call float @dx.op.dot2AddHalf.f32(i32 162"));
}

#[test]
fn reserved_slots_and_enums_are_explained() {
    assert!(explain("226").starts_with("Reserved0 (reserved"));
    assert!(explain("WaveOpKind").contains("Max = 3"));
}

#[test]
fn a_near_miss_suggests_names() {
    for (query, meant) in [
        ("countbit", "`Countbits`"),
        ("roundne", "`Round_ne`"),
        ("llvm.ctpopp.i32", "`llvm.ctpop`"),
        ("dot2ad", "`Dot2AddHalf`"),
        ("9999", "nearest in use"),
    ] {
        dxtab(["explain", query]).refuses().says(meant);
    }
    dxtab(["explain", "4294967296"]).refuses().says("32-bit");
    dxtab(["explain", ""]).refuses();
}

#[test]
fn an_extension_is_explained_with_its_own_lowering_and_its_text_is_inert() {
    let table = "format = 1\n[op.Twice]\nopcode = 0x8000_0100\ndoc = \"\\u001B[2J\"\nsig = \"(x: i32) -> i32\"\nfrom = \"my.twice\"";
    let shown = dxtab(["explain", "my.twice", "--extend", "-"]).stdin(table).succeeds();
    shown.prints("llvm.my.twice → Twice").prints("@dx.op.twice(i32 -2147483392").prints("␛[2J");
}

#[test]
fn everything_that_lowers_to_code_has_an_example() {
    let has_example =
        |name: &str| dxtab::explain::explain(&TABLE, name).unwrap().contains("Example");
    let mut names = Vec::new();
    for op in TABLE.all_ops() {
        if op.has_effect() || !op.signature().ends_with("-> void") {
            names.push(op.name().to_owned());
        }
    }
    for rule in TABLE.all_rules() {
        if rule.formula().is_some() || rule.ops().next().is_some() {
            names.push(format!("llvm.{}", rule.intrinsic()));
        }
    }
    // It becomes an operand of another call, rather than a call of its own.
    names.push("llvm.dx.resource.nonuniformindex".into());
    for builtin in TABLE.all_builtins().filter(|builtin| builtin.has_lowering()) {
        names.push(builtin.name().to_owned());
    }
    names.retain(|name| !has_example(name));
    assert_eq!(names, [""; 0]);
}

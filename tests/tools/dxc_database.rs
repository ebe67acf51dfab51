//! `dxtab import hctdb.py`, on a small database in DXC's layout.

use crate::support::{Finished, Scratch, dxtab, read};

const DATABASE: &str = "tests/dxc/hctdb.py";

fn import_changed(old: &str, new: &str) -> Finished {
    let text = read(DATABASE);
    assert!(text.contains(old), "{old}");
    let scratch = Scratch::new();
    scratch.write("hctdb.py", text.replace(old, new));
    // Python must not take this for its own module.
    scratch.write("json.py", "raise SystemExit(3)");
    let finished = scratch.dxtab(["import", "hctdb.py"]).run();
    assert_eq!(scratch.list("."), ["hctdb.py", "json.py"]);
    finished
}

#[test]
#[ignore = "needs Python"]
fn the_database_becomes_a_table() {
    let import = dxtab(["import", DATABASE]).succeeds();
    import.says("loading");
    assert_eq!(import.stderr.matches("warning").count(), 1, "{}", import.stderr);
    snapbox::assert_data_eq!(import.stdout, snapbox::file!["../dxc/imported.toml"].raw());
}

#[test]
#[ignore = "needs Python"]
fn the_older_layout_gives_the_same_table() {
    let counts = "dxil_version_info = {(1, 0): {'NumOpCodes': 137}, (1, 1): {'NumOpCodes': 139}}";
    let older = format!("instr = OPS\n    {counts}\n    def unused(self)");
    let import = import_changed("def get_dxil_ops(self)", &older);
    assert_eq!(import.stdout, read("tests/dxc/imported.toml"));
}

#[test]
#[ignore = "needs Python"]
fn what_cannot_be_read_is_refused() {
    for (old, new, message) in [
        ("class db_dxil", "class other", "it has no class `db_dxil`"),
        ("OPS = [", "OPS = [[", "SyntaxError"),
        ("\"fi<f\"", "\"fq\"", "`WaveMedian` has the overload `q`"),
        ("\"nd\"", "\"cold\"", "`MatrixSpill` has the attribute `cold`"),
        ("$x_gs1", "$tensor", "`MatrixSpill` has the type `$tensor`"),
        ("max_value=3", "max_value='3'", "has a layout that dxtab does not know"),
    ] {
        let import = import_changed(old, new);
        assert_eq!((import.status, &*import.says(message).stdout), (Some(1), ""));
    }
}

#[test]
#[ignore = "needs Python"]
fn what_is_left_out_or_wrong_is_warned_of() {
    for (old, new, message) in [
        ("is_wave=True", "is_cold=True", "`WaveMedian` has `is_cold`, which is left out"),
        ("\"fouri32\"", "\"tensor\"", "the fields of `tensor`"),
        ("\"$o_i1\"", "\"i1\"", "`IsNaN` yields one scalar for a vector"),
        ("\"vertex\"", "\"tile\"", "mend it there before you compare"),
    ] {
        import_changed(old, new).says(message).prints("[op.WaveMedian]");
    }
}

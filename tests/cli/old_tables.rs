//! What lowering takes from a table, and what it does where an older table is silent.

use crate::support::dxtab;

#[test]
fn a_table_of_the_first_release_gives_what_the_built_in_one_does() {
    let lower = || dxtab(["lower", "tests/tables/needs-new-facts.ll", "--emit", "dxil-text"]);
    let built_in = lower().succeeds();
    // AdvancedTextureOps, ResourcesMayNotAlias and TypedUavLoadAdditionalFormats.
    built_in.prints(&format!("i64 {}", 0x6_0000_2000_u64));
    let old = lower().args(["--table", "tests/tables/first-release.toml"]).succeeds();
    assert_eq!(old.stdout, built_in.stdout);
}

//! What the fuzz targets demand of any input.

mod mutate;
#[path = "../codegen/tests/it/rule_calls.rs"]
pub mod rule_calls;

use dxtab_codegen::{Error, Loader, Tables};
use dxtab_runtime::lower::{Options, lower, reprint};
use dxtab_table::Version;

pub use crate::mutate::mutate;

/// Loads one entry beside `table.toml`. An error must have a position.
pub fn load_entry(entry: &str) -> Option<Tables> {
    let loader = Loader::new()
        .table("table.toml", include_str!("table.toml"))
        .table("fuzz.toml", format!("format = 1\n{entry}"));
    let is_placed = |error: &Error| assert!(!error.diagnostics()[0].labels.is_empty(), "{error}");
    // The parser of formulas frees their text only when its thread ends.
    let loaded = std::thread::scope(|scope| scope.spawn(|| loader.load()).join().unwrap());
    loaded.inspect_err(is_placed).ok()
}

/// The text as a TOML string.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// What the checker accepted for `intrinsic` must give valid IR.
pub fn lower_calls(tables: &Tables, intrinsic: &str) {
    let mut options = Options::default();
    options.table = tables.table();
    for version in [Version::FIRST, Version::NEWEST] {
        let rules = options.table.rules_named(intrinsic).iter();
        let calls =
            rules.flat_map(|rule| rule_calls::calls_of(options.table, rule, version)).take(4);
        if let Ok(lowered) =
            lower(rule_calls::module_of(&calls.collect::<Vec<_>>(), version), &options)
        {
            reprint(&lowered.output, &options).unwrap();
        }
    }
}

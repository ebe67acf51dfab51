//! Any text as a rule: its signature on the first line, and then its formula.

#![no_main]

use dxtab_fuzz::{load_entry, lower_calls, quoted};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((sig, formula)) = text.split_once('\n') else { return };
    let types = if formula.contains('.') { "['f16', 'f32']" } else { "['i8', 'i24', 'Int']" };
    let overloads =
        if sig.contains('T') { format!("overloads.T = {types}") } else { String::new() };
    let entry = format!(
        "[rule.'dx.fuzz']\nsig = {}\n{overloads}\nlower = {}",
        quoted(sig),
        quoted(formula)
    );
    if let Some(tables) = load_entry(&entry) {
        lower_calls(&tables, "dx.fuzz");
    }
});

//! Any text as a rule: its signature on the first line, its overloads on the second, and then its
//! formula.

#![no_main]

use dxtab_fuzz::{load_entry, lower_calls, quoted};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((sig, rest)) = text.split_once('\n') else { return };
    let Some((overloads, formula)) = rest.split_once('\n') else { return };
    let sig = quoted(sig);
    let formula = quoted(formula);
    let entry =
        format!("[rule.'dx.fuzz']\nsig = {sig}\noverloads = {{ {overloads} }}\nlower = {formula}");
    if let Some(tables) = load_entry(&entry) {
        lower_calls(&tables, "dx.fuzz");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dxtab_fuzz::mutate(data, size, max_size, seed)
});

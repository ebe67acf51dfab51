//! Any text as the signature of an op, of a builtin, or as a C prototype. The first line chooses.

#![no_main]

use dxtab_codegen::Output;
use dxtab_fuzz::{load_entry, lower_calls, quoted};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((kind, sig)) = text.split_once('\n') else { return };
    let overloads = if sig.contains('T') { "overloads.T = ['Float', 'Int']" } else { "" };
    let sig = quoted(sig);
    let entry = match kind {
        "op" => format!("[op.Fuzz]\nopcode = 99\nsig = {sig}\n{overloads}"),
        "from" => format!(
            "[op.Fuzz]\nopcode = 99\nsig = {sig}\n{overloads}\nfrom = 'dx.fuzz'\nbuiltin = true"
        ),
        "builtin" => format!("[builtin.__builtin_dx_fuzz]\nsig = {sig}\n{overloads}\nlower = 'a'"),
        _ => format!("[builtin.__builtin_fuzz]\nprototype = {sig}"),
    };
    if let Some(tables) = load_entry(&entry) {
        lower_calls(&tables, "dx.fuzz");
        for output in [Output::Json, Output::CHeader, Output::HlslHeader, Output::ClangBuiltins] {
            drop(tables.emit(output));
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dxtab_fuzz::mutate(data, size, max_size, seed)
});

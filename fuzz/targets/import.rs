//! Any bytes as TableGen's records: no panic in the import, or in using what it writes.

#![no_main]

use dxtab::import;
use dxtab_codegen::{Loader, Output};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(imported) = import::from_json("records.json", bytes, &dxtab_runtime::TABLE) else {
        return;
    };
    if let Ok(tables) = Loader::new().table("imported.toml", imported.table).load() {
        drop((tables.emit(Output::LlvmOps), tables.emit(Output::ClangBuiltins)));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dxtab_fuzz::mutate(data, size, max_size, seed)
});

//! Any bytes as a container or as bitcode: no panic, and a container that we write can be read.

#![no_main]

use dxtab_runtime::inspect::{disassemble, summarize};
use dxtab_runtime::lower::{Emit, Options, lower};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if disassemble("input", bytes).is_err() {
        return;
    }
    drop(summarize("input", bytes));
    let mut options = Options::default();
    options.emit = Emit::Dxil;
    if let Ok(lowered) = lower(bytes, &options) {
        summarize("output", &lowered.output).unwrap();
    }
});

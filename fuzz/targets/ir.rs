//! Any bytes as a module: no panic, and what is printed is valid again.

#![no_main]

use dxtab_runtime::lower::{Emit, Options, lower, reprint};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    let Ok(printed) = reprint(bytes, &options) else { return };
    reprint(&printed.output, &options).unwrap();
    if let Ok(lowered) = lower(bytes, &options) {
        reprint(&lowered.output, &options).unwrap();
        for emit in [Emit::Dxil, Emit::DxilText] {
            options.emit = emit;
            if lower(bytes, &options).is_err() {
                break;
            }
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dxtab_fuzz::mutate(data, size, max_size, seed)
});

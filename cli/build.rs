//! Links the command at a fixed address on Linux, as GCC's own compilers are. Relocating its
//! static tables would otherwise take a third of the time that lowering one shader does.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=cli/build.rs");
    let has = |key: &str, wanted: &str| {
        let values = env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
        values.split(',').any(|value| value == wanted)
    };
    // A static C library needs other start-up files without relocation than with it.
    if has("OS", "linux") && has("ENV", "gnu") && !has("FEATURE", "crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

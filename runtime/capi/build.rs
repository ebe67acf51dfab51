//! Names the shared library for `cargo xtask install-c`, which installs it under that name.
//!
//! An ordinary build gets no name, so that a program can link to the file where Cargo leaves it.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=DXTAB_SONAME");
    let Ok(name) = env::var("DXTAB_SONAME") else { return };
    if env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/{name}");
    } else {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,{name}");
    }
}

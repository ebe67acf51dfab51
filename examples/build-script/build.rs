//! Renders `ops.toml` as Rust, and again whenever it changes.

use std::{env, error::Error, fs, path::Path};

use dxtab_codegen::{Loader, Output};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=ops.toml");
    let tables = Loader::new().table("ops.toml", fs::read_to_string("ops.toml")?).load();
    match tables.and_then(|tables| tables.emit(Output::Rust)) {
        Ok(rust) => fs::write(Path::new(&env::var("OUT_DIR")?).join("ops.rs"), rust)?,
        Err(error) => {
            for line in error.to_string().lines() {
                println!("cargo::error={line}");
            }
        }
    }
    Ok(())
}

//! Compiles each entry point of a WGSL file to `OUT_DIR/NAME.dxil`, at the lowest shader model
//! that has what it uses.
//!
//! ```sh
//! cargo run -p dxtab-naga --example wgsl -- IN.wgsl OUT_DIR
//! ```

mod compile;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use dxtab_runtime::lower::Emit;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, folder] = &arguments[..] else {
        eprintln!("usage: wgsl IN.wgsl OUT_DIR");
        return ExitCode::from(2);
    };
    match run(input, folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{}: {error}", input.display());
            ExitCode::FAILURE
        }
    }
}

fn run(input: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(input)?;
    let file_name = input.display().to_string();
    let mut containers = Vec::new();
    for shader in compile::entry_points(&file_name, &text)? {
        let (_, container) = shader.at_lowest_model(&file_name, &text, Emit::Dxil)?;
        containers.push((folder.join(format!("{}.dxil", shader.name())), container));
    }
    fs::create_dir_all(folder)?;
    for (path, container) in containers {
        fs::write(path, container)?;
    }
    Ok(())
}

//! `cargo xtask gen`: renders the committed outputs from the two root tables.

use std::path::Path;
use std::{fs, io};

use dxtab_codegen::{Diagnostic, Loader, files};

const TABLES: [&str; 2] = ["ops.toml", "builtins.toml"];

pub fn run(root: &Path, check: bool) -> Result<(), Vec<Diagnostic>> {
    let mut loader = Loader::new();
    for name in TABLES {
        let text =
            files::read(&root.join(name), files::LARGEST_TABLE).map_err(|error| vec![error])?;
        loader = loader.table(name, text);
    }
    let tables = loader.load()?;
    // The built-in tables may not even have warnings, since every user would get them.
    let found = dxtab_prover::check::check(tables.table(), tables.origins(), 0);
    if !found.is_empty() {
        return Err(found);
    }
    let mut stale = tables.committed_files()?;
    stale.retain(|file| !is_current(&root.join(&file.path), &file.text));
    if check && !stale.is_empty() {
        let errors =
            stale.iter().map(|file| Diagnostic::error(format!("`{}` is stale", file.path)));
        return Err(errors.map(|error| error.help("run `cargo xtask gen`")).collect());
    }
    for file in &stale {
        let path = root.join(&file.path);
        replace(&path, &file.text).map_err(|error| {
            vec![Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))]
        })?;
        anstream::eprintln!("wrote {}", file.path);
    }
    Ok(())
}

/// A checkout on Windows may have other line ends, which do not make a file stale.
fn is_current(path: &Path, text: &str) -> bool {
    fs::read_to_string(path).is_ok_and(|old| old.replace("\r\n", "\n") == text)
}

/// Writes beside the file and then renames, so that an interrupted run leaves the old file whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let temporary = path.with_added_extension("tmp");
    fs::write(&temporary, text)?;
    fs::rename(&temporary, path)
}

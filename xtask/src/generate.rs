//! `cargo xtask gen`: renders the committed outputs from the two root tables.

use std::path::Path;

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
    stale.retain(|file| !files::is_current(&root.join(&file.path), &file.text));
    if check && !stale.is_empty() {
        let errors =
            stale.iter().map(|file| Diagnostic::error(format!("`{}` is stale", file.path)));
        return Err(errors.map(|error| error.help("run `cargo xtask gen`")).collect());
    }
    let mut batch = files::Batch::default();
    let staged = stale.iter().try_for_each(|file| {
        let path = root.join(&file.path);
        files::create_folder(path.parent().unwrap_or(root))?;
        batch.add(&path, &file.text)
    });
    staged.and_then(|()| batch.commit()).map_err(|error| vec![error])?;
    stale.iter().for_each(|file| anstream::eprintln!("wrote {}", file.path));
    Ok(())
}

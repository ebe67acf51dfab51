//! `cargo xtask install-c`: builds the C libraries, and installs them with their headers, a
//! pkg-config file and a CMake package. Nothing in them names the prefix, so it can be moved.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

const LIBRARY: &str = "libdxtab_capi";
/// It changes only with a release that programs must be linked again for.
const ABI_VERSION: u32 = 0;

pub fn run(root: &Path, prefix: &Path, profile: &str) -> io::Result<()> {
    if !cfg!(unix) {
        let message = "`install-c` needs Unix; here, run `cargo build --release -p dxtab-capi`";
        return Err(io::Error::other(message));
    }
    let soname = if cfg!(target_vendor = "apple") {
        format!("{LIBRARY}.{ABI_VERSION}{DLL_SUFFIX}")
    } else {
        format!("{LIBRARY}{DLL_SUFFIX}.{ABI_VERSION}")
    };
    let built = build(root, profile, &soname)?;

    let lib = prefix.join("lib");
    let shared = format!("{LIBRARY}{DLL_SUFFIX}");
    let archive = format!("{LIBRARY}.a");
    install(&lib.join(&soname), &fs::read(artifact(&built, &shared)?)?)?;
    install(&lib.join(&archive), &fs::read(artifact(&built, &archive)?)?)?;
    link(&soname, &lib.join(shared))?;

    for header in fs::read_dir(root.join("runtime/include"))? {
        let header = header?;
        // `hlsl.h` is for shaders. On a C compiler's path it would hide clang's own.
        if header.file_name().to_string_lossy().starts_with("dxtab") {
            install(&prefix.join("include").join(header.file_name()), &fs::read(header.path())?)?;
        }
    }

    install(&lib.join("cmake/dxtab/Dxtab.cmake"), &fs::read(root.join("cmake/Dxtab.cmake"))?)?;
    for (folder, name) in [
        ("pkgconfig", "dxtab.pc"),
        ("cmake/dxtab", "dxtabConfig.cmake"),
        ("cmake/dxtab", "dxtabConfigVersion.cmake"),
    ] {
        let template = fs::read_to_string(root.join(format!("runtime/capi/install/{name}.in")))?;
        let text = template.replace("@VERSION@", env!("CARGO_PKG_VERSION"));
        install(&lib.join(folder).join(name), text.replace("@SONAME@", &soname).as_bytes())?;
    }
    Ok(())
}

/// Builds the libraries, and gives the files that Cargo made.
fn build(root: &Path, profile: &str, soname: &str) -> io::Result<Vec<PathBuf>> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(root)
        .args(["build", "--package", "dxtab-capi", "--profile", profile])
        .args(["--message-format", "json-render-diagnostics"])
        .env("DXTAB_SONAME", soname)
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(io::Error::other("the libraries could not be built"));
    }

    let mut files = Vec::new();
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter() {
        let message: serde_json::Value = message?;
        let names = message["filenames"].as_array().into_iter().flatten();
        files.extend(names.filter_map(|name| name.as_str()).map(PathBuf::from));
    }
    Ok(files)
}

fn artifact<'f>(files: &'f [PathBuf], name: &str) -> io::Result<&'f PathBuf> {
    let found = files.iter().find(|file| file.ends_with(name));
    found.ok_or_else(|| io::Error::other(format!("Cargo built no `{name}`")))
}

/// Writes a new file and renames it, since a running program may have the old library mapped.
fn install(path: &Path, contents: &[u8]) -> io::Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let new = path.with_added_extension("new");
        fs::write(&new, contents)?;
        fs::rename(new, path)
    };
    write()
        .map_err(|error| io::Error::other(format!("cannot write `{}`: {error}", path.display())))?;
    println!("{}", path.display());
    Ok(())
}

/// Makes `path` a symbolic link to `target`.
fn link(target: &str, path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, path)?;
    println!("{} -> {target}", path.display());
    Ok(())
}

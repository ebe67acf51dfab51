//! Runs clang on HLSL. Each run reads the library, some macros, the user's source and perhaps some
//! code of ours, in that order.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::clang::{Clang, Output};
use super::messages::{LIBRARY_FILE, MACROS_FILE};
use super::orientation::Orientation;
use super::preprocessed::Preprocessed;
use super::{Invocation, Result};
use crate::files;

/// An entry point that no shader has, so that clang checks none.
const NO_ENTRY: &str = "__dxtab_none";

pub(super) struct FrontEnd<'f> {
    clang: &'f Clang,
    invocation: &'f Invocation<'f>,
    /// Holds the library and the macros.
    folder: tempfile::TempDir,
    /// The order of the matrices that state none, for the next run.
    pub orientation: Orientation,
}

impl<'f> FrontEnd<'f> {
    pub fn new(clang: &'f Clang, invocation: &'f Invocation<'f>) -> Result<Self> {
        let folder = tempfile::tempdir()
            .map_err(|error| vec![files::write_error(&std::env::temp_dir(), &error)])?;
        let front_end = Self { clang, invocation, folder, orientation: invocation.orientation };
        front_end.write(LIBRARY_FILE, invocation.library)?;
        Ok(front_end)
    }

    pub fn preprocess(&self) -> Result<Preprocessed> {
        Ok(Preprocessed::new(self.run(NO_ENTRY, "", &["-E"], "")?.text))
    }

    pub fn dump_syntax_tree(&self, macros: &str) -> Result<String> {
        Ok(self.run(NO_ENTRY, macros, &["-ast-dump"], "")?.text)
    }

    /// IR that is ready for the optimizer, but has not been through it.
    pub fn emit_ir(&self, entry: &str, macros: &str, appended: &str) -> Result<Output> {
        let level = self.invocation.optimization_flag();
        let flags =
            ["-emit-llvm", &level, "-disable-llvm-passes", "-debug-info-kind=line-tables-only"];
        self.run(entry, macros, &flags, appended)
    }

    /// Whether a file is one of the temporary ones.
    pub fn wrote(&self, file: &Path) -> bool {
        file.starts_with(self.folder.path())
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path(name);
        std::fs::write(&path, text).map_err(|error| vec![files::write_error(&path, &error)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(&self, entry: &str, macros: &str, flags: &[&str], appended: &str) -> Result<Output> {
        // The user's macros come after the library, so that `-D N=4` cannot spoil it.
        let mut macros = macros.to_owned();
        for (name, text) in &self.invocation.defines {
            let without_parameters = name.split('(').next().unwrap_or(name);
            macros += &format!("#undef {without_parameters}\n#define {name} {text}\n");
        }
        self.write(MACROS_FILE, &macros)?;

        let mut arguments = self.language_flags(entry);
        arguments.extend(flags.iter().map(OsString::from));
        let source = self.invocation.source;
        for file in [&self.path(LIBRARY_FILE), &self.path(MACROS_FILE), source] {
            arguments.extend(["-include".into(), file.into()]);
        }
        for folder in self.invocation.include_folders {
            arguments.extend(["-I".into(), folder.into()]);
        }
        arguments.extend(["-I".into(), folder_of(source).into()]);
        self.clang.run(arguments, appended)
    }

    fn language_flags(&self, entry: &str) -> Vec<OsString> {
        let triple = self.invocation.triple();
        let mut flags = vec!["-triple", &triple, "-x", "hlsl", "-hlsl-entry", entry];
        flags.extend(["-std=hlsl202x", "-fdx-no-source-metadata", self.orientation.flag()]);
        // HLSL may pass a value that is not initialized.
        flags.push("-no-enable-noundef-analysis");
        // DXC is silent about conversions, and about attributes that only it knows.
        flags.extend(["-Wno-conversion", "-Wno-unknown-attributes", "-Wno-hlsl-implicit-binding"]);
        if self.invocation.native_16_bit {
            flags.extend(["-fnative-half-type", "-fnative-int16-type"]);
        }
        flags.into_iter().map(OsString::from).collect()
    }
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    }
}

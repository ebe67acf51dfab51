//! Compiles HLSL to LLVM IR that dxtab can lower, by running clang.
//!
//! 1. Clang preprocesses the source. That names the files it depends on, and the words for which
//!    clang needs a macro.
//! 2. If a later step needs it, clang prints its syntax tree.
//! 3. For a vertex or pixel shader, [`bridge`] writes an entry point that calls the user's.
//! 4. Clang makes unoptimized IR, and [`workarounds`] mends what clang got wrong in it.
//! 5. Clang optimizes that IR.
//!
//! The user's source is never rewritten, so every message points into it.

mod ast;
mod bridge;
mod clang;
mod matrices;
mod matrix_uses;
pub mod messages;
mod optimizer;
mod orientation;
mod preprocessed;
mod workarounds;

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use dxtab_table::{Diagnostic, Stage, Table, Target};

use self::ast::Ast;
use self::bridge::Bridge;
pub use self::clang::Clang;
pub use self::orientation::Orientation;
use self::preprocessed::Preprocessed;
pub use self::workarounds::refuse_packed_structs;
use crate::files;

type Result<T> = std::result::Result<T, Vec<Diagnostic>>;

/// One shader, and how to compile it.
pub struct Job<'j> {
    pub source: &'j Path,
    pub target: Target,
    pub entry: &'j str,
    /// Each macro's name and text.
    pub defines: Vec<(&'j str, &'j str)>,
    pub include_folders: &'j [PathBuf],
    /// From 0 to 3.
    pub optimization: u8,
    pub native_16_bit: bool,
    /// Whether float arithmetic must be done as it is written.
    pub strict_floats: bool,
    pub orientation: Orientation,
    pub table: &'j Table,
    /// The text of `hlsl.h`.
    pub library: &'j str,
}

pub struct Compiled {
    pub ir: String,
    /// The source, and every file that it includes.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// An entry point that no shader has, so that clang checks none.
const NO_ENTRY: &str = "__dxtab_none";

pub fn compile(clang: &Clang, job: &Job<'_>) -> Result<Compiled> {
    let mut front_end = FrontEnd::new(clang, job)?;
    let preprocessed = Preprocessed::new(front_end.run(NO_ENTRY, "", &["-E"], "")?.text);
    front_end.orientation = matrices::default_orientation(&preprocessed, job.orientation)?;

    let has_signature = job.target.stage != Stage::Compute;
    let mut bridge = None;
    if has_signature || matrices::are_used(&preprocessed) {
        let macros = bridge::macros(&preprocessed, job.target.stage, bridge::Purpose::Reading);
        let dump = front_end.run(NO_ENTRY, &macros, &["-ast-dump"], "")?.text;
        let ast = Ast::parse(&dump);
        let default = front_end.orientation;
        front_end.orientation =
            matrices::safe_orientation(&preprocessed, &ast, job.entry, default)?;
        if has_signature {
            bridge = Some(Bridge::new(&ast, job, default)?);
        }
    }

    let macros = bridge::macros(&preprocessed, job.target.stage, bridge::Purpose::Compiling);
    let level = format!("-O{}", job.optimization);
    let flags = ["-emit-llvm", &level, "-disable-llvm-passes", "-debug-info-kind=line-tables-only"];
    let output = match &bridge {
        Some(bridge) => front_end.run(bridge::ENTRY, &macros, &flags, &bridge.wrapper())?,
        None => front_end.run(job.entry, &macros, &flags, "")?,
    };
    if !output.text.contains("\"hlsl.shader\"") {
        return Err(vec![messages::no_entry_point(job.entry)]);
    }
    let mut ir = workarounds::mend(&output.text, job.strict_floats);
    if job.optimization > 0 {
        ir = optimizer::run(clang, &ir, &front_end.triple, &level)?;
    }
    if let Some(bridge) = &bridge {
        ir = bridge.complete(&ir);
    }

    let mut inputs = preprocessed.files();
    inputs.retain(|file| !file.starts_with(front_end.folder.path()));
    Ok(Compiled { ir, inputs, warnings: output.warnings })
}

/// Runs clang on the library, some macros, the user's source and a text of ours, in that order.
struct FrontEnd<'f> {
    clang: &'f Clang,
    job: &'f Job<'f>,
    folder: tempfile::TempDir,
    triple: String,
    orientation: Orientation,
}

impl<'f> FrontEnd<'f> {
    fn new(clang: &'f Clang, job: &'f Job<'f>) -> Result<Self> {
        let folder = tempfile::tempdir()
            .map_err(|error| vec![files::write_error(&std::env::temp_dir(), &error)])?;
        let model = job.target.version.shader_model();
        let triple = format!("dxil-pc-shadermodel{model}-{}", job.target.stage.name());
        let front_end = Self { clang, job, folder, triple, orientation: job.orientation };
        front_end.write("hlsl.h", job.library)?;
        Ok(front_end)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).map_err(|error| vec![files::write_error(&path, &error)])?;
        Ok(path)
    }

    fn run(&self, entry: &str, macros: &str, flags: &[&str], last: &str) -> Result<clang::Output> {
        // The user's macros come after the library, so that `-D N=4` cannot spoil it.
        let mut macros = macros.to_owned();
        for (name, text) in &self.job.defines {
            let bare_name = name.split('(').next().unwrap_or(name);
            writeln!(macros, "#undef {bare_name}\n#define {name} {text}").ok();
        }
        let macros = self.write(messages::MACROS, &macros)?;

        let mut words = vec!["-triple", &self.triple, "-x", "hlsl", "-hlsl-entry", entry];
        words.extend(["-std=hlsl202x", "-fdx-no-source-metadata", self.orientation.flag()]);
        // In HLSL, passing a value that is not initialized is no undefined behaviour.
        words.push("-no-enable-noundef-analysis");
        // DXC is silent about conversions, and about attributes that only it knows.
        words.extend(["-Wno-conversion", "-Wno-unknown-attributes", "-Wno-hlsl-implicit-binding"]);
        if self.job.native_16_bit {
            words.extend(["-fnative-half-type", "-fnative-int16-type"]);
        }
        words.extend(flags);
        let mut arguments: Vec<OsString> = words.into_iter().map(OsString::from).collect();
        for file in [&self.folder.path().join("hlsl.h"), &macros, self.job.source] {
            arguments.extend(["-include".into(), file.into()]);
        }
        let beside_source = self.job.source.parent().filter(|it| !it.as_os_str().is_empty());
        let folders = self.job.include_folders.iter().map(PathBuf::as_path);
        for folder in folders.chain([beside_source.unwrap_or(Path::new("."))]) {
            arguments.extend(["-I".into(), folder.into()]);
        }
        self.clang.run(arguments, last)
    }
}

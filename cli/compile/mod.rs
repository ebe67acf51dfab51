//! Compiles HLSL to LLVM IR that dxtab can lower, by running clang.
//!
//! 1. Clang preprocesses the source. That names the files it depends on, and the words for which
//!    clang needs a macro.
//! 2. Clang prints its syntax tree, in which [`workarounds`] looks for code that clang gets wrong.
//! 3. For a vertex or pixel shader, [`bridge`] writes an entry point that calls the user's.
//! 4. Clang makes unoptimized IR, and [`workarounds`] mends what clang got wrong in it.
//! 5. Clang optimizes that IR.
//!
//! The user's source is never rewritten, so every message points into it.

mod ast;
mod bridge;
mod clang;
mod front_end;
pub mod messages;
mod optimizer;
mod orientation;
mod preprocessed;
mod types;
mod workarounds;

use std::path::{Path, PathBuf};

use dxtab_table::{Diagnostic, Stage, Table, Target};

use self::ast::Ast;
use self::bridge::{EntryPoint, Purpose};
pub use self::clang::Clang;
use self::front_end::FrontEnd;
pub use self::orientation::Orientation;
use self::preprocessed::Preprocessed;
use self::types::Types;

type Result<T> = std::result::Result<T, Vec<Diagnostic>>;

/// One shader, and how to compile it.
pub struct Invocation<'i> {
    pub source: &'i Path,
    pub target: Target,
    pub entry: &'i str,
    /// Each macro's name and text.
    pub defines: Vec<(&'i str, &'i str)>,
    pub include_folders: &'i [PathBuf],
    /// From 0 to 3.
    pub optimization: u8,
    pub native_16_bit: bool,
    /// Whether float arithmetic must be done as it is written.
    pub strict_floats: bool,
    pub orientation: Orientation,
    pub table: &'i Table,
    /// The text of `hlsl.h`.
    pub library: &'i str,
}

pub struct Compiled {
    pub ir: String,
    /// The source, and every file that it includes.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

pub fn compile(clang: &Clang, invocation: &Invocation<'_>) -> Result<Compiled> {
    let Invocation { entry, target, .. } = *invocation;
    let mut front_end = FrontEnd::new(clang, invocation)?;
    let source = front_end.preprocess()?;
    let orientation = workarounds::orientation_after_pragmas(&source, invocation.orientation)?;
    front_end.orientation = orientation;

    let dump = front_end.dump_syntax_tree(&macros(&source, target.stage, Purpose::Reading))?;
    let ast = Ast::parse(&dump);
    let types = Types::new(&ast, invocation.native_16_bit);
    workarounds::check(&ast, &types, entry)?;
    front_end.orientation = workarounds::safe_orientation(&source, &ast, entry, orientation)?;
    let mut wrapped = None;
    if target.stage != Stage::Compute {
        let entry_point = EntryPoint::read(&ast, &types, invocation, orientation);
        wrapped = Some(entry_point.map_err(|error| vec![error])?);
    }

    let macros = macros(&source, target.stage, Purpose::Compiling);
    let output = match &wrapped {
        Some(wrapped) => front_end.emit_ir(bridge::ENTRY, &macros, &bridge::wrapper(wrapped))?,
        None => front_end.emit_ir(entry, &macros, "")?,
    };
    if !output.text.contains("\"hlsl.shader\"") {
        return Err(vec![messages::no_entry_point(entry)]);
    }
    let mut ir = workarounds::mend_ir(&output.text, invocation.strict_floats);
    if invocation.optimization > 0 {
        ir = optimize(clang, &ir, invocation)?;
    }
    if let Some(wrapped) = &wrapped {
        ir = bridge::complete(&ir, wrapped, invocation.table);
    }

    let mut inputs = source.files();
    inputs.retain(|file| !front_end.wrote(file));
    Ok(Compiled { ir, inputs, warnings: output.warnings })
}

fn optimize(clang: &Clang, ir: &str, invocation: &Invocation<'_>) -> Result<String> {
    let optimized = optimizer::run(clang, ir, invocation)?;
    // Keeping every loop makes worse code, so that is only the second attempt.
    if workarounds::has_deleted_loop(&optimized) {
        return optimizer::run(clang, &workarounds::keep_loops(ir), invocation);
    }
    Ok(optimized)
}

/// The definitions that come between the library and the user's source.
fn macros(source: &Preprocessed, stage: Stage, purpose: Purpose) -> String {
    workarounds::default_template_arguments(source) + &bridge::macros(source, stage, purpose)
}

impl Invocation<'_> {
    fn triple(&self) -> String {
        let model = self.target.version.shader_model();
        format!("dxil-pc-shadermodel{model}-{}", self.target.stage.name())
    }

    fn optimization_flag(&self) -> String {
        format!("-O{}", self.optimization)
    }
}

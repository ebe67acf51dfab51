//! What a DXIL container holds: its parts, features, bindings and signatures, and its code as text.
//!
//! It reads any compiler's containers, and trusts nothing in them.
//!
//! ```
//! use dxtab_runtime::inspect::summarize;
//! use dxtab_runtime::lower::{Emit, Options, lower};
//!
//! let module = r#"
//! target triple = "dxil-pc-shadermodel6.6-compute"
//! define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
//!   ret void
//! }"#;
//! let mut options = Options::default();
//! options.emit = Emit::Dxil;
//! let container = lower(module, &options)?.output;
//!
//! let summary = summarize("shader.dxil", &container)?;
//! assert_eq!(summary.entry_points[0].threads, Some([8, 4, 1]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bindings;
mod read;
mod summary;

use dxtab_table::Diagnostic;

pub use self::summary::{Binding, EntryPoint, Part, SignatureRow, Summary, Variable};
use crate::input::Binary;

/// Describes a container.
///
/// # Errors
///
/// If `bytes` are not a container, or it is damaged. Messages call it `file_name`.
pub fn summarize(file_name: &str, bytes: &[u8]) -> Result<Summary, Diagnostic> {
    read::summary(&Binary::read(file_name, bytes)?)
}

/// The module of a container, or bare DXIL bitcode, as text. Debug information is left out.
///
/// # Errors
///
/// If `bytes` are neither, or are damaged. Messages call them `file_name`.
pub fn disassemble(file_name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    Binary::read(file_name, bytes)?.module_text()
}

//! What a DXIL container holds.

use dxtab_table::Diagnostic;

/// The module of a container, or bare DXIL bitcode, as text.
///
/// # Errors
///
/// If the input is neither, or is damaged. Messages call it `file_name`.
pub fn disassemble(file_name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    crate::input::Binary::read(file_name, bytes)?.module_text()
}

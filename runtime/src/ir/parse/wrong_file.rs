//! A better error for a file that does not start as LLVM IR, and whose extension says why.

use dxtab_table::Diagnostic;
use dxtab_table::source::Source;

/// Replaces the error about a file's first item, if the file is named like something else.
pub(super) fn explain(source: &Source<'_>, error: Box<Diagnostic>) -> Box<Diagnostic> {
    let (_, extension) = source.name.rsplit_once('.').unwrap_or_default();
    let (kind, help) = match extension.to_ascii_lowercase().as_str() {
        "toml" => (
            "a dxtab table",
            "give a table with `--table` or `--extend`, and the module to lower as the input",
        ),
        "td" => (
            "a TableGen file",
            "`dxtab import` turns a `.td` file into a table; lowering reads the `.ll` files of clang",
        ),
        "hlsl" | "hlsli" | "fx" => {
            ("HLSL source", "run `dxtab compile` on it, or give clang `-S -emit-llvm` to get IR")
        }
        "c" | "cl" | "cpp" | "h" => {
            ("C or HLSL source", "compile it to IR first, with clang's `-S -emit-llvm`")
        }
        _ => return error,
    };
    let message = format!("`{}` looks like {kind}, not LLVM IR", source.name);
    let mut explained = Diagnostic::error(message).help(help);
    explained.labels = error.labels;
    Box::new(explained)
}

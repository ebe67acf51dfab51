//! Telling what a file is when it does not even start as LLVM IR.

use dxtab_table::Diagnostic;
use dxtab_table::source::Source;

/// Bytes at the start of a file that are searched for signs of its kind.
const SAMPLE: usize = 1 << 14;

struct Kind {
    name: &'static str,
    extensions: &'static [&'static str],
    /// What a line of such a file starts with.
    signs: &'static [&'static str],
    help: &'static str,
}

const KINDS: [Kind; 4] = [
    Kind {
        name: "a dxtab table",
        extensions: &["toml"],
        signs: &["format =", "format=", "[op.", "[rule.", "[builtin."],
        help: "give a table with `--table` or `--extend`, and the module to lower as the input",
    },
    Kind {
        name: "a TableGen file",
        extensions: &["td"],
        signs: &["def ", "defvar ", "defset ", "include \"", "multiclass "],
        help: "`dxtab import` turns a `.td` file into a table; lowering reads the `.ll` files of clang",
    },
    Kind {
        name: "HLSL source",
        extensions: &["hlsl", "hlsli", "fx"],
        signs: &[
            "[numthreads",
            "[shader",
            "cbuffer",
            "RW",
            "StructuredBuffer",
            "float4",
            "export ",
        ],
        help: "compile it to IR first: `clang -cc1 -triple dxil-pc-shadermodel6.6-compute -x hlsl \
               -hlsl-entry main -O2 -emit-llvm shader.hlsl -o shader.ll`",
    },
    Kind {
        name: "C or HLSL source",
        extensions: &["c", "cl", "cpp", "h"],
        signs: &["#include", "#define", "void ", "int ", "float ", "typedef ", "struct "],
        help: "compile it to IR first, with clang's `-S -emit-llvm`",
    },
];

/// Replaces the error about a file's first item, if the file looks like something else.
pub(super) fn explain(source: &Source<'_>, error: Box<Diagnostic>) -> Box<Diagnostic> {
    let sample = &source.text[..source.text.floor_char_boundary(SAMPLE)];
    let has_line = |signs: &[&str]| {
        sample.lines().any(|line| signs.iter().any(|sign| line.trim_start().starts_with(sign)))
    };
    if has_line(&["define ", "declare ", "target triple", "; ModuleID"]) {
        return error;
    }
    let extension = source.name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
    let by_name = KINDS.iter().find(|kind| kind.extensions.contains(&extension.as_str()));
    let Some(kind) = by_name.or_else(|| KINDS.iter().find(|kind| has_line(kind.signs))) else {
        return error;
    };
    let message = format!("`{}` looks like {}, not LLVM IR", source.name, kind.name);
    let explained = error.labels.into_iter().fold(Diagnostic::error(message), Diagnostic::label);
    Box::new(explained.help(kind.help))
}

//! The macros that stand in for the words of HLSL that clang does not know.

use std::collections::BTreeSet;
use std::fmt::Write;

use dxtab_table::Stage;

use crate::compile::ast::Node;
use crate::compile::preprocessed::Preprocessed;

/// Clang refuses most system values, even outside the entry point, so they get this prefix.
pub(super) const RENAMED: &str = "DXTAB_";
const ANNOTATION: &str = "dxtab.";

const MODIFIERS: [&str; 5] = ["linear", "centroid", "sample", "noperspective", "nointerpolation"];
/// The templates that HLSL allows without `<...>`, and what they then mean.
const DEFAULTS: [(&str, &str); 4] = [
    ("vector", "vector<float, 4>"),
    ("matrix", "matrix<float, 4, 4>"),
    ("Buffer", "Buffer<float4>"),
    ("RWBuffer", "RWBuffer<float4>"),
];
/// Clang handles a compute shader's inputs itself.
const COMPUTE_INPUTS: [&str; 4] =
    ["sv_dispatchthreadid", "sv_groupid", "sv_groupindex", "sv_groupthreadid"];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Modifiers and attributes become annotations, which the syntax tree shows.
    Reading,
    /// They vanish, since an annotation would keep its function alive.
    Compiling,
}

pub fn macros(source: &Preprocessed, stage: Stage, purpose: Purpose) -> String {
    let mut system_values = BTreeSet::new();
    let mut used_as_names = BTreeSet::new();
    for (word, rest) in source.words() {
        let lower = word.to_ascii_lowercase();
        let is_clangs = stage == Stage::Compute && COMPUTE_INPUTS.contains(&lower.as_str());
        if lower.starts_with("sv_") && !is_clangs {
            system_values.insert(word);
        }
        // `sample` is also a common name. A modifier is followed by a type.
        if MODIFIERS.contains(&word)
            && rest.trim_start().starts_with(|it: char| !it.is_alphabetic())
        {
            used_as_names.insert(word);
        }
    }

    // The profile names the stage, and clang would take a function with this for an entry point.
    let mut text = String::from("#define shader(stage) dxtab_shader\n");
    for (name, meaning) in DEFAULTS {
        // A macro will do only if the word is always a type without arguments.
        let mut uses = source.words().filter(|&(word, _)| word == name).peekable();
        if uses.peek().is_some()
            && uses.all(|(_, rest)| {
                rest.trim_start().starts_with(|it: char| it.is_alphabetic() || it == '_')
            })
        {
            writeln!(text, "#undef {name}\n#define {name} {meaning}").ok();
        }
    }
    for name in system_values {
        writeln!(text, "#define {name} {RENAMED}{name}").ok();
    }
    for word in MODIFIERS.into_iter().filter(|word| !used_as_names.contains(word)) {
        let annotation = format!("__attribute__((annotate(\"{ANNOTATION}{word}\")))");
        let meaning = if purpose == Purpose::Reading { &annotation } else { "" };
        writeln!(text, "#undef {word}\n#define {word} {meaning}").ok();
    }
    if purpose == Purpose::Reading && stage != Stage::Compute {
        let annotate = format!("[clang::annotate(\"{ANNOTATION}");
        writeln!(text, "#define earlydepthstencil {annotate}earlydepthstencil\")]").ok();
        writeln!(text, "#define RootSignature(text) {annotate}RootSignature=\" text)]").ok();
    }
    text
}

/// The words that these macros have put on a declaration.
pub(super) fn annotations(declaration: Node<'_>) -> impl Iterator<Item = &str> {
    let attributes = declaration.children_of_kind("AnnotateAttr");
    attributes.filter_map(|attribute| attribute.quoted()?.0.strip_prefix(ANNOTATION))
}

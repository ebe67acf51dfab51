//! The macros that stand in for the words of HLSL that clang does not know.

use std::collections::BTreeSet;

use dxtab_table::Stage;

use crate::compile::ast::Node;
use crate::compile::preprocessed::Preprocessed;

/// Clang refuses most system values, even outside the entry point, so they get this prefix.
pub(super) const RENAMED: &str = "DXTAB_";
const ANNOTATION: &str = "dxtab.";

const MODIFIERS: [&str; 5] = ["linear", "centroid", "sample", "noperspective", "nointerpolation"];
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
    // The profile names the stage, and clang would take a function with this for an entry point.
    let mut text = String::from("#define shader(stage) dxtab_shader\n");
    for name in system_values(source, stage) {
        text += &format!("#define {name} {RENAMED}{name}\n");
    }
    for modifier in MODIFIERS {
        if is_used_as_name(source, modifier) {
            continue;
        }
        let meaning = match purpose {
            Purpose::Reading => format!("__attribute__((annotate(\"{ANNOTATION}{modifier}\")))"),
            Purpose::Compiling => String::new(),
        };
        text += &format!("#undef {modifier}\n#define {modifier} {meaning}\n");
    }
    if purpose == Purpose::Reading && stage != Stage::Compute {
        let annotate = format!("[clang::annotate(\"{ANNOTATION}");
        text += &format!("#define earlydepthstencil {annotate}earlydepthstencil\")]\n");
        text += &format!("#define RootSignature(text) {annotate}RootSignature=\" text)]\n");
    }
    text
}

/// The names of system values that the source has, except those that clang handles.
fn system_values(source: &Preprocessed, stage: Stage) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for word in source.words() {
        let lower = word.text.to_ascii_lowercase();
        let is_clangs = stage == Stage::Compute && COMPUTE_INPUTS.contains(&lower.as_str());
        if lower.starts_with("sv_") && !is_clangs {
            names.insert(word.text);
        }
    }
    names
}

/// `sample` is also a common name. As a modifier it is followed by a type, perhaps on the next
/// line.
fn is_used_as_name(source: &Preprocessed, modifier: &str) -> bool {
    let mut uses = source.words().filter(|word| word.text == modifier);
    uses.any(|word| !word.rest.is_empty() && !word.is_followed_by_name())
}

/// The words that these macros have put on a declaration.
pub(super) fn annotations(declaration: Node<'_>) -> impl Iterator<Item = &str> {
    let attributes = declaration.children_of_kind("AnnotateAttr");
    attributes.filter_map(|attribute| attribute.string_argument()?.0.strip_prefix(ANNOTATION))
}

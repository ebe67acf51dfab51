//! HLSL lets some templates go without their `<...>`, and clang does not.

use crate::compile::preprocessed::{Preprocessed, Word};

/// Each such template, and what it then means.
const DEFAULTS: [(&str, &str); 4] = [
    ("vector", "vector<float, 4>"),
    ("matrix", "matrix<float, 4, 4>"),
    ("Buffer", "Buffer<float4>"),
    ("RWBuffer", "RWBuffer<float4>"),
];

/// A macro for each of them that the source only ever uses as a type without arguments.
pub fn default_template_arguments(source: &Preprocessed) -> String {
    let mut macros = String::new();
    for (name, meaning) in DEFAULTS {
        let uses: Vec<Word<'_>> = source.words().filter(|word| word.text == name).collect();
        if !uses.is_empty() && uses.iter().all(Word::is_followed_by_name) {
            macros += &format!("#undef {name}\n#define {name} {meaning}\n");
        }
    }
    macros
}

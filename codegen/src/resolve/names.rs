//! Names become identifiers in Rust, C and HLSL, so they are held to what all three allow.

use std::hash::Hasher;

use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::diagnostic::{Checked, Diagnostic, Span};

const MAX_LENGTH: usize = 128;

/// Words of the table language, and items of the generated Rust, that no type may be called.
const TAKEN_TYPE_NAMES: &[&str] = &[
    "AnyInt", "Bits", "Builtin", "Dyn", "Elem", "Float", "Imm", "Int", "OddInt", "OpClass",
    "OpCode", "Option", "None", "Some", "Ptr", "TABLE", "Wide",
];

/// Refuses what is not a letter followed by letters, digits and underscores.
pub(crate) fn identifier(span: Span, what: &str, name: &str) -> Checked<()> {
    let error =
        |why: &str| Err(Diagnostic::new(span, format!("`{name}` cannot name {what}: {why}")));
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        error("it must start with a letter from A to Z")
    } else if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        error("it may only have letters from A to Z, digits and `_`")
    } else if name.len() > MAX_LENGTH {
        error(&format!("it is longer than {MAX_LENGTH} characters"))
    } else {
        Ok(())
    }
}

pub(crate) fn c_identifier(span: Span, name: &str) -> Checked<()> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_word && name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Ok(());
    }
    Err(Diagnostic::new(span, format!("`{name}` is not a C identifier"))
        .help("use letters, digits and `_`, and do not start with a digit"))
}

/// An identifier with a capital first, so that it is no keyword of any of the languages.
pub(crate) fn capitalised(span: Span, what: &str, name: &str) -> Checked<()> {
    identifier(span, what, name)?;
    let error = |why| Diagnostic::new(span, format!("`{name}` cannot name {what}: {why}"));
    if name == "Self" {
        return Err(error("it is a keyword in Rust"));
    }
    if !name.starts_with(|first: char| first.is_ascii_uppercase()) {
        let help = format!("write `{}`", upper_first(name));
        return Err(error("it must start with a capital").help(help));
    }
    Ok(())
}

pub(crate) fn type_name(span: Span, what: &str, name: &str) -> Checked<()> {
    capitalised(span, what, name)?;
    if TAKEN_TYPE_NAMES.contains(&name) {
        return Err(Diagnostic::new(
            span,
            format!("`{name}` cannot name {what}: dxtab uses that name"),
        ));
    }
    Ok(())
}

/// Whether a table may give this name to an enum or a struct.
pub fn is_type_name(name: &str) -> bool {
    type_name(Span::default(), "", name).is_ok()
}

/// The name with its first letter in upper case.
pub fn upper_first(name: &str) -> String {
    let (first, rest) = name.split_at_checked(1).unwrap_or(("", name));
    first.to_ascii_uppercase() + rest
}

/// The name with its first letter in lower case.
pub fn lower_first(name: &str) -> String {
    let (first, rest) = name.split_at_checked(1).unwrap_or(("", name));
    first.to_ascii_lowercase() + rest
}

/// Names that must differ from each other, each with its place, by their [`loose_hash`].
#[derive(Default)]
pub(crate) struct Namespace(FxHashMap<u64, SmallVec<[(String, Span); 1]>>);

/// A hash that ignores case and `_`. Names that are equal in snake case share it, and it is much
/// quicker to make than the snake case.
fn loose_hash(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    for byte in name.bytes().filter(|&byte| byte != b'_') {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish()
}

impl Namespace {
    pub fn with_capacity(names: usize) -> Self {
        Self(FxHashMap::with_capacity_and_hasher(names, Default::default()))
    }

    pub fn claim(&mut self, span: Span, name: &str) -> Checked<()> {
        self.claim_unless(span, name, |other| other == name)
    }

    /// For names that generated code also spells in snake case.
    pub fn claim_snake_case(&mut self, span: Span, name: &str) -> Checked<()> {
        self.claim_unless(span, name, |other| other.to_snake_case() == name.to_snake_case())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0
            .get(&loose_hash(name))
            .is_some_and(|alike| alike.iter().any(|(other, _)| other == name))
    }

    fn claim_unless(
        &mut self,
        span: Span,
        name: &str,
        clashes: impl Fn(&str) -> bool,
    ) -> Checked<()> {
        let alike = self.0.entry(loose_hash(name)).or_default();
        let Some((other, first)) = alike.iter().find(|(other, _)| clashes(other)) else {
            alike.push((name.into(), span));
            return Ok(());
        };
        let error = if other == name {
            let message = format!("`{name}` is defined twice");
            Diagnostic::new(span, message).also(*first, "first defined here")
        } else {
            let both = name.to_snake_case();
            let message =
                format!("`{name}` and `{other}` would both be `{both}` in generated code");
            Diagnostic::new(span, message).also(*first, "the other name")
        };
        Err(error.help("rename one of them"))
    }
}

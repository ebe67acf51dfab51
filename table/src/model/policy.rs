//! Each target's library-call policy: which functions it lacks, and which have native forms.
//!
//! For example, DXIL has no C library, so an optimiser must not turn `llvm.cos` into `cosf`. AMD's
//! OpenCL library has `cos`, and a faster and less exact `native_cos`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{List, Text};
use crate::text::split_counted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    /// The architecture in a triple, without a version.
    pub target: Text,
    pub doc: Text,
    pub missing: List<Header>,
    /// In order of name.
    pub native: List<NativeForm>,
}

/// Functions of the C library that a target lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub name: Text,
    /// Each function also exists with each of these after its name.
    pub suffixes: List<Text>,
    /// In order of name, each with the intrinsic to use instead, without `llvm.`.
    pub functions: List<(Text, Option<Text>)>,
}

impl Header {
    /// The empty suffix, and then the others.
    fn all_suffixes(&self) -> impl Iterator<Item = &str> {
        core::iter::once("").chain(self.suffixes.iter().map(|suffix| &**suffix))
    }
}

/// An OpenCL function of the target's library, with its faster and less exact form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NativeForm {
    pub function: Text,
    /// How many floats, or vectors of floats, it takes.
    pub operands: u8,
    pub replacement: Replacement,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replacement {
    /// A function with the same signature.
    Call(Text),
    /// The native forms of two other functions: one gives the result, and the other what is
    /// stored through a last operand.
    Split(Text, Text),
}

impl Policy {
    /// The header of a function that the target lacks, and the intrinsic to use instead.
    pub fn missing_function(&self, symbol: &str) -> Option<(&Header, Option<&str>)> {
        for header in self.missing.iter() {
            for stem in header.all_suffixes().filter_map(|suffix| symbol.strip_suffix(suffix)) {
                if let Ok(index) = header.functions.binary_search_by_key(&stem, |(name, _)| name) {
                    let (_, intrinsic) = &header.functions[index];
                    return Some((header, intrinsic.as_deref()));
                }
            }
        }
        None
    }

    /// Every function that the target lacks, with its header and the intrinsic to use instead.
    pub fn missing_functions(&self) -> impl Iterator<Item = (String, &str, Option<&str>)> {
        let mut functions = Vec::new();
        for header in self.missing.iter() {
            for suffix in header.all_suffixes() {
                for (stem, intrinsic) in header.functions.iter() {
                    functions.push((
                        format!("{stem}{suffix}"),
                        &*header.name,
                        intrinsic.as_deref(),
                    ));
                }
            }
        }
        functions.into_iter()
    }

    pub fn native_form(&self, function: &str) -> Option<&NativeForm> {
        self.native.iter().find(|form| form.function == function)
    }

    /// The names in source code of the functions that the target's library has.
    pub fn available(&self) -> impl Iterator<Item = &str> {
        self.native.iter().flat_map(|form| {
            let native = match &form.replacement {
                Replacement::Call(name) => Some(&**name),
                Replacement::Split(..) => None,
            };
            core::iter::once(&*form.function).chain(native)
        })
    }
}

/// What the symbol of every overload of a function starts with.
pub fn mangled_prefix(name: &str) -> String {
    format!("_Z{}{name}", name.len())
}

/// Splits an overload's symbol, such as `_Z3cosf`, into the name and the codes of its operands.
pub fn split_mangled(symbol: &str) -> Option<(&str, &str)> {
    let (name, codes) = split_counted(symbol.strip_prefix("_Z")?)?;
    if codes.is_empty() {
        return None;
    }
    Some((name, codes))
}

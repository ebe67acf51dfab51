//! Each target's library-call policy: which functions it lacks, and which have native forms.

use alloc::format;
use alloc::string::String;

use super::{List, Text};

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
        self.missing.iter().find_map(|header| {
            let stems = header.suffixes.iter().filter_map(|suffix| symbol.strip_suffix(&**suffix));
            let find = |stem| header.functions.binary_search_by_key(&stem, |known| &*known.0).ok();
            let at = core::iter::once(symbol).chain(stems).find_map(find)?;
            Some((header, header.functions[at].1.as_deref()))
        })
    }

    /// Every function that the target lacks, with its header and the intrinsic to use instead.
    pub fn missing_functions(&self) -> impl Iterator<Item = (String, &str, Option<&str>)> {
        self.missing.iter().flat_map(|header| {
            let suffixes = core::iter::once("").chain(header.suffixes.iter().map(|text| &**text));
            suffixes.flat_map(move |suffix| {
                header.functions.iter().map(move |(stem, intrinsic)| {
                    (format!("{stem}{suffix}"), &*header.name, intrinsic.as_deref())
                })
            })
        })
    }

    pub fn native_form(&self, function: &str) -> Option<&NativeForm> {
        self.native.iter().find(|form| form.function == function)
    }

    /// The names in source code of the functions that the target's library has.
    pub fn available(&self) -> impl Iterator<Item = &str> {
        self.native.iter().flat_map(|form| {
            let native =
                if let Replacement::Call(name) = &form.replacement { Some(&**name) } else { None };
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
    let rest = symbol.strip_prefix("_Z").filter(|rest| !rest.starts_with('0'))?;
    let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?).filter(|(_, codes)| !codes.is_empty())
}

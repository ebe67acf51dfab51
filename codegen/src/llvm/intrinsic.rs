//! An intrinsic as `IntrinsicsDirectX.td` declares it.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    /// Without `llvm.`.
    pub name: String,
    pub results: Vec<IntrinsicType>,
    pub operands: Vec<IntrinsicType>,
    /// TableGen's names, such as `IntrNoMem`.
    pub properties: Vec<String>,
}

/// The overloaded types count from 0, through the results and then the operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IntrinsicType {
    /// What stands between `llvm_` and `_ty`, such as `i32`. Those that start with `any` are
    /// overloaded.
    Named(String),
    /// `T0`: the same as an overloaded type.
    Same(usize),
    /// `elem(T0)`: the element of one.
    Element(usize),
    /// `shape(T0, i1)`: a scalar, or a vector of as many as an overloaded type has lanes.
    Shaped(usize, Box<IntrinsicType>),
}

impl IntrinsicType {
    pub fn named(name: impl Into<String>) -> Self {
        Self::Named(name.into())
    }

    pub fn is_overloaded(&self) -> bool {
        matches!(self, Self::Named(name) if name.starts_with("any"))
    }

    /// The greatest number of an overloaded type that it refers to.
    pub fn last_reference(&self) -> Option<usize> {
        match self {
            Self::Named(_) => None,
            Self::Same(number) | Self::Element(number) => Some(*number),
            Self::Shaped(number, scalar) => scalar.last_reference().max(Some(*number)),
        }
    }

    /// The inverse of how it displays.
    pub fn parse(text: &str) -> Option<Self> {
        let Some(arguments) = arguments_of("shape", text) else {
            return Self::parse_plain(text);
        };
        let (shape, scalar) = arguments.split_once(',')?;
        let scalar = Self::parse_plain(scalar.trim()).filter(|scalar| !scalar.is_overloaded())?;
        Some(Self::Shaped(reference(shape)?, scalar.into()))
    }

    fn parse_plain(text: &str) -> Option<Self> {
        if let Some(vector) = arguments_of("elem", text) {
            return reference(vector).map(Self::Element);
        }
        if text.starts_with('T') {
            return reference(text).map(Self::Same);
        }
        let is_word = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_word.then(|| Self::named(text))
    }
}

fn arguments_of<'t>(function: &str, text: &'t str) -> Option<&'t str> {
    text.strip_prefix(function)?.strip_prefix('(')?.strip_suffix(')')
}

fn reference(text: &str) -> Option<usize> {
    text.trim().strip_prefix('T')?.parse().ok()
}

/// As a table writes it.
impl fmt::Display for IntrinsicType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Same(number) => write!(f, "T{number}"),
            Self::Element(number) => write!(f, "elem(T{number})"),
            Self::Shaped(number, scalar) => write!(f, "shape(T{number}, {scalar})"),
        }
    }
}

//! What a front end knows about an argument, and its spelling on a command line.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use dxtab_table::Table;
use dxtab_table::model::joined;
use dxtab_table::{Element, Type};

/// One argument of a call. A [`Type`] or an [`Element`] converts into a variable of that type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub(super) ty: Type,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Variable,
    Value,
    Constant(i64),
}

impl Argument {
    /// A variable, which an `Out` operand can write to.
    pub fn variable(ty: impl Into<Type>) -> Self {
        Self { ty: ty.into(), kind: Kind::Variable }
    }

    /// A value that is neither constant nor assignable, such as the result of a call.
    pub fn value(ty: impl Into<Type>) -> Self {
        Self { ty: ty.into(), kind: Kind::Value }
    }

    /// A constant scalar, such as a literal or a value of an enum. A float's `value` is not read.
    pub fn constant(element: Element, value: i64) -> Self {
        Self { ty: element.into(), kind: Kind::Constant(value) }
    }

    /// The argument's type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// Reads an argument as `dxtab sema` does: a type for a variable (`float3`), a literal (`3`,
    /// `0x3u`, `1.5`, `true`), or values of the table's enums (`WaveOpKind::Max`) joined by `|`.
    #[doc(hidden)]
    pub fn parse(text: &str, table: &Table) -> Result<Self, ArgumentError> {
        if text.contains("::") {
            let mut bits = 0;
            for name in text.split('|') {
                bits |= enum_value(name.trim(), table)?;
            }
            Ok(Self::constant(Element::UInt, bits.cast_signed()))
        } else if text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '.') {
            number(text).ok_or_else(|| {
                ArgumentError(format!("`{text:.80}` is not a number such as `3`, `0x3u` or `1.5`"))
            })
        } else if let Ok(truth) = text.parse::<bool>() {
            Ok(Self::constant(Element::Bool, truth.into()))
        } else {
            text.parse::<Type>().map(Self::from).map_err(|error| ArgumentError(error.to_string()))
        }
    }
}

fn number(text: &str) -> Option<Argument> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = &text[digits.len()..];
    let integer = match digits.strip_prefix("0x") {
        Some(hex) => i128::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    match integer {
        Ok(value) => Some(Argument::constant(integer_type(value, suffix)?, value as i64)),
        Err(_) => float(text),
    }
}

/// The narrowest type that holds an integer literal and suits its suffix.
fn integer_type(value: i128, suffix: &str) -> Option<Element> {
    let is_long = suffix.contains(['l', 'L']);
    let is_unsigned = suffix.contains(['u', 'U']);
    if !is_unsigned && !is_long && i32::try_from(value).is_ok() {
        Some(Element::Int)
    } else if is_unsigned && !is_long && u32::try_from(value).is_ok() {
        Some(Element::UInt)
    } else if !is_unsigned && i64::try_from(value).is_ok() {
        Some(Element::Int64)
    } else if u64::try_from(value).is_ok() {
        Some(Element::UInt64)
    } else {
        None
    }
}

fn float(text: &str) -> Option<Argument> {
    let (digits, element) = match text.split_at_checked(text.len() - 1)? {
        (digits, "h") => (digits, Element::Half),
        (digits, "f") => (digits, Element::Float),
        (digits, "l" | "L") => (digits, Element::Double),
        _ => (text, Element::Float),
    };
    digits.parse::<f64>().ok()?;
    Some(Argument::constant(element, 0))
}

fn enum_value(path: &str, table: &Table) -> Result<u64, ArgumentError> {
    let (owner, name) = path.split_once("::").unwrap_or((path, ""));
    let known = table.enum_named(owner).ok_or_else(|| {
        let enums = joined(table.enums.iter().map(|known| &known.name));
        ArgumentError(format!("`{owner:.80}` is not an enum; the enums are {enums}"))
    })?;
    known.value(name).ok_or_else(|| {
        let values = joined(known.values.iter().map(|value| &value.name));
        ArgumentError(format!("`{owner}` has no value `{name:.80}`; its values are {values}"))
    })
}

impl From<Type> for Argument {
    fn from(ty: Type) -> Self {
        Self::variable(ty)
    }
}

impl From<Element> for Argument {
    fn from(element: Element) -> Self {
        Self::variable(element)
    }
}

/// A text that [`Argument::parse`] cannot read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentError(String);

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for ArgumentError {}

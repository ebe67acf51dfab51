//! Why a call is refused, as data and in words.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use dxtab_table::model::{EnumId, Form, Lengths, joined};
use dxtab_table::source_type::ElementSet;
use dxtab_table::{Diagnostic, Element, StageSet, Table, Target, Type, Version};

use super::language::Language;

/// What is wrong with a call. [`Error::argument`] says whether it is about one argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The table has no builtin of that name.
    UnknownBuiltin,
    /// The table gives the builtin a C prototype and no signature to check against.
    NoSignature,
    /// The caller's language lacks the builtin.
    Language,
    /// The builtin, or the argument's type or value, comes with a later shader model.
    #[non_exhaustive]
    ShaderModel {
        /// The first version that has it.
        needs: Version,
    },
    /// The builtin is gone in the target's shader model.
    #[non_exhaustive]
    Removed {
        /// The first version without it.
        since: Version,
    },
    /// The builtin, or the argument's value, is for other stages.
    #[non_exhaustive]
    Stage {
        /// The stages that have it.
        allowed: StageSet,
    },
    /// The builtin, or the argument's type, needs native 16-bit types.
    Needs16Bit,
    /// The number of arguments is wrong.
    #[non_exhaustive]
    Arity {
        /// How many the builtin takes.
        expected: usize,
        /// How many the call has.
        given: usize,
    },
    /// The argument's type does not fit.
    #[non_exhaustive]
    Type {
        /// The argument's type.
        found: Type,
        /// What would fit, given the arguments before it.
        expected: Expected,
    },
    /// The argument must be a constant, and for an integer operand an integer.
    NotConstant,
    /// The argument is negative or too great.
    #[non_exhaustive]
    OutOfRange {
        /// The argument.
        value: i64,
        /// The greatest value that it may have.
        max: u32,
    },
    /// The argument is not a value of the operand's enum.
    #[non_exhaustive]
    NotInEnum {
        /// The argument.
        value: i64,
    },
    /// The builtin writes to the argument, which is not a variable.
    NotAssignable,
}

impl Problem {
    pub(super) fn at(self, argument: usize) -> Mismatch {
        Mismatch { argument: Some(argument), ..self.into() }
    }
}

/// A [`Problem`], with the argument that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Mismatch {
    pub problem: Problem,
    pub argument: Option<usize>,
    /// The enum of the operand that is wrong.
    pub values: Option<EnumId>,
}

impl From<Problem> for Mismatch {
    fn from(problem: Problem) -> Self {
        Self { problem, argument: None, values: None }
    }
}

/// The types that an argument may have. It displays like `a scalar or vector of half or float`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    pub(super) elements: ElementSet,
    pub(super) shape: ExpectedShape,
    pub(super) converts: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ExpectedShape {
    Only(Option<u16>),
    Any(Lengths),
}

impl Expected {
    /// The element types that fit.
    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        self.elements.iter()
    }

    /// Whether this shape fits; `None` is a scalar.
    pub fn allows_lanes(&self, lanes: Option<u16>) -> bool {
        match &self.shape {
            ExpectedShape::Only(only) => *only == lanes,
            ExpectedShape::Any(lengths) => lengths.allows(lanes),
        }
    }

    /// The type, if only one fits.
    pub fn only(&self) -> Option<Type> {
        match (&self.shape, &self.elements().collect::<Vec<_>>()[..]) {
            (&ExpectedShape::Only(lanes), &[element]) => Some(Type::shaped(element, lanes)),
            _ => None,
        }
    }
}

/// `a, b or c`
fn alternatives<T: fmt::Display>(items: &[T]) -> String {
    match items {
        [front @ .., last] if !front.is_empty() => format!("{} or {last}", joined(front)),
        _ => joined(items),
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(only) = self.only() {
            return write!(f, "`{only}`");
        }
        let (kind, lanes): (_, &[u16]) = match &self.shape {
            ExpectedShape::Only(None) => ("scalar", &[]),
            ExpectedShape::Only(lanes) => ("vector", lanes.as_slice()),
            ExpectedShape::Any(Lengths::Any) => ("scalar or vector", &[]),
            ExpectedShape::Any(Lengths::Vectors) => ("vector", &[]),
            ExpectedShape::Any(Lengths::Listed(lengths)) => ("vector", lengths),
        };
        write!(f, "a {kind} of {}", alternatives(&self.elements().collect::<Vec<_>>()))?;
        if !lanes.is_empty() {
            write!(f, " with {} lanes", alternatives(lanes))?;
        }
        Ok(())
    }
}

/// A refused call. It displays as one line, and converts into a fuller [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    builtin: String,
    mismatch: Mismatch,
    target: Target,
    language: Language,
    candidates: Vec<String>,
    /// The name of the operand's enum, and its values in words.
    values: Option<(String, String)>,
}

impl Error {
    pub(super) fn new(
        table: &Table,
        target: Target,
        language: Language,
        name: &str,
        forms: &[Form],
        mismatch: Mismatch,
    ) -> Self {
        let candidates = forms.iter().map(|form| format!("{name}{}", form.describe())).collect();
        let values = mismatch.values.map(|id| &table[id]).map(|known| {
            let each =
                known.values.iter().map(|v| format!("{}::{} = {}", known.name, v.name, v.value));
            (String::from(&*known.name), joined(each))
        });
        Self(Box::new(Details {
            builtin: name.into(),
            mismatch,
            target,
            language,
            candidates,
            values,
        }))
    }

    /// What is wrong.
    pub fn problem(&self) -> &Problem {
        &self.0.mismatch.problem
    }

    /// The position from 0 of the argument that is wrong; `None` if it is the call as a whole.
    pub fn argument(&self) -> Option<usize> {
        self.0.mismatch.argument
    }

    /// The builtin's signatures, each with the types that its variables stand for.
    pub fn candidates(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.candidates.iter().map(String::as_str)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { builtin, target, language, values, .. } = &*self.0;
        let model = target.version.shader_model();
        if let Some(at) = self.argument() {
            write!(f, "argument {} of ", at + 1)?;
        }
        write!(f, "`{builtin:.200}` ")?;
        match self.problem() {
            Problem::UnknownBuiltin => f.write_str("is not a builtin"),
            Problem::NoSignature => f.write_str("has no `sig` in the table to check against"),
            Problem::Language => write!(f, "is not available in {language}"),
            Problem::ShaderModel { needs } => {
                write!(f, "needs shader model {}, and the target is {model}", needs.shader_model())
            }
            Problem::Removed { since: before } => {
                let before = before.shader_model();
                write!(f, "exists only before shader model {before}, and the target is {model}")
            }
            Problem::Stage { .. } => write!(f, "is not allowed in the {} stage", target.stage),
            Problem::Needs16Bit => f.write_str("needs native 16-bit types"),
            Problem::Arity { expected, given } => {
                let plural = if *expected == 1 { "" } else { "s" };
                write!(f, "takes {expected} argument{plural}, but gets {given}")
            }
            Problem::Type { found, expected } => {
                let verb = if expected.converts { "convert to" } else { "be" };
                write!(f, "is `{found}`, but must {verb} {expected}")
            }
            Problem::NotConstant => f.write_str("must be a constant"),
            Problem::OutOfRange { value, max } => {
                write!(f, "is {value}, but must be from 0 to {max}")
            }
            Problem::NotInEnum { value } => {
                let name = values.as_ref().map_or("", |(name, _)| name);
                write!(f, "is {value}, which is not a value of `{name}`")
            }
            Problem::NotAssignable => f.write_str("is written to, so it must be a variable"),
        }
    }
}

impl core::error::Error for Error {}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let mut diagnostic = Self::error(format!("{error}"));
        match (error.problem(), &error.0.values) {
            (Problem::Stage { allowed }, _) => {
                diagnostic.help(format!("it is allowed in these stages: {allowed}"))
            }
            (Problem::Needs16Bit, _) => diagnostic.help(format!(
                "they need shader model {} or later, and must be enabled",
                Version::NATIVE_16_BIT.shader_model()
            )),
            (Problem::NotConstant | Problem::NotInEnum { .. }, Some((_, values))) => {
                diagnostic.help(format!("its values are {values}"))
            }
            (Problem::Arity { .. } | Problem::Type { .. } | Problem::NotConstant, _) => {
                for candidate in error.candidates() {
                    diagnostic = diagnostic.note(format!("candidate: {candidate}"));
                }
                diagnostic
            }
            _ => diagnostic,
        }
    }
}

//! The types of source code. Unlike those of IR, they carry a sign.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use crate::model::{MAX_LANES, Scalar, Ty};
use crate::text::{joined, parse_decimal};

macro_rules! elements {
    ($($element:ident $name:literal $scalar:ident,)*) => {
        /// A scalar type of HLSL, which is also the element of its vectors.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Element {
            $(#[doc = concat!("`", $name, "`")] $element,)*
        }

        impl Element {
            /// Every element type.
            pub const ALL: &'static [Self] = &[$(Self::$element),*];

            /// The name in HLSL.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$element => $name,)*
                }
            }

            #[doc(hidden)]
            pub const fn in_ir(self) -> Scalar {
                match self {
                    $(Self::$element => Scalar::$scalar,)*
                }
            }
        }
    };
}

elements! {
    Bool "bool" I1,
    Int16 "int16_t" I16,
    Int "int" I32,
    Int64 "int64_t" I64,
    UInt16 "uint16_t" I16,
    UInt "uint" I32,
    UInt64 "uint64_t" I64,
    Half "half" F16,
    Float "float" F32,
    Double "double" F64,
}

impl Element {
    /// The element with this [`name`](Self::name), or with a sized one such as `uint32_t`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "int32_t" => Some(Self::Int),
            "uint32_t" | "dword" => Some(Self::UInt),
            "float16_t" => Some(Self::Half),
            "float32_t" => Some(Self::Float),
            "float64_t" => Some(Self::Double),
            _ => Self::ALL.iter().copied().find(|element| element.name() == name),
        }
    }

    /// The element that is this type in IR, if HLSL has one.
    #[doc(hidden)]
    pub fn from_ir(scalar: Scalar, unsigned: bool) -> Option<Self> {
        // `ALL` has each signed integer before the unsigned one.
        let mut alike = Self::ALL.iter().copied().filter(|element| element.in_ir() == scalar);
        if unsigned { alike.next_back() } else { alike.next() }
    }

    /// The width in bits; 1 for `bool`.
    pub const fn bits(self) -> u8 {
        self.in_ir().bits()
    }

    /// Whether it is `half`, `float` or `double`.
    pub const fn is_float(self) -> bool {
        self.in_ir().is_float()
    }

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        ElementSet::SIGNED.contains(self)
    }

    /// The vector of `lanes` of these.
    ///
    /// # Panics
    ///
    /// If `lanes` is not from 1 to 1024. [`Type::vector`] returns `None` instead.
    pub const fn vector(self, lanes: u16) -> Type {
        Type::vector(self, lanes).expect("a vector has 1 to 1024 lanes")
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of element types. Bit N stands for `Element::ALL[N]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ElementSet(pub u16);

impl ElementSet {
    pub const NONE: Self = Self(0);
    pub const SIGNED: Self = Self::of(&[Element::Int16, Element::Int, Element::Int64]);
    pub const UNSIGNED: Self = Self::of(&[Element::UInt16, Element::UInt, Element::UInt64]);
    pub const INT: Self = Self::SIGNED.union(Self::UNSIGNED);
    pub const FLOAT: Self = Self::of(&[Element::Half, Element::Float, Element::Double]);
    pub const ANY: Self = Self((1 << Element::ALL.len()) - 1);
    /// The sets that a table can name. Any two are disjoint, or one holds the other.
    pub const NAMED: [(&'static str, Self); 5] = [
        ("Signed", Self::SIGNED),
        ("Unsigned", Self::UNSIGNED),
        ("Int", Self::INT),
        ("Float", Self::FLOAT),
        ("Any", Self::ANY),
    ];

    pub const fn of(elements: &[Element]) -> Self {
        match elements {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u16).union(Self::of(rest)),
        }
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn contains(self, element: Element) -> bool {
        self.0 & (1 << element as u16) != 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Element> + Clone {
        Element::ALL.iter().copied().filter(move |&element| self.contains(element))
    }
}

impl FromIterator<Element> for ElementSet {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        elements.into_iter().fold(Self::NONE, |set, element| set.union(Self::of(&[element])))
    }
}

impl fmt::Display for ElementSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(self.iter()))
    }
}

/// A scalar or a vector in source code.
///
/// ```
/// # use dxtab_table::{Element, Type};
/// assert_eq!("uint3".parse(), Ok(Element::UInt.vector(3)));
/// assert_eq!("vector<half, 8>".parse::<Type>()?.lanes(), Some(8));
/// assert_eq!(Type::from(Element::Float).to_string(), "float");
/// # Ok::<(), dxtab_table::source_type::TypeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type {
    element: Element,
    lanes: Option<u16>,
}

impl Type {
    /// A scalar.
    pub const fn scalar(element: Element) -> Self {
        Self { element, lanes: None }
    }

    /// A vector, if `lanes` is from 1 to 1024.
    pub const fn vector(element: Element, lanes: u16) -> Option<Self> {
        if lanes == 0 || lanes > MAX_LANES {
            None
        } else {
            Some(Self::shaped(element, Some(lanes)))
        }
    }

    /// The scalar itself, or the vector's element.
    pub const fn element(self) -> Element {
        self.element
    }

    /// The length of a vector; `None` for a scalar.
    pub const fn lanes(self) -> Option<u16> {
        self.lanes
    }

    /// The same shape with another element.
    pub const fn with_element(self, element: Element) -> Self {
        Self { element, ..self }
    }

    #[doc(hidden)]
    pub const fn shaped(element: Element, lanes: Option<u16>) -> Self {
        Self { element, lanes }
    }

    #[doc(hidden)]
    pub fn in_ir(self) -> Ty {
        Ty::shaped(self.element.in_ir(), self.lanes)
    }
}

impl From<Element> for Type {
    fn from(element: Element) -> Self {
        Self::scalar(element)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.element.name())?;
        if let Some(lanes) = self.lanes {
            write!(f, "{lanes}")?;
        }
        Ok(())
    }
}

/// A text that names no [`Type`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0:.80}` is not a type; write one of {elements}, \
     and for a vector add its length from 1 to {MAX_LANES}, as in `float3`",
    elements = ElementSet::ANY
)]
pub struct TypeError(String);

impl FromStr for Type {
    type Err = TypeError;

    fn from_str(text: &str) -> Result<Self, TypeError> {
        parse_type(text).ok_or_else(|| TypeError(text.into()))
    }
}

/// Reads `float`, `float3` or `vector<float, 3>`.
fn parse_type(text: &str) -> Option<Type> {
    let vector = |element: &str, lanes: &str| {
        Type::vector(Element::from_name(element.trim())?, parse_decimal(lanes.trim())?)
    };
    if let Some(arguments) = text.strip_prefix("vector<") {
        let (element, lanes) = arguments.strip_suffix('>')?.split_once(',')?;
        return vector(element, lanes);
    }
    let element = text.trim_end_matches(|last: char| last.is_ascii_digit());
    match &text[element.len()..] {
        "" => Element::from_name(element.trim()).map(Type::scalar),
        lanes => vector(element, lanes),
    }
}

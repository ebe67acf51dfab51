//! A group of overloads of an HLSL function, as clang's own header has them.

use std::fmt;

/// The element types, in the order in which a group's overloads come.
pub(crate) const ELEMENTS: [&str; 10] = [
    "bool", "half", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "float", "double",
];

const VARYING_ELEMENT: &str = "Elem<T>";

#[derive(Clone, Debug)]
pub(crate) struct Overloads {
    pub name: String,
    pub doc: String,
    pub definition: Definition,
    pub params: Vec<(String, Pattern)>,
    pub result: Pattern,
    /// Members of [`ELEMENTS`]. Empty if the group is one overload with fixed types.
    pub elements: Vec<&'static str>,
    pub shapes: Vec<Shape>,
    /// The minor number of the first shader model that has them, if one is stated.
    pub since: Option<u8>,
    pub is_convergent: bool,
    pub is_constexpr: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Definition {
    /// They stand for this builtin.
    Alias(String),
    /// The statements of their body.
    Body(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
}

/// What follows an element in the name of a type.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar => Ok(()),
            Self::Vector(len) => write!(f, "{len}"),
            Self::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
        }
    }
}

impl Shape {
    /// The shapes that a word of a table stands for.
    pub(crate) fn parse(word: &str) -> Option<Vec<Self>> {
        let size = |text: &str| text.parse().ok().filter(|size| (1..=4).contains(size));
        Some(match word {
            "scalar" => vec![Self::Scalar],
            "vectors" => (2..=4).map(Self::Vector).collect(),
            "matrices" => {
                let all = (1..=4)
                    .flat_map(|rows| (1..=4).map(move |columns| Self::Matrix(rows, columns)));
                all.filter(|&shape| shape != Self::Matrix(1, 1)).collect()
            }
            _ => vec![match word.split_once('x') {
                Some((rows, columns)) => Self::Matrix(size(rows)?, size(columns)?),
                None => Self::Vector(size(word)?),
            }],
        })
    }
}

/// A type in a group's signature. `None` stands for the element or the shape of each overload.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    pub element: Option<&'static str>,
    pub shape: Option<Shape>,
}

impl Pattern {
    /// Reads `T`, `Elem<T>`, `Elem<T>4`, `boolN`, `float4`, `uint` or `void`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text {
            "T" => return Some(Self { element: None, shape: None }),
            "void" => return Some(Self { element: Some("void"), shape: Some(Shape::Scalar) }),
            _ => {}
        }
        // `int16_t` also starts with `int`, so the longest name wins.
        let element = ELEMENTS
            .into_iter()
            .chain([VARYING_ELEMENT])
            .filter(|element| text.starts_with(element))
            .max_by_key(|element| element.len())?;
        let shape = match &text[element.len()..] {
            "" => Some(Shape::Scalar),
            "N" => None,
            size if size.starts_with(char::is_numeric) => Some(*Shape::parse(size)?.first()?),
            _ => return None,
        };
        let element = if element == VARYING_ELEMENT { None } else { Some(element) };
        Some(Self { element, shape })
    }

    pub(crate) fn is_fixed(self) -> bool {
        self.element.is_some() && self.shape.is_some()
    }

    /// Its name in one overload.
    pub(crate) fn spell(self, element: &str, shape: Shape) -> String {
        format!("{}{}", self.element.unwrap_or(element), self.shape.unwrap_or(shape))
    }
}

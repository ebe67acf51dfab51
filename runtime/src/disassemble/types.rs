//! The module's types, each with its spelling.

use std::fmt;
use std::rc::Rc;

use super::budget::Budget;
use crate::limits;
use crate::llvm37::codes::types as code;
use crate::llvm37::reader::{self, Block, Record, Result};
use crate::llvm37::spelling::{list, name};

#[derive(Clone, Debug)]
pub(super) struct Type(Rc<TypeData>);

#[derive(Debug)]
struct TypeData {
    shape: Shape,
    text: String,
    depth: u32,
}

#[derive(Debug)]
pub(super) enum Shape {
    Void,
    Label,
    Metadata,
    Int(u64),
    Half,
    Float,
    Double,
    Pointer { pointee: Type, space: u64 },
    Array { len: u64, element: Type },
    Vector { len: u64, element: Type },
    Struct { fields: Vec<Type>, is_packed: bool },
    Function { result: Type, params: Vec<Type> },
    Opaque,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Label => f.write_str("label"),
            Self::Metadata => f.write_str("metadata"),
            Self::Int(width) => write!(f, "i{width}"),
            Self::Half => f.write_str("half"),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
            Self::Pointer { pointee, space: 0 } => write!(f, "{pointee}*"),
            Self::Pointer { pointee, space } => write!(f, "{pointee} addrspace({space})*"),
            Self::Array { len, element } => write!(f, "[{len} x {element}]"),
            Self::Vector { len, element } => write!(f, "<{len} x {element}>"),
            Self::Struct { fields, is_packed } => f.write_str(&braces(fields, *is_packed)),
            Self::Function { result, params } => write!(f, "{result} ({})", list(params)),
            Self::Opaque => f.write_str("opaque"),
        }
    }
}

/// `{ a, b }` or `<{ a, b }>`: the fields of a struct type or of a struct constant.
pub(super) fn braces(fields: &[impl fmt::Display], is_packed: bool) -> String {
    let plain = if fields.is_empty() { "{}".into() } else { format!("{{ {} }}", list(fields)) };
    if is_packed { format!("<{plain}>") } else { plain }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.text)
    }
}

impl Type {
    pub fn new(shape: Shape) -> Self {
        Self::with_text(shape.to_string(), shape)
    }

    fn with_text(text: String, shape: Shape) -> Self {
        let max_depth = |types: &[Type]| types.iter().map(|ty| ty.0.depth).max().unwrap_or(0);
        let inner_depth = match &shape {
            Shape::Pointer { pointee, .. } => pointee.0.depth,
            Shape::Array { element, .. } | Shape::Vector { element, .. } => element.0.depth,
            Shape::Struct { fields, .. } => max_depth(fields),
            Shape::Function { result, params } => result.0.depth.max(max_depth(params)),
            _ => 0,
        };
        Self(Rc::new(TypeData { shape, text, depth: inner_depth + 1 }))
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    pub fn text_len(&self) -> usize {
        self.0.text.len()
    }

    pub fn pointer(&self, space: u64) -> Self {
        Self::new(Shape::Pointer { pointee: self.clone(), space })
    }

    pub fn pointee(&self, record: &Record) -> Result<(&Self, u64)> {
        match self.shape() {
            Shape::Pointer { pointee, space } => Ok((pointee, *space)),
            _ => Err(record.error(format!("`{self:.80}` is not a pointer"))),
        }
    }

    /// The type of a field or an element. Only a struct needs the `index`.
    pub fn member(&self, index: Option<u64>, record: &Record) -> Result<&Self> {
        match (self.shape(), index) {
            (Shape::Array { element, .. } | Shape::Vector { element, .. }, _) => Ok(element),
            (Shape::Struct { fields, .. }, Some(index)) => record.look_up(fields, index, "field"),
            _ => Err(record.error("an index does not suit its type")),
        }
    }

    /// Whether it is a float or a vector of them.
    pub fn has_floats(&self) -> bool {
        match self.shape() {
            Shape::Vector { element, .. } => element.has_floats(),
            shape => matches!(shape, Shape::Half | Shape::Float | Shape::Double),
        }
    }

    /// `element`, or a vector of them if this is a vector.
    pub fn with_element(&self, element: Self) -> Self {
        match *self.shape() {
            Shape::Vector { len, .. } => Self::new(Shape::Vector { len, element }),
            _ => element,
        }
    }
}

pub(super) struct Types<'b> {
    all: Vec<Type>,
    named: Vec<Type>,
    budget: &'b Budget,
}

impl<'b> Types<'b> {
    pub fn read(module: &Block, budget: &'b Budget) -> Result<Self> {
        let mut types = Self { all: Vec::new(), named: Vec::new(), budget };
        let mut next_name = None;
        let mut unnamed_structs = 0..;
        for record in module.records_in(code::BLOCK) {
            let ty = match record.code {
                code::COUNT => continue,
                code::STRUCT_NAME => {
                    next_name = Some(reader::text(&record.fields));
                    continue;
                }
                code::NAMED_STRUCT | code::OPAQUE => {
                    let text = match next_name.take() {
                        Some(bytes) => format!("%{}", name(&bytes)),
                        None => format!("%{}", unnamed_structs.next().unwrap_or(0)),
                    };
                    let ty = Type::with_text(text, types.shape(record)?);
                    types.named.push(ty.clone());
                    ty
                }
                _ => Type::new(types.shape(record)?),
            };
            if ty.0.depth > limits::NESTING || types.all.len() >= limits::TYPES {
                return Err(record.error("the types are too many, or nested too deeply"));
            }
            types.all.push(ty);
        }
        Ok(types)
    }

    /// The type that a field of `record` refers to.
    pub fn get(&self, index: u64, record: &Record) -> Result<Type> {
        let ty = record.look_up(&self.all, index, "type")?;
        self.budget.charge(ty.text_len(), record)?;
        Ok(ty.clone())
    }

    fn get_all(&self, indices: &[u64], record: &Record) -> Result<Vec<Type>> {
        indices.iter().map(|&index| self.get(index, record)).collect()
    }

    fn shape(&self, record: &Record) -> Result<Shape> {
        Ok(match (record.code, &record.fields[..]) {
            (code::VOID, _) => Shape::Void,
            (code::LABEL, _) => Shape::Label,
            (code::METADATA, _) => Shape::Metadata,
            (code::HALF, _) => Shape::Half,
            (code::FLOAT, _) => Shape::Float,
            (code::DOUBLE, _) => Shape::Double,
            (code::OPAQUE, _) => Shape::Opaque,
            (code::INTEGER, &[width]) => Shape::Int(width),
            (code::POINTER, &[pointee, space]) => {
                Shape::Pointer { pointee: self.get(pointee, record)?, space }
            }
            (code::ARRAY, &[len, element]) => {
                Shape::Array { len, element: self.get(element, record)? }
            }
            (code::VECTOR, &[len, element]) => {
                Shape::Vector { len, element: self.get(element, record)? }
            }
            (code::LITERAL_STRUCT | code::NAMED_STRUCT, &[packed, ref fields @ ..]) => {
                Shape::Struct { fields: self.get_all(fields, record)?, is_packed: packed != 0 }
            }
            // The first field is 1 in a variadic function.
            (code::FUNCTION, &[0, result, ref params @ ..]) => Shape::Function {
                result: self.get(result, record)?,
                params: self.get_all(params, record)?,
            },
            (other, _) => return Err(record.error(format!("DXIL has no such type ({other})"))),
        })
    }

    /// A line for each named struct.
    pub fn definitions(&self) -> String {
        self.named.iter().map(|ty| format!("{ty} = type {}\n", ty.shape())).collect()
    }
}

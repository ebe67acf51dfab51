//! The types that values have: HLSL's scalars and vectors, and those that a module defines.

use dxtab_table::Version;
use dxtab_table::model::{Ty, Versions, joined};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::module::Owner;
use super::{Error, ModuleBuilder, ResourceType};
use crate::pass::table_types::ir_type;
use crate::sema::{Element, Type};
use crate::{ir, limits};

/// The most columns and rows of a matrix.
const MAX_MATRIX_SIDE: u32 = 4;

/// The type of a [`Value`](super::Value) or a [`Place`](super::Place).
///
/// A scalar or vector [`Type`] converts into one. A module makes the others:
/// [`array_type`](ModuleBuilder::array_type), [`struct_type`](ModuleBuilder::struct_type),
/// [`matrix_type`](ModuleBuilder::matrix_type), [`handle_type`](ModuleBuilder::handle_type) and
/// [`pointer_type`](ModuleBuilder::pointer_type). Types of equal structure are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DataType(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Numeric(Type),
    /// An index into the module's definitions.
    Defined(Owner, usize),
}

impl DataType {
    /// The scalar or vector type that it is, if it is one.
    pub fn as_numeric(self) -> Option<Type> {
        match self.0 {
            Kind::Numeric(ty) => Some(ty),
            Kind::Defined(..) => None,
        }
    }
}

impl From<Type> for DataType {
    fn from(ty: Type) -> Self {
        Self(Kind::Numeric(ty))
    }
}

impl From<Element> for DataType {
    fn from(element: Element) -> Self {
        Type::from(element).into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    Array { element: DataType, len: u32 },
    Struct(Vec<DataType>),
    Matrix { column: Type, columns: u32 },
    Handle(ResourceType),
    Pointer(DataType),
}

/// The types that a module defines, each with its type in IR.
#[derive(Debug, Default)]
pub(super) struct Definitions(IndexMap<Definition, ir::Type, FxBuildHasher>);

impl ModuleBuilder<'_> {
    /// The type of `len` elements in a row.
    ///
    /// # Errors
    ///
    /// If there are no elements, if they are handles or pointers, or if the type is too large.
    pub fn array_type(
        &mut self,
        element: impl Into<DataType>,
        len: u32,
    ) -> Result<DataType, Error> {
        let element = element.into();
        if len == 0 {
            return Err(Error::new("an array needs an element"));
        }
        let stored = self.stored_type(element)?;
        let ty = self.module.types.array(stored, len.into());
        self.define_type(Definition::Array { element, len }, ty)
    }

    /// The type of a struct. In a structured buffer, each field is aligned as its scalars are.
    ///
    /// # Errors
    ///
    /// As for [`array_type`](Self::array_type).
    pub fn struct_type(&mut self, fields: &[DataType]) -> Result<DataType, Error> {
        if fields.is_empty() {
            return Err(Error::new("a struct needs a field"));
        }
        let stored: Vec<ir::Type> =
            fields.iter().map(|&field| self.stored_type(field)).collect::<Result<_, _>>()?;
        let definition = Definition::Struct(fields.into());
        // The struct needs a name, because the function of an op that takes it is named after it.
        let known = self.definitions.0.get_index_of(&definition);
        let number = known.unwrap_or(self.definitions.0.len());
        let ty = self.module.types.named_struct(&format!("struct.{number}"), &stored, false);
        self.define_type(definition, ty)
    }

    /// The type of a matrix. Its members are its columns, which are vectors of `rows` lanes.
    ///
    /// # Errors
    ///
    /// Unless it has two to four columns and rows of numbers.
    pub fn matrix_type(
        &mut self,
        element: Element,
        columns: u32,
        rows: u32,
    ) -> Result<DataType, Error> {
        let sides = 2..=MAX_MATRIX_SIDE;
        if !sides.contains(&columns) || !sides.contains(&rows) || element == Element::Bool {
            let message = format!("there is no matrix of {columns} by {rows} `{element}`s");
            return Err(Error::new(message));
        }
        let column = element.vector(rows as u16);
        let column_type = self.numeric_ir_type(column)?;
        let ty = self.module.types.array(column_type, columns.into());
        self.define_type(Definition::Matrix { column, columns }, ty)
    }

    /// The type of what [`address`](super::FunctionBuilder::address) gives, for a parameter.
    ///
    /// # Errors
    ///
    /// If the pointee is a handle or a pointer.
    pub fn pointer_type(&mut self, pointee: impl Into<DataType>) -> Result<DataType, Error> {
        let pointee = pointee.into();
        self.stored_type(pointee)?;
        self.define_type(Definition::Pointer(pointee), ir::Type::PTR)
    }

    pub(super) fn define_type(
        &mut self,
        definition: Definition,
        ty: ir::Type,
    ) -> Result<DataType, Error> {
        let types = &self.module.types;
        if types.depth(ty) > limits::NESTING {
            let limit = limits::NESTING;
            return Err(Error::new(format!("types may be nested at most {limit} deep")));
        }
        if types.is_sized(ty) && types.size(ty) > limits::OBJECT_BYTES {
            let limit = limits::OBJECT_BYTES;
            return Err(Error::new(format!("a type may have at most {limit} bytes")));
        }
        let (index, _) = self.definitions.0.insert_full(definition, ty);
        Ok(DataType(Kind::Defined(self.owner, index)))
    }

    /// `None` for a scalar or vector, and for a type of another module.
    pub(super) fn definition(&self, ty: DataType) -> Option<&Definition> {
        match ty.0 {
            Kind::Defined(owner, index) if owner == self.owner => {
                self.definitions.0.get_index(index).map(|(definition, _)| definition)
            }
            _ => None,
        }
    }

    /// The type in IR that a value has.
    pub(super) fn ir_type(&mut self, ty: DataType) -> Result<ir::Type, Error> {
        match ty.0 {
            Kind::Numeric(ty) => self.numeric_ir_type(ty),
            Kind::Defined(owner, index) if owner == self.owner => Ok(self.definitions.0[index]),
            Kind::Defined(..) => Err(Error::new("the type belongs to another module")),
        }
    }

    /// The type in IR that a value has in memory, or as a member. There a `bool` has 32 bits, as in
    /// HLSL, since a lane of a vector of `i1` has no address.
    pub(super) fn stored_type(&mut self, ty: DataType) -> Result<ir::Type, Error> {
        if let Some(Definition::Handle(_) | Definition::Pointer(_)) = self.definition(ty) {
            let ty = self.describe(ty);
            return Err(Error::new(format!("a {ty} cannot be kept in memory or in a member")));
        }
        match ty.as_numeric() {
            Some(ty) if ty.element() == Element::Bool => {
                self.numeric_ir_type(ty.with_element(Element::UInt))
            }
            _ => self.ir_type(ty),
        }
    }

    pub(super) fn numeric_ir_type(&mut self, ty: Type) -> Result<ir::Type, Error> {
        self.table_type(&ty.in_ir())
    }

    /// The type in IR for one of the table's. This is where 16-bit types are checked and noted.
    pub(super) fn table_type(&mut self, ty: &Ty) -> Result<ir::Type, Error> {
        if ty.elem().is_some_and(|scalar| scalar.bits() == 16) {
            let versions = Versions::since(Version::NATIVE_16_BIT);
            versions.check("a 16-bit type", self.target.version).map_err(Error::invalid)?;
            self.has_16_bit = true;
        }
        ir_type(&mut self.module.types, self.table, ty)
            .ok_or_else(|| Error::new(format!("the builder has no type `{ty}`")))
    }

    /// How many lanes, elements, columns or fields a value has.
    pub(super) fn member_count(&self, ty: DataType) -> u32 {
        match self.definition(ty) {
            Some(&Definition::Array { len, .. }) => len,
            Some(&Definition::Matrix { columns, .. }) => columns,
            Some(Definition::Struct(fields)) => fields.len() as u32,
            _ => ty.as_numeric().and_then(Type::lanes).map_or(0, u32::from),
        }
    }

    pub(super) fn member_type(&self, ty: DataType, index: u32) -> Result<DataType, Error> {
        let count = self.member_count(ty);
        if index >= count {
            let message = format!("there is no member {index} in a value of {count} members");
            return Err(Error::new(message));
        }
        match self.definition(ty) {
            Some(Definition::Struct(fields)) => Ok(fields[index as usize]),
            _ => self.element_type(ty),
        }
    }

    /// The type of what any index into a value gives.
    pub(super) fn element_type(&self, ty: DataType) -> Result<DataType, Error> {
        match (self.definition(ty), ty.as_numeric()) {
            (Some(&Definition::Array { element, .. }), _) => Ok(element),
            (Some(&Definition::Matrix { column, .. }), _) => Ok(column.into()),
            (_, Some(vector)) if vector.lanes().is_some() => Ok(vector.element().into()),
            _ => Err(Error::new(format!("a `{}` cannot be indexed", self.describe(ty)))),
        }
    }

    /// Spells a type for a message.
    pub(super) fn describe(&self, ty: DataType) -> String {
        match (self.definition(ty), ty.as_numeric()) {
            (_, Some(numeric)) => numeric.to_string(),
            (Some(&Definition::Array { element, len }), _) => {
                format!("{}[{len}]", self.describe(element))
            }
            // Fields are left out, since a few nested structs can have a great many.
            (Some(Definition::Struct(fields)), _) => format!("struct of {} fields", fields.len()),
            (Some(Definition::Matrix { column, columns }), _) => {
                format!("matrix of {columns} {column} columns")
            }
            (Some(Definition::Handle(_)), _) => "handle".into(),
            (Some(&Definition::Pointer(pointee)), _) => {
                format!("pointer to {}", self.describe(pointee))
            }
            (None, None) => "type of another module".into(),
        }
    }

    pub(super) fn describe_all(&self, types: &[DataType]) -> String {
        joined(types.iter().map(|&ty| self.describe(ty)))
    }
}

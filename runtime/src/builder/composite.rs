//! Making vectors, arrays, structs and matrices, and taking them apart.

use super::value::numeric;
use super::{DataType, Error, FunctionBuilder, Value};
use crate::ir::{self, GlobalData, GlobalKind, IntPredicate, Linkage, Op};
use crate::sema::{Element, Type};

impl FunctionBuilder<'_, '_> {
    /// Makes a vector of scalars of one type.
    ///
    /// # Errors
    ///
    /// If their types differ, or no vector has that many lanes.
    pub fn vector(&mut self, lanes: &[Value]) -> Result<Value, Error> {
        let bad_count = || Error::new(format!("a vector cannot have {} lanes", lanes.len()));
        // A constant takes the type of the other lanes.
        let first_typed = lanes.iter().find(|lane| !lane.is_constant()).or(lanes.first());
        let element = numeric(*first_typed.ok_or_else(bad_count)?)?.element();
        let count = u16::try_from(lanes.len()).map_err(|_| bad_count())?;
        self.compose(Type::vector(element, count).ok_or_else(bad_count)?, lanes)
    }

    /// Makes a value from its lanes, elements, columns or fields.
    ///
    /// # Errors
    ///
    /// If those are not exactly the type's members.
    pub fn compose(&mut self, ty: impl Into<DataType>, members: &[Value]) -> Result<Value, Error> {
        let ty = ty.into();
        let count = self.parent.member_count(ty);
        if count == 0 || members.len() != count as usize {
            let ty = self.parent.describe(ty);
            return Err(Error::new(format!("a `{ty}` has {count} members, not {}", members.len())));
        }
        let is_vector = ty.as_numeric().is_some();
        let mut operands = Vec::with_capacity(members.len());
        for (index, &member) in (0..).zip(members) {
            let member_type = self.parent.member_type(ty, index)?;
            operands.push(if is_vector {
                self.typed_operand(member, member_type, "a lane")?
            } else {
                self.stored_form(member, member_type, "a member")?
            });
        }
        let ir_type = self.parent.ir_type(ty)?;
        let whole = self.cursor().pack(ir_type, &operands);
        Ok(self.value(ty, whole))
    }

    /// The value of a type whose every number is zero.
    ///
    /// # Errors
    ///
    /// For a handle or a pointer.
    pub fn zero(&mut self, ty: impl Into<DataType>) -> Result<Value, Error> {
        let ty = ty.into();
        self.parent.stored_type(ty)?;
        let ir_type = self.parent.ir_type(ty)?;
        let zero = self.parent.module.zero(ir_type);
        Ok(self.value(ty, zero))
    }

    /// A lane, element, column or field. In a struct that an op yields, an integer is signed.
    ///
    /// # Errors
    ///
    /// If there is no such member.
    pub fn member(&mut self, whole: impl Into<Value>, index: u32) -> Result<Value, Error> {
        let whole = whole.into();
        let ir_value = self.operand(whole)?;
        let Some(ty) = whole.ty else {
            return self.field_of_op_result(ir_value, index);
        };
        let member_type = self.parent.member_type(ty, index)?;
        let member = self.cursor().extract(ir_value, index);
        if ty.as_numeric().is_some() {
            return Ok(self.value(member_type, member));
        }
        Ok(self.value_from_stored(member_type, member))
    }

    fn field_of_op_result(&mut self, result: ir::Value, index: u32) -> Result<Value, Error> {
        let mut cursor = self.cursor();
        let count = cursor.module.types.member_count(cursor.type_of(result)).unwrap_or(0);
        if u64::from(index) >= count {
            let message = format!("there is no member {index} in a value of {count} members");
            return Err(Error::new(message));
        }
        let field = cursor.extract(result, index);
        let ty = self.numeric_type_of(field, false);
        Ok(self.op_result(ty, field))
    }

    /// All the members of a value. For a scalar, that is the scalar itself.
    ///
    /// # Errors
    ///
    /// For what an op yields, unless that is a scalar or a vector.
    pub fn members(&mut self, whole: impl Into<Value>) -> Result<Vec<Value>, Error> {
        let whole = whole.into();
        match self.parent.member_count(whole.known_type()?) {
            0 => Ok(vec![whole]),
            count => (0..count).map(|index| self.member(whole, index)).collect(),
        }
    }

    /// These lanes of a vector, as a vector, or as a scalar if there is just one.
    ///
    /// # Errors
    ///
    /// If there is no such lane.
    pub fn swizzle(&mut self, vector: impl Into<Value>, lanes: &[u32]) -> Result<Value, Error> {
        let vector = vector.into();
        numeric(vector)?;
        let lanes: Vec<Value> =
            lanes.iter().map(|&lane| self.member(vector, lane)).collect::<Result<_, _>>()?;
        if let [only] = lanes[..] { Ok(only) } else { self.vector(&lanes) }
    }

    /// The lane, element or column at an index that may be computed. Nothing checks that the
    /// index is in range.
    ///
    /// # Errors
    ///
    /// If the value is not a vector, an array or a matrix, or the index not an `int` or a `uint`.
    pub fn index(
        &mut self,
        whole: impl Into<Value>,
        index: impl Into<Value>,
    ) -> Result<Value, Error> {
        let whole = whole.into();
        let index = index.into();
        let ty = whole.known_type()?;
        let element_type = self.parent.element_type(ty)?;
        let position = self.index_operand(index)?;
        if let Some(constant) = self.parent.module.as_u64(position)
            && constant < self.parent.member_count(ty).into()
        {
            return self.member(whole, constant as u32);
        }
        let ir_value = self.operand(whole)?;
        if ty.as_numeric().is_some() {
            let lane_type = self.parent.ir_type(element_type)?;
            let operands = [ir_value, position];
            let lane =
                self.cursor().emit(Op::ExtractElement, lane_type, ir::Flags::NONE, &operands);
            return Ok(self.value(element_type, lane));
        }
        // Only memory can be indexed at run time.
        let place = if ir_value.is_const() {
            let address = self.constant_table(ir_value);
            self.place(ty, address)
        } else {
            let copy = self.local(ty)?;
            self.write(copy, whole)?;
            copy
        };
        let element = self.element(place, index)?;
        self.read(element)
    }

    /// The address of a read-only variable that holds a constant.
    fn constant_table(&mut self, constant: ir::Value) -> ir::Value {
        let module = &mut self.parent.module;
        *self.parent.constant_tables.entry(constant).or_insert_with(|| {
            let ty = module.type_of(&self.body, constant);
            let kind = GlobalKind::Variable { init: Some(constant), constant: true };
            let mut table = GlobalData::new("table", ty, kind);
            table.linkage = Linkage::Private;
            let table = module.add_global(table);
            module.address_of(table)
        })
    }

    /// A value in the form that memory and aggregates hold, in which a `bool` is an `i32`.
    pub(super) fn stored_form(
        &mut self,
        value: Value,
        ty: DataType,
        what: &str,
    ) -> Result<ir::Value, Error> {
        let ir_value = self.typed_operand(value, ty, what)?;
        let stored_type = self.parent.stored_type(ty)?;
        Ok(if is_bool(ty) { self.cursor().resize(ir_value, stored_type, false) } else { ir_value })
    }

    /// The reverse of [`Self::stored_form`].
    pub(super) fn value_from_stored(&mut self, ty: DataType, mut stored: ir::Value) -> Value {
        if is_bool(ty) {
            stored = self.cursor().icmp_imm(IntPredicate::Ne, stored, 0);
        }
        self.value(ty, stored)
    }
}

fn is_bool(ty: DataType) -> bool {
    ty.as_numeric().is_some_and(|ty| ty.element() == Element::Bool)
}

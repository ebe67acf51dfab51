//! Places: locals, the module's variables, groupshared memory, and the contents of resources.

use super::module::{Owner, is_allowed_name};
use super::types::Definition;
use super::{DataType, Error, FunctionBuilder, ModuleBuilder, Value};
use crate::ir::{self, Flags, GlobalData, GlobalKind, Linkage, Op, Ordering};
use crate::resource::GROUPSHARED;
use crate::sema::Element;

/// A location in memory that holds a value of one type.
///
/// A place comes from [`local`](FunctionBuilder::local), [`private`](ModuleBuilder::private),
/// [`groupshared`](ModuleBuilder::groupshared), or from a handle through
/// [`resource_element`](FunctionBuilder::resource_element) and
/// [`resource_bytes`](FunctionBuilder::resource_bytes).
///
/// ```
/// # use dxtab_runtime::builder::{AtomicOp, ModuleBuilder};
/// # use dxtab_runtime::sema::Element;
/// # let mut module = ModuleBuilder::new("dxil-pc-shadermodel6.0-compute".parse().unwrap());
/// let bins = module.array_type(Element::UInt, 16)?;
/// let histogram = module.groupshared("histogram", bins)?;
/// module.compute_shader("main", [16, 1, 1], |f| {
///     let thread = f.ops().flattened_thread_id_in_group()?;
///     let bin = f.element(histogram, thread)?;
///     f.write(bin, 0)?;
///     f.atomic(AtomicOp::Add, bin, 1).map(drop)
/// })?;
/// # Ok::<(), dxtab_runtime::builder::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub(super) ty: DataType,
    pub(super) owner: Owner,
    pub(super) address: ir::Value,
    pub(super) is_writable: bool,
}

impl Place {
    /// The type of what it holds.
    pub fn ty(self) -> DataType {
        self.ty
    }
}

/// What an atomic operation does with the value in memory and its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AtomicOp {
    /// Their sum.
    Add,
    /// Their difference.
    Sub,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
    /// The lesser, by the sign of their type.
    Min,
    /// The greater, by the sign of their type.
    Max,
    /// The operand. This one also takes a `float`.
    Exchange,
}

impl AtomicOp {
    fn instruction(self, element: Element) -> ir::AtomicOp {
        match self {
            Self::Add => ir::AtomicOp::Add,
            Self::Sub => ir::AtomicOp::Sub,
            Self::And => ir::AtomicOp::And,
            Self::Or => ir::AtomicOp::Or,
            Self::Xor => ir::AtomicOp::Xor,
            Self::Min if element.is_signed() => ir::AtomicOp::Min,
            Self::Min => ir::AtomicOp::UMin,
            Self::Max if element.is_signed() => ir::AtomicOp::Max,
            Self::Max => ir::AtomicOp::UMax,
            Self::Exchange => ir::AtomicOp::Xchg,
        }
    }
}

impl ModuleBuilder<'_> {
    /// Adds a variable of which each thread has its own, and which starts as zero.
    ///
    /// # Errors
    ///
    /// If the type is that of a handle or a pointer.
    pub fn private(&mut self, name: &str, ty: impl Into<DataType>) -> Result<Place, Error> {
        self.add_variable(name, ty.into(), 0)
    }

    /// Adds a variable that the threads of a group share. Direct3D does not clear such memory, so
    /// it holds anything until the shader writes it.
    ///
    /// # Errors
    ///
    /// If the type is that of a handle or a pointer.
    pub fn groupshared(&mut self, name: &str, ty: impl Into<DataType>) -> Result<Place, Error> {
        self.add_variable(name, ty.into(), GROUPSHARED)
    }

    /// A name that is taken gets a suffix.
    fn add_variable(&mut self, name: &str, ty: DataType, space: u32) -> Result<Place, Error> {
        if !is_allowed_name(name) {
            return Err(Error::new(format!("a variable cannot be called `{name}`")));
        }
        let stored = self.stored_type(ty)?;
        let initial =
            if space == GROUPSHARED { self.module.undef(stored) } else { self.module.zero(stored) };
        let kind = GlobalKind::Variable { init: Some(initial), constant: false };
        let mut variable = GlobalData::new(ir::escape(name.as_bytes()), stored, kind);
        variable.linkage = Linkage::Internal;
        variable.address_space = space;
        let variable = self.module.add_global(variable);
        let address = self.module.address_of(variable);
        Ok(Place { ty, owner: self.owner, address, is_writable: true })
    }
}

impl FunctionBuilder<'_, '_> {
    /// Makes a place that lasts as long as the function. It holds anything until it is written.
    ///
    /// # Errors
    ///
    /// If the type is that of a handle or a pointer.
    pub fn local(&mut self, ty: impl Into<DataType>) -> Result<Place, Error> {
        let ty = ty.into();
        let stored = self.parent.stored_type(ty)?;
        Ok(Place {
            ty,
            owner: self.function_scope(),
            address: self.alloca(stored),
            is_writable: true,
        })
    }

    /// A writable place at an address that the current scope has.
    pub(super) fn place(&self, ty: DataType, address: ir::Value) -> Place {
        Place { ty, owner: self.innermost_scope(), address, is_writable: true }
    }

    /// The place of a field of a struct, or of a lane, element or column.
    ///
    /// # Errors
    ///
    /// If there is no such member.
    pub fn field(&mut self, place: Place, index: u32) -> Result<Place, Error> {
        let ty = self.parent.member_type(place.ty, index)?;
        let index = self.parent.module.i32(index);
        self.place_within(place, index, ty)
    }

    /// The place of the lane, element or column at an index that may be computed. Nothing checks
    /// that the index is in range.
    ///
    /// # Errors
    ///
    /// If the place holds no vector, array or matrix, or the index is not an `int` or a `uint`.
    pub fn element(&mut self, place: Place, index: impl Into<Value>) -> Result<Place, Error> {
        let ty = self.parent.element_type(place.ty)?;
        let index = self.index_operand(index.into())?;
        self.place_within(place, index, ty)
    }

    fn place_within(
        &mut self,
        outer: Place,
        index: ir::Value,
        ty: DataType,
    ) -> Result<Place, Error> {
        self.check_scope(outer.owner)?;
        let outer_type = self.parent.stored_type(outer.ty)?;
        let zero = self.parent.module.i32(0);
        let address = self.cursor().gep(outer_type, outer.address, &[zero, index], Flags::INBOUNDS);
        Ok(Place { is_writable: outer.is_writable, ..self.place(ty, address) })
    }

    /// What a place holds now.
    ///
    /// # Errors
    ///
    /// If the scope that made the place has ended.
    pub fn read(&mut self, place: Place) -> Result<Value, Error> {
        self.check_scope(place.owner)?;
        let ty = self.parent.stored_type(place.ty)?;
        let access = self.aligned_access(ty, None);
        let stored = self.cursor().load(ty, place.address, access);
        Ok(self.value_from_stored(place.ty, stored))
    }

    /// Stores a value in a place.
    ///
    /// # Errors
    ///
    /// If the value has another type, or the place is read-only.
    pub fn write(&mut self, place: Place, value: impl Into<Value>) -> Result<(), Error> {
        self.check_writable(place)?;
        let stored = self.stored_form(value.into(), place.ty, "the stored value")?;
        let ty = self.cursor().type_of(stored);
        let access = self.aligned_access(ty, None);
        self.cursor().store(stored, place.address, access);
        Ok(())
    }

    /// Changes an integer in groupshared memory or in a resource, and returns what it was.
    ///
    /// # Errors
    ///
    /// If the place holds no integer of 32 or 64 bits, or the operand has another type.
    pub fn atomic(
        &mut self,
        op: AtomicOp,
        place: Place,
        operand: impl Into<Value>,
    ) -> Result<Value, Error> {
        let (element, access) = self.atomic_access(place, op == AtomicOp::Exchange)?;
        let operand = self.typed_operand(operand.into(), place.ty, "the operand")?;
        let mut cursor = self.cursor();
        let ty = cursor.type_of(operand);
        let op = Op::AtomicRmw(op.instruction(element), access);
        let old = cursor.insert(op, ty, Flags::NONE, &[place.address, operand]);
        Ok(self.value(place.ty, old.into()))
    }

    /// Stores `new` if the place holds `expected`, in one step, and returns what it held.
    ///
    /// # Errors
    ///
    /// As for [`atomic`](Self::atomic).
    pub fn compare_exchange(
        &mut self,
        place: Place,
        expected: impl Into<Value>,
        new: impl Into<Value>,
    ) -> Result<Value, Error> {
        let (_, access) = self.atomic_access(place, false)?;
        let expected = self.typed_operand(expected.into(), place.ty, "the expected value")?;
        let new = self.typed_operand(new.into(), place.ty, "the new value")?;
        let mut cursor = self.cursor();
        let ty = cursor.type_of(new);
        let with_success = cursor.module.types.structure(&[ty, ir::Type::I1]);
        let op = Op::CmpXchg { access, failure: Ordering::Monotonic, weak: false };
        let outcome = cursor.insert(op, with_success, Flags::NONE, &[place.address, expected, new]);
        let old = cursor.extract(outcome.into(), 0);
        Ok(self.value(place.ty, old))
    }

    fn atomic_access(
        &mut self,
        place: Place,
        takes_float: bool,
    ) -> Result<(Element, ir::Access), Error> {
        use Element::{Float, Int, Int64, UInt, UInt64};
        self.check_writable(place)?;
        let scalar = place.ty.as_numeric().filter(|ty| ty.lanes().is_none());
        let element = match scalar.map(|ty| ty.element()) {
            Some(element @ (Int | UInt | Int64 | UInt64)) => element,
            Some(Float) if takes_float => Float,
            _ => {
                let ty = self.parent.describe(place.ty);
                return Err(Error::new(format!("there is no such atomic operation on `{ty}`")));
            }
        };
        let ty = self.parent.stored_type(place.ty)?;
        Ok((element, self.aligned_access(ty, Some(Ordering::Monotonic))))
    }

    /// A pointer to a place, to pass to a function that has a parameter of
    /// [`pointer_type`](ModuleBuilder::pointer_type).
    ///
    /// # Errors
    ///
    /// If the place is read-only.
    pub fn address(&mut self, place: Place) -> Result<Value, Error> {
        self.check_writable(place)?;
        let ty = self.parent.pointer_type(place.ty)?;
        let pointer = self.cursor().cast(ir::CastOp::AddrSpaceCast, place.address, ir::Type::PTR);
        Ok(self.value(ty, pointer))
    }

    /// The place that a pointer points at.
    ///
    /// # Errors
    ///
    /// If the value is not a pointer.
    pub fn dereference(&mut self, pointer: Value) -> Result<Place, Error> {
        let Some(&Definition::Pointer(ty)) = self.parent.definition(pointer.known_type()?) else {
            return Err(Error::new("only a pointer can be dereferenced"));
        };
        let address = self.operand(pointer)?;
        Ok(self.place(ty, address))
    }

    fn check_writable(&self, place: Place) -> Result<(), Error> {
        self.check_scope(place.owner)?;
        if place.is_writable { Ok(()) } else { Err(Error::new("the buffer is read-only")) }
    }

    /// Every place is aligned as its scalars are.
    fn aligned_access(&self, ty: ir::Type, ordering: Option<Ordering>) -> ir::Access {
        ir::Access { ordering, ..ir::Access::aligned(self.parent.module.types.align(ty)) }
    }
}

//! Gives each pointer a type, by following it back to its variable.

use super::Translator;
use crate::Diagnostic;
use crate::dxil::keywords;
use crate::dxil::module::{Op, Type, TypeId, Value};
use crate::dxil::operands::untraceable_pointer;
use crate::dxil::structs::{self, Address, PathIndex};
use crate::ir::{self, BinaryOp, Flags};

impl Translator<'_, '_, '_> {
    /// The address of an element of a whole variable. In flattened memory, DXIL allows no other
    /// arithmetic on pointers.
    pub(super) fn element_pointer(
        &mut self,
        gep: ir::Inst,
        array: ir::Type,
    ) -> Result<(TypeId, Op), Diagnostic> {
        let [base, first, index] = self.fx.body.operand_list(gep)[..] else {
            return Err(untraceable_pointer());
        };
        let base = self.values.pointer(base)?;
        let (content, space) = self.values.output.module.pointee(base);
        if !self.is_constant(first, 0) || self.values.memory_type(array) != Ok(content) {
            return Err(untraceable_pointer());
        }
        let Type::Array { element, .. } = *self.values.output.module.ty(content) else {
            return Err(untraceable_pointer());
        };
        let indices = vec![self.number(0), self.values.register_value(index)?];
        let inbounds = self.fx.body[gep].flags.contains(Flags::INBOUNDS);
        let ty = self.values.output.module.pointer_to(element, space);
        Ok((ty, Op::GetElementPtr { inbounds, base, indices }))
    }

    /// A pointer through which `ty` can be accessed, and its alignment.
    pub(super) fn pointer(
        &mut self,
        pointer: ir::Value,
        ty: ir::Type,
    ) -> Result<(Value, u32), Diagnostic> {
        let wanted = self.values.register_type(ty)?;
        let value = self.address(pointer, ty)?;
        let align = self.values.alignment(wanted);
        let module = &mut self.values.output.module;
        let (pointee, space) = module.pointee(value);
        if pointee == wanted {
            return Ok((value, align));
        }
        // DXIL allows a pointer to be cast between an integer and a float of the same size.
        match (module.ty(pointee), module.ty(wanted)) {
            (Type::Float, Type::Int(32))
            | (Type::Int(32), Type::Float)
            | (Type::Double, Type::Int(64))
            | (Type::Int(64), Type::Double) => {
                let ty = module.pointer_to(wanted, space);
                Ok((module.push(ty, Op::Cast { op: keywords::BITCAST, value }), align))
            }
            _ => Err(untraceable_pointer()),
        }
    }

    /// A pointer to exactly `ty`, for a call.
    pub(super) fn argument_pointer(
        &mut self,
        pointer: ir::Value,
        ty: ir::Type,
    ) -> Result<Value, Diagnostic> {
        let value = self.address(pointer, ty)?;
        let wanted = self.values.type_with_layout(ty)?;
        let module = &mut self.values.output.module;
        let (pointee, space) = module.pointee(value);
        if pointee == wanted {
            return Ok(value);
        }
        // A local that has been flattened still has its bytes where the callee expects them.
        let types = &self.fx.module.types;
        let size = |ty| structs::size(types, ty, self.fx.native_16_bit);
        let has_same_size = |local| {
            let bytes = types.size(local);
            size(local) == bytes && size(ty) == bytes && types.size(ty) == bytes
        };
        match self.fx.body.definition(pointer) {
            Some((_, ir::Op::Alloca { ty: local, .. })) if has_same_size(local) => {
                let pointer_type = module.pointer_to(wanted, space);
                Ok(module.push(pointer_type, Op::Cast { op: keywords::BITCAST, value }))
            }
            _ => {
                let ty = types.spelling(ty);
                Err(Diagnostic::error(format!("this call needs the address of a `{ty}`")))
            }
        }
    }

    /// Translates a pointer. In memory that keeps its layout, the result points at the member of
    /// type `wanted` at that address, or at a scalar if there is no such member.
    fn address(&mut self, pointer: ir::Value, wanted: ir::Type) -> Result<Value, Diagnostic> {
        let Some(address) = Address::of(self.fx, pointer) else {
            return self.values.pointer(pointer);
        };
        let base = self.values.pointer(address.root)?;
        let (path, found) =
            address.path(&self.fx.module.types, wanted).ok_or_else(untraceable_pointer)?;
        if path.is_empty() {
            return Ok(base);
        }
        let mut indices = vec![self.number(0)];
        for index in path {
            indices.push(self.index(index)?);
        }
        let found = self.values.type_with_layout(found)?;
        let module = &mut self.values.output.module;
        let ty = module.pointer_to(found, module.pointee(base).1);
        Ok(module.push(ty, Op::GetElementPtr { inbounds: true, base, indices }))
    }

    fn number(&mut self, number: u64) -> Value {
        Value::Constant(self.values.output.module.int(32, number))
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let module = &mut self.values.output.module;
        let op = Op::Binary { op, flags: Flags::NONE, left, right };
        module.push(module.type_of(left), op)
    }

    fn index(&mut self, index: PathIndex) -> Result<Value, Diagnostic> {
        let mut parts = Vec::new();
        if index.constant != 0 || index.terms.is_empty() {
            parts.push(self.number(index.constant.cast_unsigned()));
        }
        for (value, factor) in index.terms {
            if self.fx.type_of(value) != ir::Type::I32 {
                return Err(Diagnostic::error("an index into a struct's array must be an `i32`"));
            }
            let mut part = self.values.register_value(value)?;
            if factor != 1 {
                let factor = self.number(factor);
                part = self.arithmetic(BinaryOp::Mul, part, factor);
            }
            parts.push(part);
        }
        let sum = parts.into_iter().reduce(|sum, part| self.arithmetic(BinaryOp::Add, part, sum));
        sum.ok_or_else(untraceable_pointer)
    }
}

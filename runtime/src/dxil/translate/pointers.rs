//! Addresses, each with the type of what is there.

use super::Translator;
use crate::Diagnostic;
use crate::dxil::module::{Op, Type, TypeId, Value};
use crate::dxil::operands::untraceable_pointer;
use crate::dxil::structs::{self, Address, Step};
use crate::dxil::words;
use crate::ir::{self, BinaryOp, Flags};

impl Translator<'_, '_, '_> {
    /// The address of an element of a whole variable, which is the only arithmetic on pointers.
    pub(super) fn element_pointer(
        &mut self,
        gep: ir::Inst,
        array: ir::Type,
    ) -> Result<(TypeId, Op), Diagnostic> {
        let [base, first, index] = self.fx.body.operand_list(gep)[..] else {
            return Err(untraceable_pointer());
        };
        let base = self.to.pointer(base)?;
        let (content, space) = self.to.output.module.pointee(base);
        let fits = self.is(first, 0) && self.to.memory_type(array) == Ok(content);
        let (&Type::Array { element, .. }, true) = (self.to.output.module.ty(content), fits) else {
            return Err(untraceable_pointer());
        };
        let indices =
            vec![Value::Constant(self.to.output.module.int(32, 0)), self.to.scalar(index)?];
        let inbounds = self.fx.body[gep].flags.contains(Flags::INBOUNDS);
        Ok((
            self.to.output.module.pointer_to(element, space),
            Op::GetElementPtr { inbounds, base, indices },
        ))
    }

    /// A pointer through which `ty` can be accessed, and its alignment.
    pub(super) fn pointer(
        &mut self,
        pointer: ir::Value,
        ty: ir::Type,
    ) -> Result<(Value, u32), Diagnostic> {
        let wanted = self.to.scalar_type(ty)?;
        let value = self.address(pointer, ty)?;
        let align = self.to.alignment(wanted);
        let module = &mut self.to.output.module;
        let (held, space) = module.pointee(value);
        match (module.ty(held), module.ty(wanted)) {
            _ if held == wanted => Ok((value, align)),
            (Type::Float, Type::Int(32))
            | (Type::Int(32), Type::Float)
            | (Type::Double, Type::Int(64))
            | (Type::Int(64), Type::Double) => {
                let ty = module.pointer_to(wanted, space);
                Ok((module.push(ty, Op::Cast { op: words::BITCAST, value }), align))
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
        let wanted = self.to.kept_type(ty)?;
        let module = &mut self.to.output.module;
        let (held, space) = module.pointee(value);
        if held == wanted {
            return Ok(value);
        }
        // A local that has been flattened still has its bytes where the callee expects them.
        let types = &self.fx.module.types;
        let size = |ty| structs::size(types, ty, self.fx.native_16_bit);
        let is_alike = |local| [size(local), size(ty), types.size(ty)] == [types.size(local); 3];
        match self.fx.body.definition(pointer) {
            Some((_, ir::Op::Alloca { ty: local, .. })) if is_alike(local) => {
                let pointer_type = module.pointer_to(wanted, space);
                Ok(module.push(pointer_type, Op::Cast { op: words::BITCAST, value }))
            }
            _ => {
                let ty = types.spelling(ty);
                Err(Diagnostic::error(format!("this call needs the address of a `{ty}`")))
            }
        }
    }

    /// The address as a pointer to `wanted` if that is there, and otherwise to what is.
    fn address(&mut self, pointer: ir::Value, wanted: ir::Type) -> Result<Value, Diagnostic> {
        let Some(address) = Address::of(self.fx, pointer) else {
            return self.to.pointer(pointer);
        };
        let base = self.to.pointer(address.root)?;
        let (steps, found) =
            address.path(&self.fx.module.types, wanted).ok_or_else(untraceable_pointer)?;
        if steps.is_empty() {
            return Ok(base);
        }
        let mut indices = vec![self.number(0)];
        for step in steps {
            indices.push(self.index(step)?);
        }
        let found = self.to.kept_type(found)?;
        let module = &mut self.to.output.module;
        let ty = module.pointer_to(found, module.pointee(base).1);
        Ok(module.push(ty, Op::GetElementPtr { inbounds: true, base, indices }))
    }

    fn number(&mut self, number: u64) -> Value {
        Value::Constant(self.to.output.module.int(32, number))
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let module = &mut self.to.output.module;
        let op = Op::Binary { op: words::binary(op), flags: Vec::new(), left, right };
        module.push(module.type_of(left), op)
    }

    fn index(&mut self, step: Step) -> Result<Value, Diagnostic> {
        let mut parts = Vec::new();
        if step.constant != 0 || step.terms.is_empty() {
            parts.push(self.number(step.constant.cast_unsigned()));
        }
        for (value, factor) in step.terms {
            if self.fx.type_of(value) != ir::Type::I32 {
                return Err(Diagnostic::error("an index into a struct's array must be an `i32`"));
            }
            let mut part = self.to.scalar(value)?;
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

//! Calls of ops, and of a library's functions.

use dxtab_table::model::{self, Memory, Role};

use super::Translator;
use crate::Diagnostic;
use crate::dxil::library::{self, Register};
use crate::dxil::module::{Attachment, Op, TypeId, Value};
use crate::dxil::operands::untraceable_pointer;
use crate::dxil::{keywords, structs};
use crate::handles::creation::{self, OpCall};
use crate::ir::{self, Global};

impl Translator<'_, '_, '_> {
    pub(super) fn call(
        &mut self,
        inst: ir::Inst,
        callee: Global,
    ) -> Result<(TypeId, Op), Diagnostic> {
        let fx = self.fx;
        let Some(call) = fx.op_call(inst) else {
            return self.function_call(inst, callee);
        };
        if fx.is_in_library()
            && let Some(op) = self.library_handle(call)?
        {
            return Ok((self.values.result_type(fx.body[inst].ty)?, op));
        }
        let args = self.arguments(inst, |_| structs::overload_struct(fx.module, callee))?;
        let callee = self.values.op_declaration(callee, &args)?;
        let (result, _) = self.values.output.module.signature(callee);
        Ok((result, Op::Call { callee, args, opcode: Some(call.op.opcode) }))
    }

    fn function_call(
        &mut self,
        inst: ir::Inst,
        callee: Global,
    ) -> Result<(TypeId, Op), Diagnostic> {
        let module = &*self.fx.module;
        let name = module[callee].name();
        if !self.fx.is_in_library() {
            return Err(if module[callee].is_declaration() {
                Diagnostic::error(format!("`{name}` is called but not defined"))
                    .help("a shader is not linked with anything: define it in this module")
            } else {
                Diagnostic::error(format!(
                    "`{name}` cannot be inlined, and only a library has calls"
                ))
                .help("a shader can have neither recursion nor variadic functions")
            });
        }
        if crate::entry::is_entry_point(module, callee) {
            return Err(Diagnostic::error(format!(
                "`{name}` is an entry point, so it cannot be called"
            )));
        }
        let function = self.values.function(callee)?;
        let args =
            self.arguments(inst, |index| structs::parameter_pointee(module, callee, index))?;
        self.callees.insert(function);
        let (result, _) = self.values.output.module.signature(function);
        Ok((result, Op::Call { callee: function, args, opcode: None }))
    }

    /// `pointee` gives the type that the argument at an index must point at.
    fn arguments(
        &mut self,
        call: ir::Inst,
        pointee: impl Fn(usize) -> Option<ir::Type>,
    ) -> Result<Vec<Value>, Diagnostic> {
        let fx = self.fx;
        let operands = fx.module.call_args(&fx.body, call);
        let mut args = Vec::with_capacity(operands.len());
        for (index, arg) in operands.into_iter().enumerate() {
            let is_pointer = fx.module.types.address_space(fx.type_of(arg)).is_some();
            if is_pointer {
                let pointee = pointee(index).ok_or_else(untraceable_pointer)?;
                args.push(self.argument_pointer(arg, pointee)?);
            } else {
                args.push(self.values.value(arg)?);
            }
        }
        Ok(args)
    }

    /// A library makes a handle from the resource's variable, and not from its register. This
    /// gives the call that does so, or `None` if `call` makes no handle from a register.
    fn library_handle(&mut self, call: OpCall<'_>) -> Result<Option<Op>, Diagnostic> {
        let fx = self.fx;
        let Some(resource) = creation::bound_resource(fx.module, call, &fx.cx.resources) else {
            return Ok(None);
        };
        let resource = resource?;
        let Some(index) = call.operand(Role::Index) else {
            return Ok(None);
        };
        let register = match fx.module.as_u64(index) {
            Some(register) => Register::Constant(register as u32),
            None => {
                let non_uniform =
                    call.operand(Role::NonUniform).and_then(|it| fx.module.as_u64(it));
                Register::Variable {
                    value: self.values.register_value(index)?,
                    is_non_uniform: non_uniform != Some(0),
                }
            }
        };
        self.resources.insert(resource.range.start());
        Ok(Some(library::make_handle(self.values.output, resource, register)))
    }

    /// A call has no fast-math flags in 3.7. It is taken as `fast` unless it has `!dx.precise`.
    pub(super) fn is_precise(&self, call: ir::Inst, op: &model::Op) -> bool {
        let fx = self.fx;
        let data = fx.body[call];
        // The validator refuses the mark on a call that has any value of minimum precision.
        if fx.types_used(call).any(|ty| fx.is_min_precision(ty)) {
            return false;
        }
        let is_float = |ty| fx.module.types.float_kind(fx.module.types.scalar(ty)).is_some();
        let is_arithmetic = op.memory == Memory::None
            && is_float(data.ty)
            && fx.body.operands(call).any(|operand| is_float(fx.type_of(operand)));
        (is_arithmetic && !keywords::is_fast(data.flags))
            || fx.attachment(call, Attachment::Precise.name()).is_some()
    }
}

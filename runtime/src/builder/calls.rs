//! Calls of builtins, ops and the module's own functions.

use dxtab_table::matcher::Constant;
use dxtab_table::model::{self, Op, Passing, Precision, Ty, joined};

use super::value::ValueKind;
use super::{Error, Function, FunctionBuilder, Value};
use crate::ir::{self, CallSite};
use crate::pass::table_types::table_type;
use crate::sema::{Checker, Element, Type};

/// A method for each builtin, named like it without `__builtin_`. Arguments convert as in HLSL.
#[derive(Debug)]
pub struct Builtins<'f, 'm, 't>(pub(crate) &'f mut FunctionBuilder<'m, 't>);

/// A method for each op, named like it in snake case. Operands have exactly the op's types.
#[derive(Debug)]
pub struct Ops<'f, 'm, 't>(pub(crate) &'f mut FunctionBuilder<'m, 't>);

impl<'m, 't> FunctionBuilder<'m, 't> {
    /// The builtins, as methods: `f.builtins().hlsl_lerp(x, y, 0.5_f32)`.
    pub fn builtins(&mut self) -> Builtins<'_, 'm, 't> {
        Builtins(self)
    }

    /// The ops, as methods: `f.ops().f_max(a, b)`.
    pub fn ops(&mut self) -> Ops<'_, 'm, 't> {
        Ops(self)
    }

    /// Calls a function of the module. The result is `None` for void.
    ///
    /// # Errors
    ///
    /// If the arguments do not have the types of its parameters.
    pub fn call(&mut self, function: &Function, args: &[Value]) -> Result<Option<Value>, Error> {
        if function.owner != self.parent.owner {
            return Err(Error::new("the function belongs to another module"));
        }
        if args.len() != function.params.len() {
            let params = self.parent.describe_all(&function.params);
            return Err(Error::new(format!("the function takes ({params})")));
        }
        let mut operands = Vec::with_capacity(args.len());
        for (&arg, &ty) in args.iter().zip(&function.params) {
            operands.push(self.typed_operand(arg, ty, "an argument")?);
        }
        let result = self.cursor().call(function.global, &operands);
        Ok(function.result.map(|ty| self.value(ty, result)))
    }

    /// Calls a builtin by its name or as a [`Builtin`](crate::Builtin), also one that has no method
    /// because it is from another table. The result is `None` for void.
    ///
    /// # Errors
    ///
    /// If sema refuses the call, or warns that it cannot be lowered.
    pub fn call_builtin(
        &mut self,
        builtin: impl AsRef<str>,
        args: &[Value],
    ) -> Result<Option<Value>, Error> {
        let mut arguments = Vec::with_capacity(args.len());
        for &arg in args {
            arguments.push(arg.argument()?);
        }
        let call =
            Checker::with_table(self.parent.table, self.target).check(builtin, &arguments)?;
        if let Some(warning) = call.warning() {
            return Err(Error::new(warning.message));
        }
        let mut operands = Vec::with_capacity(args.len());
        for ((&arg, ty), param) in args.iter().zip(call.operands()).zip(call.form.params.iter()) {
            if let (ValueKind::Variable(owner, address), Passing::Out) = (arg.kind, param.passing) {
                self.check_scope(owner)?;
                operands.push(address);
            } else {
                operands.push(self.converted(arg, ty)?);
            }
        }
        let result_type = call.result().map_or(Ty::Void, Type::in_ir);
        let result = self.call_named(call.symbol(), &result_type, &operands)?;
        Ok(call.result().map(|ty| self.value(ty, result)))
    }

    /// Calls an op by its opcode, also one that has no method because it is from another table.
    /// `overload` has a type for each variable that no operand shows. The result is `None` for
    /// void.
    ///
    /// # Errors
    ///
    /// If the target's version or stage lacks the overload, or an operand does not fit it.
    pub fn call_op(
        &mut self,
        opcode: impl Into<u32>,
        args: &[Value],
        overload: &[Type],
    ) -> Result<Option<Value>, Error> {
        let op = self.parent.op(opcode.into())?;
        if args.len() != op.params.len() {
            return Err(Error::new(format!(
                "`{}` takes {}, but gets {} operands",
                op.name,
                op.sig,
                args.len()
            )));
        }
        for &arg in args {
            // An op that takes a struct by its address has no other type variable.
            if let Some(overload) = self.pointer_overload(arg)? {
                let result = self.emit_op(op, args, &[overload])?;
                return Ok(self.result_of(op, result, op.result_unsigned));
            }
        }
        let chosen = infer_overload(op, args, overload)?;
        let ir_overload: Vec<Ty> = chosen.iter().map(|ty| ty.in_ir()).collect();
        let result = self.emit_op(op, args, &ir_overload)?;
        let is_unsigned = |var: u8| !chosen[usize::from(var)].element().is_signed();
        let is_unsigned = op.result_unsigned || op.result.var().is_some_and(is_unsigned);
        Ok(self.result_of(op, result, is_unsigned))
    }

    fn result_of(&mut self, op: &Op, result: ir::Value, is_unsigned: bool) -> Option<Value> {
        if op.result == model::Type::Void {
            return None;
        }
        let ty = self.numeric_type_of(result, is_unsigned);
        Some(self.op_result(ty, result))
    }

    /// Checks a call of one overload of an op, and adds it.
    pub(super) fn emit_op(
        &mut self,
        op: &Op,
        args: &[Value],
        overload: &[Ty],
    ) -> Result<ir::Value, Error> {
        let table = self.parent.table;
        op.check_overload(overload, self.target.version).map_err(Error::invalid)?;
        op.check_stage(self.target).map_err(Error::invalid)?;
        let Some(function) = op.function(table, overload, Precision::Native) else {
            let message = format!("`{}` has no overload for {}", op.name, joined(overload));
            return Err(Error::new(message));
        };

        let mut operands = vec![self.parent.module.i32(op.opcode)];
        for ((param, expected), &arg) in op.params.iter().zip(&function.params).zip(args) {
            let constant = match (arg.kind, expected.elem()) {
                (ValueKind::Int(value), Some(ty)) if !ty.is_float() => {
                    Constant::Int(value as u64 & ty.mask())
                }
                _ if arg.is_constant() => Constant::Other,
                _ => Constant::No,
            };
            let what = || format!("operand `{}` of `{}`", param.name, op.name);
            let is_payload = matches!(overload, [Ty::Udt(_)]) && param.ty.var().is_some();
            if is_payload {
                operands.push(self.payload_operand(arg)?);
            } else {
                operands.push(self.op_operand(arg, expected, what)?);
            }
            param.check_value(table, &op.name, constant, self.target).map_err(Error::invalid)?;
        }
        self.call_named(function.name, &function.result, &operands)
    }

    /// The operand in IR. Its sign does not matter, and a constant takes any type that holds it.
    fn op_operand(
        &mut self,
        arg: Value,
        expected: &Ty,
        what: impl Fn() -> String,
    ) -> Result<ir::Value, Error> {
        if let Some(handle) = self.handle_for_op(arg, expected)? {
            return Ok(handle);
        }
        let ty = self.parent.table_type(expected)?;
        let module = &mut self.parent.module;
        let element = expected.elem().and_then(|scalar| Element::from_ir(scalar, false));
        if element.is_some_and(|element| element.is_float() && !arg.kind.fits(element)) {
            return Err(Error::new(format!(
                "{} is a constant that does not fit `{expected}`",
                what()
            )));
        }
        let value = match (arg.kind, expected.elem()) {
            (ValueKind::Int(value), Some(scalar)) if scalar.is_float() => {
                module.float(ty, value as f64)
            }
            (ValueKind::Float(value), Some(scalar)) if scalar.is_float() => module.float(ty, value),
            (ValueKind::Int(value), Some(scalar)) if fits_with_either_sign(value, scalar) => {
                module.int(ty, value)
            }
            (ValueKind::Unused, _) => module.undef(ty),
            _ => self.operand(arg)?,
        };
        let cursor = self.cursor();
        let given = table_type(&cursor.module.types, cursor.type_of(value));
        if given == *expected {
            Ok(value)
        } else {
            Err(Error::new(format!("{} is `{given}`, but must be `{expected}`", what())))
        }
    }

    fn call_named(
        &mut self,
        name: String,
        result: &Ty,
        operands: &[ir::Value],
    ) -> Result<ir::Value, Error> {
        let result = self.parent.table_type(result)?;
        let flags = self.flags_for(result);
        let cursor = self.cursor();
        let params: Vec<_> = operands.iter().map(|&operand| cursor.type_of(operand)).collect();
        let callee = self.parent.declaration(name, result, &params);
        let call = ir::Op::Call { callee, site: CallSite::PLAIN };
        Ok(self.cursor().insert(call, result, flags, operands).into())
    }

    /// The type of HLSL that a value in IR has, if there is one.
    pub(super) fn numeric_type_of(&mut self, value: ir::Value, unsigned: bool) -> Option<Type> {
        let cursor = self.cursor();
        let ty = table_type(&cursor.module.types, cursor.type_of(value));
        Some(Type::shaped(Element::from_ir(ty.elem()?, unsigned)?, ty.lanes()))
    }
}

fn fits_with_either_sign(value: i128, scalar: model::Scalar) -> bool {
    let signed_min = -1 << (scalar.bits() - 1);
    let unsigned_max = scalar.mask().into();
    (signed_min..=unsigned_max).contains(&value)
}

/// The type for each type variable of an op. It comes from an operand, or is the only one that the
/// variable allows, or else is the next of `given`.
fn infer_overload(op: &Op, args: &[Value], given: &[Type]) -> Result<Vec<Type>, Error> {
    let mut given = given.iter().copied();
    let mut chosen = Vec::with_capacity(op.vars.len());
    for (index, var) in (0..).zip(op.vars.iter()) {
        let only = || Element::from_ir(var.only()?, false).map(Type::from);
        // A constant can take other types, so its own is used only if nothing else decides.
        let ty = type_from_operands(op, args, index, false)
            .or_else(only)
            .or_else(|| type_from_operands(op, args, index, true))
            .or_else(|| given.next());
        let Some(ty) = ty else {
            return Err(Error::new(format!("nothing chooses `{}` of `{}`", var.name, op.name)));
        };
        chosen.push(ty);
    }
    if let Some(extra) = given.next() {
        return Err(Error::new(format!("`{}` has no type variable left for `{extra}`", op.name)));
    }
    Ok(chosen)
}

/// The type that the first operand which has a type variable gives it. It looks either at the
/// constant operands or at the others.
fn type_from_operands(op: &Op, args: &[Value], var: u8, from_constants: bool) -> Option<Type> {
    for (param, arg) in op.params.iter().zip(args) {
        if arg.is_constant() != from_constants || param.ty.var() != Some(var) {
            continue;
        }
        match (param.ty, arg.ty()) {
            (model::Type::Var(_), Some(ty)) => return Some(ty),
            (model::Type::Vector(..), Some(ty)) => return Some(ty.element().into()),
            _ => {}
        }
    }
    None
}

/// The result of a generated method whose op has one in the built-in table. Another table may
/// differ.
pub(crate) fn promised(result: Result<Option<Value>, Error>) -> Result<Value, Error> {
    result?.ok_or_else(|| Error::new("the table in use gives this call no result"))
}

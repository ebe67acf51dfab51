//! Calls of builtins, ops and the module's own functions.

use dxtab_table::matcher::Constant;
use dxtab_table::model::{self, Op, Passing, Precision, Ty, joined};

use super::flow::numeric;
use super::value::Source;
use super::{Error, Function, FunctionBuilder, Value, refused};
use crate::ir;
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
            return Err(Error::new(format!("the function takes ({})", joined(&function.params))));
        }
        let args = args
            .iter()
            .zip(&function.params)
            .map(|(&arg, &ty)| self.expect(arg, ty, "an argument"));
        let args = args.collect::<Result<Vec<_>, _>>()?;
        let result = self.cursor().call(function.global, &args);
        Ok(function.result.map(|ty| self.result(Some(ty), result)))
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
        args.iter().try_for_each(|&arg| numeric(arg).map(drop))?;
        let arguments: Vec<_> = args.iter().filter_map(|arg| arg.argument()).collect();
        let call =
            Checker::with_table(self.parent.table, self.target).check(builtin, &arguments)?;
        if let Some(warning) = call.warning() {
            return Err(Error::new(warning.message));
        }
        let each = args.iter().zip(call.operands()).zip(call.form.params.iter());
        let operands = each.map(|((&arg, ty), param)| match (arg.source, param.passing) {
            (Source::Variable(owner, address), Passing::Out) => {
                self.check_open(owner).map(|()| address)
            }
            _ => self.converted(arg, ty),
        });
        let operands = operands.collect::<Result<Vec<_>, _>>()?;
        let result = self.call_named(
            call.symbol(),
            &call.result().map_or(Ty::Void, Type::in_ir),
            &operands,
        )?;
        Ok(call.result().map(|ty| self.result(Some(ty), result)))
    }

    /// Calls an op by its opcode, also one that has no method because it is from another table.
    /// `overload` has a type for each variable that no operand shows. The result is `None` for void.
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
        let (table, opcode) = (self.parent.table, opcode.into());
        let op = table
            .op(opcode)
            .ok_or_else(|| Error::new(format!("the opcode {opcode} is not in the table")))?;
        if args.len() != op.params.len() {
            return Err(Error::new(format!(
                "`{}` takes {}, but gets {} operands",
                op.name,
                op.sig,
                args.len()
            )));
        }
        let chosen = choose_types(op, args, overload)?;
        let in_ir: Vec<_> = chosen.iter().map(|ty| ty.in_ir()).collect();
        op.check_overload(&in_ir, self.target.version)
            .and(op.check_stage(self.target))
            .map_err(refused)?;
        let function = op.function(table, &in_ir, Precision::Native);
        let function = function.ok_or_else(|| {
            Error::new(format!("`{}` has no overload for {}", op.name, joined(&chosen)))
        })?;

        let mut operands = vec![self.parent.module.i32(opcode)];
        for ((param, wanted), &arg) in op.params.iter().zip(&function.params).zip(args) {
            let constant = match (arg.source, wanted.elem()) {
                (Source::Int(value), Some(ty)) if !ty.is_float() => {
                    Constant::Int(value as u64 & ty.mask())
                }
                _ if arg.is_constant() => Constant::Other,
                _ => Constant::No,
            };
            let what = format!("operand `{}` of `{}`", param.name, op.name);
            operands.push(self.op_operand(arg, wanted, &what)?);
            param.check_value(table, &op.name, constant, self.target).map_err(refused)?;
        }
        let result = self.call_named(function.name, &function.result, &operands)?;
        let follows = op.result.var().map(|var| !chosen[usize::from(var)].element().is_signed());
        let ty = self.type_in_source(result, op.result_unsigned || follows == Some(true));
        Ok((function.result != Ty::Void).then(|| self.result(ty, result)))
    }

    /// The operand in IR. Its sign does not matter, and a constant takes any type that holds it.
    fn op_operand(&mut self, arg: Value, wanted: &Ty, what: &str) -> Result<ir::Value, Error> {
        let ty = self.parent.table_type(wanted)?;
        let module = &mut self.parent.module;
        let element = wanted.elem().and_then(|scalar| Element::from_ir(scalar, false));
        if element.is_some_and(|element| element.is_float() && !arg.source.fits(element)) {
            return Err(Error::new(format!("{what} is a constant that does not fit `{wanted}`")));
        }
        let value = match (arg.source, wanted.elem()) {
            (Source::Int(value), Some(scalar)) if scalar.is_float() => {
                module.float(ty, value as f64)
            }
            (Source::Float(value), Some(scalar)) if scalar.is_float() => module.float(ty, value),
            (Source::Int(value), Some(scalar))
                if (-1 << (scalar.bits() - 1)..=scalar.mask().into()).contains(&value) =>
            {
                module.int(ty, value)
            }
            _ => self.read(arg)?,
        };
        let cursor = self.cursor();
        let given = table_type(&cursor.module.types, cursor.type_of(value));
        if given == *wanted {
            Ok(value)
        } else {
            Err(Error::new(format!("{what} is `{given}`, but must be `{wanted}`")))
        }
    }

    fn call_named(
        &mut self,
        name: String,
        result: &Ty,
        operands: &[ir::Value],
    ) -> Result<ir::Value, Error> {
        let (result, cursor) = (self.parent.table_type(result)?, self.cursor());
        let params: Vec<_> = operands.iter().map(|&operand| cursor.type_of(operand)).collect();
        let function = self.parent.declaration(name, result, &params);
        Ok(self.cursor().call(function, operands))
    }

    /// The type of HLSL that a value in IR has, if there is one.
    pub(super) fn type_in_source(&mut self, value: ir::Value, unsigned: bool) -> Option<Type> {
        let cursor = self.cursor();
        let ty = table_type(&cursor.module.types, cursor.type_of(value));
        Some(Type::shaped(Element::from_ir(ty.elem()?, unsigned)?, ty.lanes()))
    }
}

/// The type for each variable of an op: an operand's, the next of `given`, or its only one.
fn choose_types(op: &Op, args: &[Value], given: &[Type]) -> Result<Vec<Type>, Error> {
    let mut given = given.iter().copied();
    let chosen = op.vars.iter().zip(0..).map(|(var, index)| {
        let mut shown = op.params.iter().zip(args).filter_map(|(param, arg)| match param.ty {
            model::Type::Var(of) if of == index => Some((arg.is_constant(), arg.ty?)),
            model::Type::Vector(..) if param.ty.var() == Some(index) => {
                Some((arg.is_constant(), arg.ty?.element().into()))
            }
            _ => None,
        });
        // A constant only has a say if nothing else does.
        let firm = shown.clone().find(|(is_constant, _)| !is_constant).map(|(_, ty)| ty);
        let only = || Element::from_ir(var.only()?, false).map(Type::from);
        let ty =
            firm.or_else(only).or_else(|| shown.next().map(|(_, ty)| ty)).or_else(|| given.next());
        ty.ok_or_else(|| Error::new(format!("nothing chooses `{}` of `{}`", var.name, op.name)))
    });
    let chosen = chosen.collect::<Result<_, _>>()?;
    given.next().map_or(Ok(chosen), |extra| {
        Err(Error::new(format!("`{}` has no type variable left for `{extra}`", op.name)))
    })
}

/// The result of a call whose generated method promises one.
pub(crate) fn promised(result: Result<Option<Value>, Error>) -> Result<Value, Error> {
    result?.ok_or_else(|| Error::new("the table in use gives this call no result"))
}

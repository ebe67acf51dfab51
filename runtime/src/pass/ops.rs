//! Declaring and calling `dx.op` functions, with DXC's names, types and attributes.

use dxtab_table::matcher::Constant;
use dxtab_table::model::{self, OpId, Precision, Ty};
use dxtab_table::{StageSet, Table, Target};
use smallvec::SmallVec;

use super::Error;
use super::table_types::{ir_type, ir_types, table_type};
use super::{Arguments, Callee, Context};
use crate::OpCode;
use crate::ir::{Attribute, Attrs, Body, Cursor, Global, Inst, Module, Operands, Type, Value};

impl<'c> Context<'c> {
    /// Calls an op; `args` leave out the opcode.
    pub fn try_call_op(
        &mut self,
        cursor: &mut Cursor<'_, '_>,
        opcode: u32,
        overload: &[Type],
        args: &[Value],
    ) -> Result<Value, Error> {
        let (id, function) = self.op_function(cursor.module, opcode, overload)?;
        let op = &self.table[id];
        let mut operands = Operands::from_slice(&[cursor.i32(opcode)]);
        operands.extend_from_slice(args);
        let (_, params) = cursor.module.types.signature(cursor.module[function].ty);
        if !operands.iter().map(|&operand| cursor.type_of(operand)).eq(params.iter().copied()) {
            let given = args.iter().map(|&arg| cursor.module.types.spelling(cursor.type_of(arg)));
            let message = format!("`{}` cannot take ({})", op.name, model::joined(given));
            return Err(Error::new(message).help(format!("its signature is {}", op.sig)));
        }
        let values = args.iter().map(|&arg| constant(cursor.module, arg));
        self.check_use(op, values, self.stages[cursor.body.function])?;
        Ok(cursor.call(function, &operands))
    }

    /// Calls an op whose operands are given by their roles.
    pub fn try_call_op_by_roles(
        &mut self,
        cursor: &mut Cursor<'_, '_>,
        opcode: u32,
        overload: &[Type],
        arguments: &Arguments,
    ) -> Result<Value, Error> {
        let (id, function) = self.op_function(cursor.module, opcode, overload)?;
        let mut args = SmallVec::<[Value; 12]>::new();
        for (index, given) in arguments.in_order(&self.table[id])?.into_iter().enumerate() {
            let (_, params) = cursor.module.types.signature(cursor.module[function].ty);
            // The opcode is the function's first parameter.
            let ty = params[index + 1];
            args.push(given.unwrap_or_else(|| cursor.module.undef(ty)));
        }
        self.try_call_op(cursor, opcode, overload, &args)
    }

    /// The op with this opcode, and the function for an overload of it.
    fn op_function(
        &mut self,
        module: &mut Module<'_>,
        opcode: u32,
        overload: &[Type],
    ) -> Result<(OpId, Global), Error> {
        let key = (opcode, SmallVec::from_slice(overload));
        if let Some(&(id, function)) = self.declarations.ops.get(&key)
            && module[function].is_live()
        {
            return Ok((id, function));
        }
        let id = find_op(self.table, opcode)?;
        let overload = table_types(module, overload);
        let function = self.declare_op(module, id, &overload)?;
        self.declarations.ops.insert(key, (id, function));
        Ok((id, function))
    }

    /// The type of the handles that ops take, which is added to the module if need be.
    pub fn handle_type(&mut self, module: &mut Module<'_>) -> Option<Type> {
        self.struct_type(module, Ty::HANDLE)
    }

    /// The same type, if the module has it.
    pub fn existing_handle_type(&self, module: &Module<'_>) -> Option<Type> {
        module.types.find_named(Ty::HANDLE)
    }

    /// Whether the target's version has this overload of an op.
    pub fn has_op(&self, module: &Module<'_>, opcode: OpCode, overload: &[Type]) -> bool {
        // An overload that is in use has passed this check.
        if self.declarations.ops.contains_key(&(opcode as u32, SmallVec::from_slice(overload))) {
            return true;
        }
        let overload = table_types(module, overload);
        let op = self.table.op(opcode as u32);
        op.is_some_and(|op| op.check_overload(&overload, self.target.version).is_ok())
    }

    /// The op that an instruction calls, if it calls one.
    pub fn called_op(&self, module: &Module<'_>, body: &Body, inst: Inst) -> Option<&'c model::Op> {
        let Callee::Op = self.callee(body[inst].op.callee()?) else { return None };
        let opcode = module.as_u64(body.operands(inst).next()?)?;
        let op = self.table.op(opcode.try_into().ok()?)?;
        // A call with another op's opcode has been reported, but the passes still run.
        (body.operands(inst).len() == op.params.len() + 1).then_some(op)
    }

    /// The table's struct with this name in IR, such as `dx.types.Handle`.
    pub fn struct_type(&mut self, module: &mut Module<'_>, name: &'static str) -> Option<Type> {
        if let Some(&ty) = self.declarations.structs.get(name) {
            return Some(ty);
        }
        let ty = ir_type(&mut module.types, self.table, &Ty::Named(name.into()))?;
        self.declarations.structs.insert(name, ty);
        Some(ty)
    }

    /// Checks an op's constant operands, and that each of `stages` allows it.
    pub fn check_use(
        &self,
        op: &model::Op,
        values: impl Iterator<Item = Constant> + Clone,
        stages: StageSet,
    ) -> Result<(), Error> {
        let check = |stage| {
            let target = Target::new(self.target.version, stage);
            op.check_stage(target)?;
            for (param, value) in op.params.iter().zip(values.clone()) {
                param.check_value(self.table, &op.name, value, target)?;
            }
            Ok(())
        };
        // No entry point reaches the function, as with an export of a library.
        if stages.is_empty() {
            return check(self.target.stage);
        }
        stages.iter().try_for_each(check)
    }

    /// The function for an overload of an op: the module's own if it fits, or a new one.
    pub fn declare_op(
        &mut self,
        module: &mut Module<'_>,
        id: OpId,
        overload: &[Ty],
    ) -> Result<Global, Error> {
        let op = &self.table[id];
        op.check_overload(overload, self.target.version)?;
        let is_regular = op.class_exception.is_none();
        if let Some(known) = module.find_global(&op.function_name(overload))
            && is_regular
            && self.declarations.shared_by_class.contains(&known)
        {
            return Ok(known);
        }
        let (name, ty) = function_type(module, self.table, op, overload, Precision::Native)?;
        let function = match module.find_global(&name) {
            None => module.declare_function(name, ty),
            Some(known) if module[known].ty == ty && module[known].is_declaration() => known,
            Some(_) => {
                let wanted = module.types.spelling(ty);
                let message = format!("the module has a `@{name}` that is not the op's function");
                let help = format!("`{}` needs that name for a declaration of `{wanted}`", op.name);
                return Err(Error::new(message).help(help));
            }
        };
        module[function].attrs.function = attributes(module, self.table, op);
        self.callees[function] = Callee::Op;
        if is_regular {
            self.declarations.shared_by_class.insert(function);
        }
        Ok(function)
    }
}

pub(crate) fn find_op(table: &Table, opcode: u32) -> Result<OpId, Error> {
    table.op_id(opcode).ok_or_else(|| {
        let is_reserved = table.reserved.iter().any(|slot| slot.opcode == opcode);
        let what = if is_reserved { "is reserved" } else { "is not in the table" };
        Error::new(format!("the opcode {opcode} {what}"))
    })
}

/// What the table's checks want to know of an operand.
pub(crate) fn constant(module: &Module<'_>, value: Value) -> Constant {
    match module.as_u64(value) {
        Some(bits) => Constant::Int(bits),
        None if value.is_const() => Constant::Other,
        None => Constant::No,
    }
}

fn table_types(module: &Module<'_>, types: &[Type]) -> Vec<Ty> {
    types.iter().map(|&ty| table_type(&module.types, ty)).collect()
}

/// The name and type of the function for an overload of an op.
pub(crate) fn function_type(
    module: &mut Module<'_>,
    table: &Table,
    op: &model::Op,
    overload: &[Ty],
    precision: Precision,
) -> Result<(String, Type), Error> {
    let types = &mut module.types;
    let missing =
        || Error::new(format!("`{}` has no overload for {}", op.name, model::joined(overload)));
    let function = op.function(table, overload, precision).ok_or_else(missing)?;
    let mut params = ir_types(types, table, &function.params).ok_or_else(missing)?;
    // The opcode comes first.
    params.insert(0, Type::I32);
    let result = ir_type(types, table, &function.result).ok_or_else(missing)?;
    Ok((function.name, types.function(result, &params)))
}

/// The ops of a class share a declaration, so it promises only what holds for them all.
pub(crate) fn attributes(module: &mut Module<'_>, table: &Table, op: &model::Op) -> Attrs {
    let mut list = Vec::new();
    for attribute in op.attributes(&table.ops) {
        list.push(match attribute.spelling().split_once('(') {
            Some((name, arguments)) => {
                Attribute::with_arguments(name, arguments.trim_end_matches(')'))
            }
            None => Attribute::flag(attribute.spelling()),
        });
    }
    module.attributes.list(&list)
}

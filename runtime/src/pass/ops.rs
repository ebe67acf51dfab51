//! Declaring and calling `dx.op` functions, with DXC's names, types and attributes.

use dxtab_table::matcher::{Constant, Refusal};
use dxtab_table::model::{self, Memory, OpFlag, OpId, Precision, Ty};
use dxtab_table::{StageSet, Table, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::table_types::{ir_type, ir_types, table_type};
use super::{Callee, Context};
use crate::OpCode;
use crate::ir::{Attribute, Attrs, Body, Cursor, Global, Inst, Module, Operands, Type, Value};

#[derive(Default)]
pub(crate) struct Declarations {
    /// The function for each opcode and overload that [`Context::call_op`] has called.
    called: FxHashMap<(u32, Overload), (OpId, Global)>,
    /// The functions that have the type and attributes of their class, and so suit its other ops.
    regular: FxHashSet<Global>,
}

type Overload = SmallVec<[Type; 2]>;

impl<'c> Context<'c> {
    /// Calls an op; `args` leave out the opcode. If the target or the operands do not allow
    /// that, it reports why at the cursor.
    pub fn call_op(
        &mut self,
        cursor: &mut Cursor<'_, '_>,
        opcode: OpCode,
        overload: &[Type],
        args: &[Value],
    ) -> Option<Value> {
        self.try_call_op(cursor, opcode as u32, overload, args)
            .map_err(|refusal| self.report.at_cursor(cursor, refusal.into()))
            .ok()
    }

    /// Calls an op; `args` leave out the opcode.
    pub fn try_call_op(
        &mut self,
        cursor: &mut Cursor<'_, '_>,
        opcode: u32,
        overload: &[Type],
        args: &[Value],
    ) -> Result<Value, Refusal> {
        let key = (opcode, Overload::from_slice(overload));
        let known =
            self.declarations.called.get(&key).filter(|known| cursor.module[known.1].is_live());
        let (id, function) = match known {
            Some(&known) => known,
            None => {
                let id = find_op(self.table, opcode)?;
                let overload = table_types(cursor.module, overload);
                let function = self.declare_op(cursor.module, id, &overload)?;
                self.declarations.called.insert(key, (id, function));
                (id, function)
            }
        };
        let op = &self.table[id];
        let operands: Operands =
            [cursor.i32(opcode)].into_iter().chain(args.iter().copied()).collect();
        let (_, params) = cursor.module.types.signature(cursor.module[function].ty);
        if !operands.iter().map(|&operand| cursor.type_of(operand)).eq(params.iter().copied()) {
            let given = args.iter().map(|&arg| cursor.module.types.spelling(cursor.type_of(arg)));
            let message = format!("`{}` cannot take ({})", op.name, model::joined(given));
            return Err(Refusal::new(message).help(format!("its signature is {}", op.sig)));
        }
        let values = args.iter().map(|&arg| constant(cursor.module, arg));
        self.check_use(op, values, self.stages[cursor.body.function])?;
        Ok(cursor.call(function, &operands))
    }

    /// Whether the target's version has this overload of an op.
    pub fn has_op(&self, module: &Module<'_>, opcode: OpCode, overload: &[Type]) -> bool {
        let overload = table_types(module, overload);
        let op = self.table.op(opcode as u32);
        op.is_some_and(|op| op.check_overload(&overload, self.target.version).is_ok())
    }

    /// The op that an instruction calls, if it calls one.
    pub fn called_op(&self, module: &Module<'_>, body: &Body, inst: Inst) -> Option<&'c model::Op> {
        let Callee::Op = self.callee(body[inst].op.callee()?) else { return None };
        self.table.op(module.as_u64(body.operands(inst).next()?)?.try_into().ok()?)
    }

    /// The table's struct with this name in IR, such as `dx.types.Handle`.
    pub fn struct_type(&self, module: &mut Module<'_>, name: &str) -> Option<Type> {
        ir_type(&mut module.types, self.table, &Ty::Named(name.into()))
    }

    /// Checks an op's constant operands, and that each of `stages` allows it.
    pub fn check_use(
        &self,
        op: &model::Op,
        values: impl Iterator<Item = Constant> + Clone,
        stages: StageSet,
    ) -> Result<(), Refusal> {
        let check = |stage| {
            let target = Target::new(self.target.version, stage);
            op.check_stage(target)?;
            let mut operands = op.params.iter().zip(values.clone());
            operands.try_for_each(|(param, value)| {
                param.check_value(self.table, &op.name, value, target)
            })
        };
        if stages.is_empty() { check(self.target.stage) } else { stages.iter().try_for_each(check) }
    }

    /// The function for an overload of an op: the module's own if it fits, or a new one.
    pub fn declare_op(
        &mut self,
        module: &mut Module<'_>,
        id: OpId,
        overload: &[Ty],
    ) -> Result<Global, Refusal> {
        let op = &self.table[id];
        op.check_overload(overload, self.target.version)?;
        let is_regular = op.class_exception.is_none();
        if let Some(known) = module.find_global(&op.function_name(overload))
            && is_regular
            && self.declarations.regular.contains(&known)
        {
            return Ok(known);
        }
        let (name, ty) = function_type(module, self.table, op, overload, Precision::Native)?;
        let fits = |&known: &Global| module[known].ty == ty && module[known].is_declaration();
        let function = match module.find_global(&name) {
            None => module.declare_function(name, ty),
            known => known.filter(fits).ok_or_else(|| {
                let wanted = module.types.spelling(ty);
                Refusal::new(format!("the module has a `@{name}` that is not the op's function"))
                    .help(format!("`{}` needs that name for a declaration of `{wanted}`", op.name))
            })?,
        };
        module[function].attrs.function = attributes(module, self.table, op);
        self.callees[function] = Callee::Op;
        self.declarations.regular.extend(is_regular.then_some(function));
        Ok(function)
    }
}

pub(crate) fn find_op(table: &Table, opcode: u32) -> Result<OpId, Refusal> {
    table.op_id(opcode).ok_or_else(|| {
        let is_reserved = table.reserved.iter().any(|slot| slot.opcode == opcode);
        let what = if is_reserved { "is reserved" } else { "is not in the table" };
        Refusal::new(format!("the opcode {opcode} {what}"))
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
) -> Result<(String, Type), Refusal> {
    let types = &mut module.types;
    let typed = op.function(table, overload, precision).and_then(|function| {
        let mut params = ir_types(types, table, &function.params)?;
        params.insert(0, Type::I32);
        let result = ir_type(types, table, &function.result)?;
        Some((function.name, types.function(result, &params)))
    });
    let missing = || format!("`{}` has no overload for {}", op.name, model::joined(overload));
    typed.ok_or_else(|| Refusal::new(missing()))
}

/// The ops of a class share a declaration, so it promises only what holds for them all.
pub(crate) fn attributes(module: &mut Module<'_>, table: &Table, op: &model::Op) -> Attrs {
    let members: Vec<_> = table.ops.iter().filter(|other| other.class == op.class).collect();
    let class = || members.iter();
    let memory = match class().map(|other| other.memory).max() {
        Some(Memory::None) => Some("none"),
        Some(Memory::Read) => Some("read"),
        _ if class().all(|other| other.memory == Memory::Arguments) => Some("argmem: readwrite"),
        _ => None,
    };
    let list = [
        class().any(|other| other.has(OpFlag::NoDuplicate)).then(|| Attribute::flag("noduplicate")),
        class().all(|other| other.has(OpFlag::NoReturn)).then(|| Attribute::flag("noreturn")),
        Some(Attribute::flag("nounwind")),
        memory.map(|effect| Attribute::with_arguments("memory", effect)),
    ];
    module.attributes.list(&list.into_iter().flatten().collect::<Vec<_>>())
}

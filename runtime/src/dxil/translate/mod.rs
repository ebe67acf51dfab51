//! Turns a function into part of the output module, with a type for every pointer.
//!
//! Only what the function uses is carried over. What DXIL cannot say is refused.

mod calls;
mod pointers;

use std::collections::BTreeSet;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::context::FunctionContext;
use super::module::{Attachment, BlockId, FunctionId, MetaId, Op, Value};
use super::operands::{ValueMap, untraceable_pointer};
use super::output::Output;
use super::structs::Address;
use super::{entry, hints, keywords};
use crate::Diagnostic;
use crate::ir::{self, Block, Flags, Global};
use crate::resource::RangeStart;

/// A function that is now in the module, and what it refers to.
pub(super) struct Translated {
    pub function: FunctionId,
    pub groupshared: Vec<Global>,
    pub resources: BTreeSet<RangeStart>,
    pub callees: BTreeSet<FunctionId>,
}

/// `None` if the function's type has been refused.
pub(super) fn translate(
    fx: &mut FunctionContext<'_, '_>,
    order: &[Block],
    output: &mut Output,
) -> Option<Translated> {
    let function = ValueMap::new(fx, output).function(fx.body.function);
    let function = fx.ok_or_report(function)?;
    let attributes = output.module.attribute_group(entry::attributes(fx));
    let first_inst = output.module.insts.len();
    output.module.insts.reserve(fx.body.inst_count());

    let mut blocks = SecondaryMap::with_default(BlockId::new(0));
    for (index, &block) in order.iter().enumerate() {
        blocks[block] = BlockId::new(index);
    }
    let mut translator = Translator {
        fx,
        values: ValueMap::new(fx, output),
        blocks,
        resources: BTreeSet::new(),
        callees: BTreeSet::new(),
    };
    let errors = translator.body(order);
    let Translator { values: ValueMap { groupshared, .. }, resources, callees, .. } = translator;
    for (inst, error) in errors {
        fx.report(inst, error);
    }

    let global = &fx.module[fx.body.function];
    let data = &mut output.module.functions[function];
    data.body = first_inst..output.module.insts.len();
    data.attributes = attributes;
    data.is_internal = fx.entry_point.is_none() && (global.is_local() || global.is_hidden());
    Some(Translated {
        function,
        groupshared: groupshared.into_iter().collect(),
        resources,
        callees,
    })
}

struct Translator<'f, 'c, 'a> {
    fx: &'f FunctionContext<'c, 'a>,
    values: ValueMap<'f, 'c, 'a>,
    blocks: SecondaryMap<Block, BlockId>,
    resources: BTreeSet<RangeStart>,
    callees: BTreeSet<FunctionId>,
}

impl Translator<'_, '_, '_> {
    fn body(&mut self, order: &[Block]) -> Vec<(ir::Inst, Diagnostic)> {
        let body = &self.fx.body;
        let insts = || order.iter().flat_map(|&block| body.block_insts(block));
        let mut errors = Vec::new();
        for inst in insts() {
            // An instruction whose operand has been refused would only repeat that error. A phi
            // gets its operands later, since they may not have been translated yet.
            // Until there is an error no operand can be missing, so none is looked at.
            let has_errors = !errors.is_empty() || self.fx.cx.report.has_errors();
            let is_ready =
                !has_errors || body[inst].op == ir::Op::Phi || self.values.has_all_operands(inst);
            if is_ready && let Err(error) = self.inst(inst) {
                errors.push((inst, error));
            }
        }
        if errors.is_empty() {
            for phi in insts().filter(|&inst| body[inst].op == ir::Op::Phi) {
                if let Err(error) = self.fill_phi(phi) {
                    errors.push((phi, error));
                }
            }
        }
        errors
    }

    fn inst(&mut self, inst: ir::Inst) -> Result<(), Diagnostic> {
        let data = self.fx.body[inst];
        let (ty, op) = match data.op {
            ir::Op::Alloca { ty, .. }
                if self.fx.body.operands(inst).all(|n| self.is_constant(n, 1)) =>
            {
                let content = self.values.memory_type(ty)?;
                let count = self.values.output.module.int(32, 1);
                let align = self.values.alignment(content);
                let pointer = self.values.output.module.pointer_to(content, 0);
                (pointer, Op::Alloca { content, count, align })
            }
            ir::Op::Alloca { .. } => {
                return Err(Diagnostic::error("DXIL has no local arrays of variable length"));
            }
            ir::Op::Gep(array) => match Address::of(self.fx, inst.into()) {
                // The path is emitted at each use, because only the type that is accessed there
                // says whether an address is that of a struct or of its first field.
                Some(address) => {
                    self.values.results[inst] = Some(self.values.pointer(address.root)?);
                    return Ok(());
                }
                None => self.element_pointer(inst, array)?,
            },
            ir::Op::Call { callee, .. } => self.call(inst, callee)?,
            _ => {
                let op = self.op(inst)?;
                (self.values.result_type(data.ty)?, op)
            }
        };
        let attachments = self.attachments(inst);
        let result = self.values.output.module.push_with_attachments(ty, op, attachments);
        self.values.results[inst] = Some(result);
        Ok(())
    }

    fn is_constant(&self, value: ir::Value, number: u64) -> bool {
        self.fx.module.as_u64(value) == Some(number)
    }

    fn block(&self, operand: ir::Value) -> BlockId {
        self.blocks[operand.as_block().expect("a branch names blocks")]
    }

    fn op(&mut self, inst: ir::Inst) -> Result<Op, Diagnostic> {
        let data = self.fx.body[inst];
        let volatile = |access: ir::Access| {
            // An atomic load or store must be neither dropped nor hoisted out of a loop.
            data.flags.contains(Flags::VOLATILE) || access.ordering.is_some()
        };
        let unsupported = || Diagnostic::error(format!("DXIL has no `{}`", data.op.keyword()));
        Ok(match (data.op, &self.fx.body.operand_list(inst)[..]) {
            (ir::Op::Binary(op), &[left, right]) => Op::Binary {
                op,
                flags: data.flags,
                left: self.values.register_value(left)?,
                right: self.values.register_value(right)?,
            },
            (ir::Op::ICmp(predicate), &[left, right]) => Op::IntCompare {
                predicate,
                left: self.values.register_value(left)?,
                right: self.values.register_value(right)?,
            },
            (ir::Op::FCmp(predicate), &[left, right]) => Op::FloatCompare {
                predicate,
                flags: data.flags,
                left: self.values.register_value(left)?,
                right: self.values.register_value(right)?,
            },
            (ir::Op::Cast(op), &[value]) => {
                let op = keywords::cast(op).ok_or_else(untraceable_pointer)?;
                if op == keywords::BITCAST && self.fx.is_min_precision(data.ty) {
                    return Err(self.fx.needs_native_16_bit("taking the bits of a 16-bit value"));
                }
                Op::Cast { op, value: self.values.register_value(value)? }
            }
            (ir::Op::Select, &[condition, if_true, if_false]) => Op::Select {
                condition: self.values.register_value(condition)?,
                if_true: self.values.register_value(if_true)?,
                if_false: self.values.register_value(if_false)?,
            },
            (ir::Op::ExtractValue, &[aggregate, field]) => Op::ExtractValue {
                aggregate: self.values.value(aggregate)?,
                field: self.fx.module.as_u64(field).ok_or_else(unsupported)? as u32,
            },
            (ir::Op::Phi, _) => {
                self.values.register_type(data.ty)?;
                Op::Phi { inputs: Vec::new() }
            }
            (ir::Op::ExtractElement, &[vector, lane]) => Op::ExtractElement {
                vector: self.values.register_value(vector)?,
                lane: self.values.register_value(lane)?,
            },
            (ir::Op::InsertElement, &[vector, element, lane]) => Op::InsertElement {
                vector: self.values.register_value(vector)?,
                element: self.values.register_value(element)?,
                lane: self.values.register_value(lane)?,
            },
            (ir::Op::ShuffleVector, &[left, right, mask]) => Op::ShuffleVector {
                left: self.values.register_value(left)?,
                right: self.values.register_value(right)?,
                mask: self.values.register_value(mask)?,
            },
            (ir::Op::Load(access), &[pointer]) => {
                let (pointer, align) = self.pointer(pointer, data.ty)?;
                Op::Load { pointer, align, volatile: volatile(access) }
            }
            (ir::Op::Store(access), &[value, pointer]) => {
                let (pointer, align) = self.pointer(pointer, self.fx.type_of(value))?;
                Op::Store {
                    pointer,
                    value: self.values.register_value(value)?,
                    align,
                    volatile: volatile(access),
                }
            }
            (ir::Op::AtomicRmw(op, _), &[pointer, value]) => Op::AtomicRmw {
                op: keywords::atomic(op).ok_or_else(unsupported)?,
                pointer: self.pointer(pointer, data.ty)?.0,
                value: self.values.register_value(value)?,
            },
            (ir::Op::CmpXchg { .. }, &[pointer, expected, new]) => Op::CmpXchg {
                pointer: self.pointer(pointer, self.fx.type_of(new))?.0,
                expected: self.values.register_value(expected)?,
                new: self.values.register_value(new)?,
            },
            (ir::Op::Br, &[to]) => Op::Jump { to: self.block(to) },
            (ir::Op::Br, &[condition, if_true, if_false]) => Op::Branch {
                condition: self.values.register_value(condition)?,
                if_true: self.block(if_true),
                if_false: self.block(if_false),
            },
            (ir::Op::Switch, &[value, default, ref cases @ ..]) => {
                let value = self.values.register_value(value)?;
                let mut targets = Vec::new();
                for &[constant, block] in cases.as_chunks().0 {
                    targets.push((self.values.constant(constant)?, self.block(block)));
                }
                Op::Switch { value, default: self.block(default), cases: targets }
            }
            (ir::Op::Ret, &[]) => Op::Return { value: None },
            (ir::Op::Ret, &[value]) => {
                Op::Return { value: Some(self.values.register_value(value)?) }
            }
            (ir::Op::CallIndirect { .. }, _) => {
                return Err(Diagnostic::error("DXIL has no function pointers or inline assembler"));
            }
            _ => return Err(unsupported()),
        })
    }

    fn fill_phi(&mut self, phi: ir::Inst) -> Result<(), Diagnostic> {
        let mut inputs = Vec::new();
        for (value, predecessor) in self.fx.body.incoming(phi) {
            inputs.push((self.values.register_value(value)?, self.blocks[predecessor]));
        }
        if let Some(Value::Inst(id)) = self.values.results[phi] {
            self.values.output.module.insts[id].op = Op::Phi { inputs };
        }
        Ok(())
    }

    fn attachments(&mut self, inst: ir::Inst) -> Vec<(Attachment, MetaId)> {
        if self.fx.body[inst].op.is_terminator() {
            return hints::translate(
                self.fx.module,
                &self.fx.body,
                inst,
                &mut self.values.output.module,
            );
        }
        if self.fx.op(inst).is_some_and(|op| self.is_precise(inst, op))
            && let Some(one) = self.values.output.module.meta_i32s(&[1])
        {
            return vec![(Attachment::Precise, one)];
        }
        Vec::new()
    }
}

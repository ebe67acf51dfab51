//! Turns a function into part of a prepared module, with a type for every pointer.
//!
//! Only what the function uses is carried over. What DXIL cannot say is refused.

mod calls;
mod pointers;

use std::collections::BTreeSet;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::context::FunctionContext;
use super::module::{Attachment, BlockId, FunctionId, Inst, MetaId, Op, Value};
use super::operands::{Operands, untraceable_pointer};
use super::output::Output;
use super::structs::Address;
use super::{entry, hints, words};
use crate::Diagnostic;
use crate::enums::ResourceClass;
use crate::ir::{self, Block, Flags, Global};

/// A function that is now in the module, and what it refers to.
pub(super) struct Translated {
    pub function: FunctionId,
    pub groupshared: Vec<Global>,
    pub resources: BTreeSet<(ResourceClass, u32, u32)>,
    pub callees: BTreeSet<FunctionId>,
}

/// `None` if the function's type has been refused.
pub(super) fn translate(
    fx: &mut FunctionContext<'_, '_>,
    order: &[Block],
    output: &mut Output,
) -> Option<Translated> {
    let function = Operands::new(fx, output).function(fx.body.function);
    let function = fx.or_report(function)?;
    let attributes = output.module.attribute_group(entry::attributes(fx));
    let first_inst = output.module.insts.len();

    let mut blocks = SecondaryMap::with_default(BlockId::new(0));
    for (index, &block) in order.iter().enumerate() {
        blocks[block] = BlockId::new(index);
    }
    let mut translator = Translator {
        fx,
        to: Operands::new(fx, output),
        blocks,
        resources: BTreeSet::new(),
        callees: BTreeSet::new(),
    };
    let errors = translator.body(order);
    let Translator { to: Operands { groupshared, .. }, resources, callees, .. } = translator;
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

struct Translator<'j, 'c, 'a> {
    fx: &'j FunctionContext<'c, 'a>,
    to: Operands<'j, 'c, 'a>,
    blocks: SecondaryMap<Block, BlockId>,
    resources: BTreeSet<(ResourceClass, u32, u32)>,
    callees: BTreeSet<FunctionId>,
}

impl Translator<'_, '_, '_> {
    fn body(&mut self, order: &[Block]) -> Vec<(ir::Inst, Diagnostic)> {
        let body = &self.fx.body;
        let insts = || order.iter().flat_map(|&block| body.block_insts(block));
        let mut errors = Vec::new();
        for inst in insts() {
            // One error spoils all that is computed from it, which is not worth more messages.
            let is_spoiled = body[inst].op != ir::Op::Phi && !self.to.has_inputs(inst);
            if !is_spoiled && let Err(error) = self.inst(inst) {
                errors.push((inst, error));
            }
        }
        if errors.is_empty() {
            for phi in insts().filter(|&inst| body[inst].op == ir::Op::Phi) {
                errors.extend(self.fill_phi(phi).err().map(|error| (phi, error)));
            }
        }
        errors
    }

    fn inst(&mut self, inst: ir::Inst) -> Result<(), Diagnostic> {
        let data = self.fx.body[inst];
        let (ty, op) = match data.op {
            ir::Op::Alloca { ty, .. } if self.fx.body.operands(inst).all(|n| self.is(n, 1)) => {
                let content = self.to.memory_type(ty)?;
                let (count, align) = (self.to.output.module.int(32, 1), self.to.alignment(content));
                (self.to.output.module.pointer_to(content, 0), Op::Alloca { content, count, align })
            }
            ir::Op::Alloca { .. } => {
                return Err(Diagnostic::error("DXIL has no local arrays of variable length"));
            }
            ir::Op::Gep(array) => match Address::of(self.fx, inst.into()) {
                // Its path is written where it is used, since that says how deep it goes.
                Some(address) => {
                    self.to.results[inst] = Some(self.to.pointer(address.root)?);
                    return Ok(());
                }
                None => self.element_pointer(inst, array)?,
            },
            ir::Op::Call { callee, .. } => self.call(inst, callee)?,
            _ => {
                let op = self.op(inst)?;
                (self.to.result_type(data.ty)?, op)
            }
        };
        let attachments = self.attachments(inst);
        let result = Value::Inst(self.to.output.module.insts.push(Inst { ty, op, attachments }));
        self.to.results[inst] = Some(result);
        Ok(())
    }

    fn is(&self, value: ir::Value, number: u64) -> bool {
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
        let no_form = || Diagnostic::error(format!("DXIL has no `{}`", data.op.keyword()));
        Ok(match (data.op, &self.fx.body.operand_list(inst)[..]) {
            (ir::Op::Binary(op), &[left, right]) => Op::Binary {
                op: words::binary(op),
                flags: words::binary_flags(op, data.flags),
                left: self.to.scalar(left)?,
                right: self.to.scalar(right)?,
            },
            (ir::Op::ICmp(predicate), &[left, right]) => Op::Compare {
                predicate: words::int_predicate(predicate),
                flags: Vec::new(),
                left: self.to.scalar(left)?,
                right: self.to.scalar(right)?,
            },
            (ir::Op::FCmp(predicate), &[left, right]) => Op::Compare {
                predicate: words::float_predicate(predicate),
                flags: words::float_flags(data.flags),
                left: self.to.scalar(left)?,
                right: self.to.scalar(right)?,
            },
            (ir::Op::Cast(op), &[value]) => {
                let op = words::cast(op).ok_or_else(untraceable_pointer)?;
                if op == words::BITCAST && self.fx.is_min_precision(data.ty) {
                    return Err(self.fx.needs_native_16_bit("taking the bits of a 16-bit value"));
                }
                Op::Cast { op, value: self.to.scalar(value)? }
            }
            (ir::Op::Select, &[condition, if_true, if_false]) => Op::Select {
                condition: self.to.scalar(condition)?,
                if_true: self.to.scalar(if_true)?,
                if_false: self.to.scalar(if_false)?,
            },
            (ir::Op::ExtractValue, &[aggregate, field]) => Op::ExtractValue {
                aggregate: self.to.value(aggregate)?,
                field: self.fx.module.as_u64(field).ok_or_else(no_form)? as u32,
            },
            (ir::Op::Phi, _) => {
                self.to.scalar_type(data.ty)?;
                Op::Phi { inputs: Vec::new() }
            }
            (ir::Op::ExtractElement, &[vector, lane]) => {
                Op::ExtractElement { vector: self.to.scalar(vector)?, lane: self.to.scalar(lane)? }
            }
            (ir::Op::InsertElement, &[vector, element, lane]) => Op::InsertElement {
                vector: self.to.scalar(vector)?,
                element: self.to.scalar(element)?,
                lane: self.to.scalar(lane)?,
            },
            (ir::Op::ShuffleVector, &[left, right, mask]) => Op::ShuffleVector {
                left: self.to.scalar(left)?,
                right: self.to.scalar(right)?,
                mask: self.to.scalar(mask)?,
            },
            (ir::Op::Load(access), &[pointer]) => {
                let (pointer, align) = self.pointer(pointer, data.ty)?;
                Op::Load { pointer, align, volatile: volatile(access) }
            }
            (ir::Op::Store(access), &[value, pointer]) => {
                let (pointer, align) = self.pointer(pointer, self.fx.type_of(value))?;
                Op::Store {
                    pointer,
                    value: self.to.scalar(value)?,
                    align,
                    volatile: volatile(access),
                }
            }
            (ir::Op::AtomicRmw(op, _), &[pointer, value]) => Op::AtomicRmw {
                op: words::atomic(op).ok_or_else(no_form)?,
                pointer: self.pointer(pointer, data.ty)?.0,
                value: self.to.scalar(value)?,
            },
            (ir::Op::CmpXchg { .. }, &[pointer, expected, new]) => Op::CmpXchg {
                pointer: self.pointer(pointer, self.fx.type_of(new))?.0,
                expected: self.to.scalar(expected)?,
                new: self.to.scalar(new)?,
            },
            (ir::Op::Br, &[to]) => Op::Jump { to: self.block(to) },
            (ir::Op::Br, &[condition, if_true, if_false]) => Op::Branch {
                condition: self.to.scalar(condition)?,
                if_true: self.block(if_true),
                if_false: self.block(if_false),
            },
            (ir::Op::Switch, &[value, default, ref cases @ ..]) => {
                let (value, default) = (self.to.scalar(value)?, self.block(default));
                let cases = cases.chunks_exact(2);
                let cases = cases.map(|case| Ok((self.to.constant(case[0])?, self.block(case[1]))));
                Op::Switch { value, default, cases: cases.collect::<Result<_, Diagnostic>>()? }
            }
            (ir::Op::Ret, &[]) => Op::Return { value: None },
            (ir::Op::Ret, &[value]) => Op::Return { value: Some(self.to.scalar(value)?) },
            (ir::Op::CallIndirect { .. }, _) => {
                return Err(Diagnostic::error("DXIL has no function pointers or inline assembler"));
            }
            _ => return Err(no_form()),
        })
    }

    fn fill_phi(&mut self, phi: ir::Inst) -> Result<(), Diagnostic> {
        let incoming = self.fx.body.incoming(phi);
        let inputs = incoming.map(|(value, from)| Ok((self.to.scalar(value)?, self.blocks[from])));
        let inputs = inputs.collect::<Result<_, Diagnostic>>()?;
        if let Some(Value::Inst(id)) = self.to.results[phi] {
            self.to.output.module.insts[id].op = Op::Phi { inputs };
        }
        Ok(())
    }

    fn attachments(&mut self, inst: ir::Inst) -> Vec<(Attachment, MetaId)> {
        if self.fx.body[inst].op.is_terminator() {
            return hints::translate(
                self.fx.module,
                &self.fx.body,
                inst,
                &mut self.to.output.module,
            );
        }
        if self.fx.op(inst).is_some_and(|op| self.is_precise(inst, op))
            && let Some(one) = self.to.output.module.numbers(&[1])
        {
            return vec![(Attachment::Precise, one)];
        }
        Vec::new()
    }
}

//! Turns the entry point into a prepared module, with a type for every pointer.
//!
//! Only what the entry point uses is carried over. What DXIL cannot say is refused.

use cranelift_entity::{EntityRef, SecondaryMap};
use dxtab_table::model::{self, Memory};

use super::context::FunctionContext;
use super::module::{Attachment, BlockId, Inst, MetaId, Module, Op, Type, TypeId, Value};
use super::operands::{Operands, untraceable_pointer};
use super::{entry, hints, words};
use crate::Diagnostic;
use crate::ir::{self, Block, Flags, Global};

const NATIVE_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
const MIN_PRECISION_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

/// The module without its named metadata, and the groupshared variables that it has.
pub(super) fn translate(
    fx: &mut FunctionContext<'_, '_>,
    order: &[Block],
) -> (Module, Vec<Global>) {
    let mut blocks = SecondaryMap::with_default(BlockId::new(0));
    for (index, &block) in order.iter().enumerate() {
        blocks[block] = BlockId::new(index);
    }
    let mut translator = Translator { fx, to: Operands::new(fx), blocks };
    let out = &mut translator.to.out;
    out.layout = if fx.native_16_bit { NATIVE_LAYOUT } else { MIN_PRECISION_LAYOUT };
    let void = out.intern_type(Type::Void);
    let name = translator.to.symbol(fx.body.function);
    let function = translator.to.out.add_function(name, (void, Vec::new()), entry::attributes(fx));

    let insts = || order.iter().flat_map(|&block| fx.body.block_insts(block));
    let mut problems = Vec::new();
    for inst in insts() {
        // One fault spoils all that is computed from it, which is not worth more messages.
        let is_spoiled = fx.body[inst].op != ir::Op::Phi && !translator.to.has_inputs(inst);
        if !is_spoiled && let Err(problem) = translator.inst(inst) {
            problems.push((inst, problem));
        }
    }
    if problems.is_empty() {
        for phi in insts().filter(|&inst| fx.body[inst].op == ir::Op::Phi) {
            problems.extend(translator.fill_phi(phi).err().map(|problem| (phi, problem)));
        }
    }
    let Operands { mut out, groupshared, .. } = translator.to;
    out.functions[function].body = 0..out.insts.len();
    problems.into_iter().for_each(|(inst, problem)| fx.report(inst, problem));
    (out, groupshared)
}

struct Translator<'j, 'c, 'a> {
    fx: &'j FunctionContext<'c, 'a>,
    to: Operands<'j, 'c, 'a>,
    blocks: SecondaryMap<Block, BlockId>,
}

impl Translator<'_, '_, '_> {
    fn push(&mut self, ty: TypeId, op: Op, attachments: Vec<(Attachment, MetaId)>) -> Value {
        Value::Inst(self.to.out.insts.push(Inst { ty, op, attachments }))
    }

    fn inst(&mut self, inst: ir::Inst) -> Result<(), Diagnostic> {
        let data = self.fx.body[inst];
        let (ty, op) = match data.op {
            ir::Op::Alloca { ty, .. } if self.fx.body.operands(inst).all(|n| self.is(n, 1)) => {
                let content = self.to.memory_type(ty)?;
                let (count, align) = (self.to.out.int(32, 1), self.to.alignment(content));
                (self.to.out.pointer_to(content, 0), Op::Alloca { content, count, align })
            }
            ir::Op::Alloca { .. } => {
                return Err(Diagnostic::error("DXIL has no local arrays of variable length"));
            }
            ir::Op::Gep(array) => self.element_pointer(inst, array)?,
            _ => {
                let op = self.op(inst)?;
                (self.to.result_type(data.ty)?, op)
            }
        };
        let attachments = self.attachments(inst);
        let result = self.push(ty, op, attachments);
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
            (ir::Op::Call { callee, .. }, _) => self.call(inst, callee)?,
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
            (ir::Op::Ret, _) => Op::Return { value: None },
            (ir::Op::CallIndirect { .. }, _) => {
                return Err(Diagnostic::error("DXIL has no function pointers or inline assembler"));
            }
            (ir::Op::Fence(_), _) => {
                return Err(no_form().help("use a barrier, such as `GroupMemoryBarrier`"));
            }
            _ => return Err(no_form()),
        })
    }

    fn fill_phi(&mut self, phi: ir::Inst) -> Result<(), Diagnostic> {
        let incoming = self.fx.body.incoming(phi);
        let inputs = incoming.map(|(value, from)| Ok((self.to.scalar(value)?, self.blocks[from])));
        let inputs = inputs.collect::<Result<_, Diagnostic>>()?;
        if let Some(Value::Inst(id)) = self.to.results[phi] {
            self.to.out.insts[id].op = Op::Phi { inputs };
        }
        Ok(())
    }

    fn call(&mut self, inst: ir::Inst, callee: Global) -> Result<Op, Diagnostic> {
        let Some(op) = self.fx.op(inst) else {
            let function = &self.fx.module[callee];
            let name = function.name();
            return Err(if function.is_declaration() {
                Diagnostic::error(format!("`{name}` is called but not defined"))
                    .help("a shader is not linked with anything: define it in this module")
            } else {
                Diagnostic::error(format!("`{name}` cannot be inlined, and DXIL has no calls"))
                    .help("a shader can have neither recursion nor variadic functions")
            });
        };
        let args = self.fx.module.call_args(&self.fx.body, inst);
        Ok(Op::Call {
            args: args.into_iter().map(|arg| self.to.value(arg)).collect::<Result<_, _>>()?,
            callee: self.to.declaration(callee)?,
            op_name: Some(op.name.to_string()),
        })
    }

    /// The address of an element of a whole variable, which is the only arithmetic on pointers.
    fn element_pointer(
        &mut self,
        gep: ir::Inst,
        array: ir::Type,
    ) -> Result<(TypeId, Op), Diagnostic> {
        let [base, first, index] = self.fx.body.operand_list(gep)[..] else {
            return Err(untraceable_pointer());
        };
        let base = self.to.pointer(base)?;
        let (content, space) = self.to.out.pointee(base);
        let fits = self.is(first, 0) && self.to.memory_type(array) == Ok(content);
        let (&Type::Array { element, .. }, true) = (self.to.out.ty(content), fits) else {
            return Err(untraceable_pointer());
        };
        let indices = vec![Value::Constant(self.to.out.int(32, 0)), self.to.scalar(index)?];
        let inbounds = self.fx.body[gep].flags.contains(Flags::INBOUNDS);
        Ok((self.to.out.pointer_to(element, space), Op::GetElementPtr { inbounds, base, indices }))
    }

    /// A pointer through which `ty` can be accessed, and its alignment.
    fn pointer(&mut self, pointer: ir::Value, ty: ir::Type) -> Result<(Value, u32), Diagnostic> {
        let (wanted, value) = (self.to.scalar_type(ty)?, self.to.pointer(pointer)?);
        let (held, space) = self.to.out.pointee(value);
        let align = self.to.alignment(wanted);
        match (self.to.out.ty(held), self.to.out.ty(wanted)) {
            _ if held == wanted => Ok((value, align)),
            (Type::Float, Type::Int(32)) | (Type::Double, Type::Int(64)) => {
                let ty = self.to.out.pointer_to(wanted, space);
                Ok((self.push(ty, Op::Cast { op: words::BITCAST, value }, Vec::new()), align))
            }
            _ => Err(untraceable_pointer()),
        }
    }

    fn attachments(&mut self, inst: ir::Inst) -> Vec<(Attachment, MetaId)> {
        if self.fx.body[inst].op.is_terminator() {
            return hints::translate(self.fx.module, &self.fx.body, inst, &mut self.to.out);
        }
        if self.fx.op(inst).is_some_and(|op| self.is_precise(inst, op))
            && let Some(one) = self.to.out.numbers(&[1])
        {
            return vec![(Attachment::Precise, one)];
        }
        Vec::new()
    }

    /// A call has no fast-math flags in 3.7. It is taken as `fast` unless it is marked.
    fn is_precise(&self, call: ir::Inst, op: &model::Op) -> bool {
        let fx = self.fx;
        let data = fx.body[call];
        // The validator refuses the mark on a call that has any value of minimum precision.
        if fx.types_used(call).any(|ty| fx.is_min_precision(ty)) {
            return false;
        }
        let is_float = |ty| fx.module.types.float_kind(ty).is_some();
        let is_arithmetic = op.memory == Memory::None
            && is_float(data.ty)
            && fx.body.operands(call).any(|operand| is_float(fx.type_of(operand)));
        (is_arithmetic && !words::is_fast(data.flags))
            || fx.attachment(call, Attachment::Precise.name()).is_some()
    }
}

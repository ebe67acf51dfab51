//! A function's instructions as bitcode records.

use super::{Writer, alignment, index, kind_number, signed};
use crate::dxil::keywords;
use crate::dxil::module::{FunctionId, InstId, Keyword, Op, Value};
use crate::llvm37::codes::function::{ALLOCA_HAS_TYPE, CALL_HAS_TYPE};
use crate::llvm37::codes::{attachments, function as code};
use crate::llvm37::writer::Stream;

const NO_ATTRIBUTES: u64 = 0;
const NOT_VOLATILE: u64 = 0;
const SEQ_CST: u64 = 6;
const ACROSS_THREADS: u64 = 1;
const STRONG: u64 = 0;

/// The field is left out if no flag is set.
fn push_flags(flags: &[Keyword], fields: &mut Vec<u64>) {
    let mut bits = 0;
    for flag in flags {
        bits |= u64::from(flag.number);
    }
    if bits != 0 {
        fields.push(bits);
    }
}

impl Writer<'_> {
    pub(super) fn body(&self, function: FunctionId, out: &mut Stream) {
        let insts = self.module.body(function);
        let blocks = insts.clone().filter(|(_, inst)| inst.op.is_terminator()).count();
        out.record(code::BLOCK_COUNT, &[blocks as u64]);
        let mut fields = Vec::new();
        let mut attached = Vec::new();
        for (position, (id, _)) in (0..).zip(insts) {
            fields.clear();
            let code = self.inst(id, &mut fields);
            out.record(code, &fields);
            let attachments = self.module.attachments_of(id);
            if !attachments.is_empty() {
                let mut record = vec![position];
                for &(kind, node) in attachments {
                    record.extend([kind_number(kind), index(node)]);
                }
                attached.push(record);
            }
        }
        if !attached.is_empty() {
            out.block(attachments::BLOCK, |out| {
                for record in &attached {
                    out.record(attachments::ENTRY, record);
                }
            });
        }
    }

    /// Fills in the instruction's record, and returns its code.
    fn inst(&self, id: InstId, fields: &mut Vec<u64>) -> u32 {
        let inst = &self.module.insts[id];
        // Most operands are written as their distance back from this instruction.
        let relative = |value: &Value| self.results[id] - self.number(*value);
        let type_of = |value: Value| index(self.module.type_of(value));
        match &inst.op {
            Op::Binary { op, flags, left, right } => {
                let number = keywords::binary(*op).number;
                fields.extend([relative(left), relative(right), number.into()]);
                push_flags(&keywords::binary_flags(*op, *flags), fields);
                code::BINARY
            }
            Op::IntCompare { predicate, left, right } => {
                let number = keywords::int_predicate(*predicate).number;
                fields.extend([relative(left), relative(right), number.into()]);
                code::COMPARE
            }
            Op::FloatCompare { predicate, flags, left, right } => {
                let number = keywords::float_predicate(*predicate).number;
                fields.extend([relative(left), relative(right), number.into()]);
                push_flags(&keywords::float_flags(*flags), fields);
                code::COMPARE
            }
            Op::Cast { op, value } => {
                fields.extend([relative(value), index(inst.ty), op.number.into()]);
                code::CAST
            }
            Op::Select { condition, if_true, if_false } => {
                fields.extend([if_true, if_false, condition].map(relative));
                code::SELECT
            }
            Op::ExtractValue { aggregate, field } => {
                fields.extend([relative(aggregate), u64::from(*field)]);
                code::EXTRACT_VALUE
            }
            Op::ExtractElement { vector, lane } => {
                fields.extend([vector, lane].map(relative));
                code::EXTRACT_ELEMENT
            }
            Op::InsertElement { vector, element, lane } => {
                fields.extend([vector, element, lane].map(relative));
                code::INSERT_ELEMENT
            }
            Op::ShuffleVector { left, right, mask } => {
                fields.extend([left, right, mask].map(relative));
                code::SHUFFLE_VECTOR
            }
            Op::Phi { inputs } => {
                fields.push(index(inst.ty));
                for &(value, from) in inputs {
                    let distance = self.results[id].wrapping_sub(self.number(value));
                    fields.extend([signed(distance.cast_signed()), index(from)]);
                }
                code::PHI
            }
            Op::Call { callee, args, .. } => {
                let signature = index(self.module.functions[*callee].signature);
                let callee = relative(&Value::Function(*callee));
                fields.extend([NO_ATTRIBUTES, CALL_HAS_TYPE, signature, callee]);
                fields.extend(args.iter().map(relative));
                code::CALL
            }
            Op::Alloca { content, count, align } => {
                let count = Value::Constant(*count);
                let align = alignment(*align) | ALLOCA_HAS_TYPE;
                fields.extend([index(*content), type_of(count), self.number(count), align]);
                code::ALLOCA
            }
            Op::GetElementPtr { inbounds, base, indices } => {
                let (content, _) = self.module.pointee(*base);
                fields.extend([(*inbounds).into(), index(content), relative(base)]);
                fields.extend(indices.iter().map(relative));
                code::GET_ELEMENT_PTR
            }
            Op::Load { pointer, align, volatile } => {
                fields.extend([
                    relative(pointer),
                    index(inst.ty),
                    alignment(*align),
                    (*volatile).into(),
                ]);
                code::LOAD
            }
            Op::Store { pointer, value, align, volatile } => {
                fields.extend([
                    relative(pointer),
                    relative(value),
                    alignment(*align),
                    (*volatile).into(),
                ]);
                code::STORE
            }
            Op::AtomicRmw { op, pointer, value } => {
                fields.extend([relative(pointer), relative(value), op.number.into()]);
                fields.extend([NOT_VOLATILE, SEQ_CST, ACROSS_THREADS]);
                code::ATOMIC_RMW
            }
            Op::CmpXchg { pointer, expected, new } => {
                fields.extend([pointer, expected, new].map(relative));
                fields.extend([NOT_VOLATILE, SEQ_CST, ACROSS_THREADS, SEQ_CST, STRONG]);
                code::CMPXCHG
            }
            Op::Jump { to } => {
                fields.push(index(*to));
                code::BRANCH
            }
            Op::Branch { condition, if_true, if_false } => {
                fields.extend([index(*if_true), index(*if_false), relative(condition)]);
                code::BRANCH
            }
            Op::Switch { value, default, cases } => {
                fields.extend([type_of(*value), relative(value), index(*default)]);
                for &(case, to) in cases {
                    fields.extend([self.number(Value::Constant(case)), index(to)]);
                }
                code::SWITCH
            }
            Op::Return { value } => {
                if let Some(value) = value {
                    fields.push(relative(value));
                }
                code::RETURN
            }
        }
    }
}

//! Debug records of split vectors. Each lane gets a record, as a fragment of the variable. Any
//! other record of a split value says from then on that the value is unknown.

use super::scalarizer::Scalarizer;
use crate::ir::{DebugKind, Field, Flags, Inst, Md, MdData, Metadata, Op, Type, Value};
use crate::values::parts::as_split;

const FRAGMENT: &str = "DW_OP_LLVM_fragment";
/// How many typedefs and qualifiers are followed to find a variable's size.
const MAX_TYPE_DEPTH: usize = 32;

/// A range of bits in a source variable.
#[derive(Clone, Copy)]
struct Fragment {
    start: u64,
    size: u64,
}

impl Scalarizer<'_, '_, '_, '_> {
    pub(super) fn debug_record(&mut self, record: Inst) {
        let op = self.cursor.body[record].op;
        if op == (Op::Debug { kind: DebugKind::Value, list: None })
            && let [value, variable, expression] = self.cursor.body.operand_list(record)[..]
            && let Some(holder) = as_split(self.cursor.body, value)
            && let Some(mut fragment) = self.first_lane_fragment(value, variable, expression)
        {
            for lane in self.cursor.body.operand_list(holder) {
                let expression = fragment.to_expression(&mut self.cursor.module.metadata);
                let operands = [lane, variable, expression.into()];
                self.cursor.insert(op, Type::VOID, Flags::NONE, &operands);
                fragment.start += fragment.size;
            }
            self.cursor.body.remove(record);
        }
    }

    /// Where lane 0 of a vector lies in the variable, if all the lanes fit there.
    fn first_lane_fragment(
        &self,
        vector: Value,
        variable: Value,
        expression: Value,
    ) -> Option<Fragment> {
        let module = &*self.cursor.module;
        let ty = self.cursor.type_of(vector);
        let len = u64::from(module.types.vector_len(ty)?);
        let width = u64::from(module.types.bit_width(module.types.scalar(ty))?);
        let whole =
            described_bits(&module.metadata, variable.as_metadata()?, expression.as_metadata()?)?;
        if len == 1 || width % 8 != 0 || width * len > whole.size {
            return None;
        }
        Some(Fragment { start: whole.start, size: width })
    }
}

impl Fragment {
    fn to_expression(self, metadata: &mut Metadata<'_>) -> Md {
        let text = Field::Text(format!("{FRAGMENT}, {}, {}", self.start, self.size).into());
        let fields = vec![("", text)];
        metadata.add(MdData::Special { distinct: false, kind: "DIExpression", fields })
    }
}

/// The bits of the variable that a record gives, unless its expression computes something.
fn described_bits(metadata: &Metadata<'_>, variable: Md, expression: Md) -> Option<Fragment> {
    let MdData::Special { fields, .. } = &metadata[expression] else { return None };
    match &fields[..] {
        [] => Some(Fragment { start: 0, size: variable_size(metadata, variable)? }),
        [(_, Field::Text(op)), (_, Field::Text(start)), (_, Field::Text(size))]
            if op == FRAGMENT =>
        {
            Some(Fragment { start: parse_bits(start)?, size: parse_bits(size)? })
        }
        _ => None,
    }
}

fn variable_size(metadata: &Metadata<'_>, variable: Md) -> Option<u64> {
    let mut ty = metadata.field_node(variable, "type")?;
    for _ in 0..MAX_TYPE_DEPTH {
        if let Some(size) = metadata.field_text(ty, "size") {
            return parse_bits(size);
        }
        ty = metadata.field_node(ty, "baseType")?;
    }
    None
}

/// Takes only numbers of 32 bits, so that adding them cannot overflow.
fn parse_bits(text: &str) -> Option<u64> {
    text.parse::<u32>().ok().map(u64::from)
}

//! Debug records of split vectors: one for each lane, as a fragment of the variable. Any other
//! record of a split value says from then on that the value is unknown.

use super::Scalarizer;
use crate::ir::{DebugKind, Field, Flags, Inst, Md, MdData, Metadata, Op, Type, Value};
use crate::values::parts::as_split;

const FRAGMENT: &str = "DW_OP_LLVM_fragment";
/// Typedefs and qualifiers that are followed to find a variable's size.
const LONGEST_CHAIN: usize = 32;

impl Scalarizer<'_, '_, '_, '_> {
    pub(super) fn debug_record(&mut self, record: Inst) {
        let op = self.cursor.body[record].op;
        if op == (Op::Debug { kind: DebugKind::Value, list: None })
            && let [value, variable, expression] = self.cursor.body.operand_list(record)[..]
            && let Some(split) = as_split(self.cursor.body, value)
            && let Some((start, width)) = self.lane_bits(value, variable, expression)
        {
            for (at, lane) in (0..).zip(self.cursor.body.operand_list(split)) {
                let fragment =
                    fragment(&mut self.cursor.module.metadata, start + at * width, width);
                self.cursor.insert(op, Type::VOID, Flags::NONE, &[lane, variable, fragment.into()]);
            }
            self.cursor.body.remove(record);
        }
    }

    /// Where lane 0 lies in the variable and how wide a lane is, if the vector fits in it.
    fn lane_bits(&self, value: Value, variable: Value, expression: Value) -> Option<(u64, u64)> {
        let (module, ty) = (&*self.cursor.module, self.cursor.type_of(value));
        let len = module.types.vector_len(ty).filter(|&len| len > 1)?;
        let width = module.types.bit_width(module.types.scalar(ty)).filter(|bits| bits % 8 == 0)?;
        let metadata = &module.metadata;
        let MdData::Special { fields, .. } = &metadata[expression.as_metadata()?] else {
            return None;
        };
        let (start, size) = match &fields[..] {
            [] => (0, variable_size(metadata, variable.as_metadata()?)?),
            [(_, Field::Text(op)), (_, Field::Text(start)), (_, Field::Text(size))]
                if op == FRAGMENT =>
            {
                (start.parse::<u32>().ok()?, size.parse().ok()?)
            }
            _ => return None,
        };
        (width * len <= size).then_some((start.into(), width.into()))
    }
}

fn variable_size(metadata: &Metadata<'_>, variable: Md) -> Option<u32> {
    let base = |&ty: &Md| metadata.field_node(ty, "baseType");
    let types = std::iter::successors(metadata.field_node(variable, "type"), base);
    types.take(LONGEST_CHAIN).find_map(|ty| metadata.field_text(ty, "size"))?.parse().ok()
}

fn fragment(metadata: &mut Metadata<'_>, start: u64, size: u64) -> Md {
    let text = Field::Text(format!("{FRAGMENT}, {start}, {size}").into());
    metadata.add(MdData::Special {
        distinct: false,
        kind: "DIExpression",
        fields: vec![("", text)],
    })
}

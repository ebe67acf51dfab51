//! `differs_from_dxc`: where an op's entry departs from DXC's database on purpose.

use std::collections::BTreeMap;

use dxtab_table::model::OpId;

use super::op::OpSource;
use super::sets;
use crate::diagnostic::Context;

/// The reasons of one op, by the `field` that `dxtab diff` gives a difference.
pub(crate) type Reasons = BTreeMap<&'static str, String>;

/// The field that stands for an op that only one of the tables has.
pub const EXISTS: &str = "exists";

const FIELDS: [&str; 11] = [
    EXISTS,
    "name",
    "opcode",
    "class",
    "signature",
    "operands",
    "overloads",
    "versions",
    "stages",
    "memory",
    "flags",
];

pub(super) fn define(cx: &mut Context<'_>, ops: &[OpSource<'_>]) -> BTreeMap<OpId, Reasons> {
    let mut declared: BTreeMap<OpId, Reasons> = BTreeMap::new();
    for op in ops {
        for (key, reason) in op.entry.differs_from_dxc.iter() {
            if let Some(field) = cx.ok(sets::keyword(key, "field", &FIELDS, |field| field)) {
                declared.entry(op.id).or_default().insert(field, reason.clone());
            }
        }
    }
    declared
}

//! A library's resources that have no register yet, which a linker is to choose.
//!
//! DXIL gives them all the register -1 in space -1. Lowering knows a resource by where it starts,
//! so here each gets registers of its own in that space. [`Range::stated_first`] hides them again.

use rustc_hash::FxHashMap;

use crate::ir::{MdData, Module};
use crate::resource::{Range, nodes};

const REGISTER: usize = 4;
const COUNT: usize = 5;

pub(crate) fn separate_unbound_resources(module: &mut Module<'_>) {
    let is_unbound = |start| matches!(start, Some((_, Range::UNBOUND, Range::UNBOUND)));
    let mut records: Vec<_> = nodes::all(module)
        .filter(|record| is_unbound(record.start()))
        .filter_map(|record| {
            let count = record.node.item(COUNT)?.number()?;
            Some((count, record.class, record.node.item(REGISTER)?.id))
        })
        .collect();
    // An array without a bound takes all registers that are left, so it must come last.
    records.sort_by_key(|&(count, ..)| count == u32::MAX);
    let mut next_registers = FxHashMap::default();
    for (count, class, register) in records {
        let next: &mut u32 = next_registers.entry(class).or_default();
        module.metadata[register] = MdData::Value(module.i32(*next));
        *next = next.saturating_add(count);
    }
}

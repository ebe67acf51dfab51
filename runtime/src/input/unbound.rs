//! A library's resources that have no register yet, which a linker is to choose.
//!
//! DXIL gives them all the register -1 in space -1. Lowering knows a resource by where it starts,
//! so here each gets registers of its own in that space. [`Range::stated_first`] hides them again.

use rustc_hash::FxHashMap;

use crate::ir::{MdData, Module};
use crate::resource::{Range, nodes};

pub(crate) fn separate_unbound_resources(module: &mut Module<'_>) {
    let mut records = Vec::new();
    for record in nodes::all(module) {
        if let Some((class, Range::UNBOUND, Range::UNBOUND)) = record.start()
            && let Some(count) = record.count()
            && let Some(register) = record.register()
        {
            records.push((count, class, register.id));
        }
    }
    // An array without a bound takes all registers that are left, so it must come last.
    records.sort_by_key(|&(count, ..)| count == u32::MAX);
    let mut next_registers = FxHashMap::default();
    for (count, class, register) in records {
        let next: &mut u32 = next_registers.entry(class).or_default();
        module.metadata[register] = MdData::Value(module.i32(*next));
        *next = next.saturating_add(count);
    }
}

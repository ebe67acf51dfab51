//! Converts a variable's initializer to its flat layout, by way of its bytes.

use super::layout::Layout;
use crate::ir::{ConstData, Module, Value};
use crate::memory::access::is_number;

/// The constant `old` in a new layout. `None` if it is not made of plain numbers.
pub(super) fn convert(module: &mut Module<'_>, old: Value, layout: &Layout) -> Option<Value> {
    match module.const_data(old)? {
        ConstData::Zero => return Some(module.zero(layout.ty)),
        ConstData::Undef | ConstData::Poison => return Some(module.undef(layout.ty)),
        _ => {}
    }

    let old_size = module.types.size(module.constants.ty(old.as_const()?)) as usize;
    let cell_size = module.types.size(layout.cell) as usize;
    let mut bytes = vec![0; old_size.next_multiple_of(cell_size)];
    write_bytes(module, old, &mut bytes)?;

    let mut elements = Vec::with_capacity(layout.len as usize);
    for (index, cell) in (0..).zip(bytes.chunks(cell_size)) {
        if layout.packing.is_some_and(|packing| index % packing.padded >= packing.kept) {
            continue;
        }
        let mut bits = [0; size_of::<u128>()];
        bits[..cell_size].copy_from_slice(cell);
        elements.push(module.const_bits(layout.element, u128::from_le_bytes(bits)));
    }
    if layout.is_array() { Some(module.aggregate(layout.ty, &elements)) } else { Some(elements[0]) }
}

/// Writes a constant to the start of `bytes`, which hold zeros. `None` if it has no known bytes.
fn write_bytes(module: &Module<'_>, value: Value, bytes: &mut [u8]) -> Option<()> {
    let types = &module.types;
    let ty = module.constants.ty(value.as_const()?);
    let size = types.store_size(ty) as usize;
    if size == 0 {
        return Some(());
    }

    let has_packed_lanes = types.vector_len(ty).is_some() && !is_number(types.scalar(ty));
    match module.const_data(value)? {
        ConstData::Zero | ConstData::Undef | ConstData::Poison => {}
        _ if has_packed_lanes => return None,
        ConstData::Aggregate(members) => {
            for (index, &member) in (0..).zip(members) {
                let offset = types.member_offset(ty, index) as usize;
                write_bytes(module, member, bytes.get_mut(offset..)?)?;
            }
        }
        &ConstData::Splat(lane) => {
            for index in 0..types.member_count(ty)? {
                let offset = types.member_offset(ty, index) as usize;
                write_bytes(module, lane, bytes.get_mut(offset..)?)?;
            }
        }
        ConstData::Bytes(text) => bytes.get_mut(..text.len())?.copy_from_slice(text),
        _ => {
            let bits = module.as_bits(value)?.to_le_bytes();
            bytes.get_mut(..size)?.copy_from_slice(bits.get(..size)?);
        }
    }
    Some(())
}

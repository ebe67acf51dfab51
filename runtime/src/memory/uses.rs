//! Finds the places where a function does something with a pointer, other than derive another.

use super::access::MemoryOp;
use super::address::{Address, Addresses, is_derivation};
use crate::pass::Builder;

pub(super) struct PointerUse {
    pub address: Address,
    /// The access that goes through the pointer. `None` if the pointer is used as a value, as when
    /// it is stored or passed to a call, so that the address escapes.
    pub access: Option<MemoryOp>,
}

/// The uses of all pointers, in the order of the code. A debug record is no use.
pub(super) fn pointer_uses(b: &mut Builder<'_, '_>) -> Vec<PointerUse> {
    let mut uses = Vec::new();
    let mut addresses = Addresses::default();
    for inst in b.instructions() {
        if b.body[inst].op.is_debug() || is_derivation(b, inst) {
            continue;
        }
        for (operand, pointer) in b.pointer_operands(inst) {
            let address = addresses.of(b, pointer);
            let access = MemoryOp::of(b, inst).filter(|access| access.operand == operand);
            uses.push(PointerUse { address, access });
        }
    }
    uses
}

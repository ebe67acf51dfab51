//! Removes `freeze`, which DXIL's version of LLVM predates.
//!
//! A GPU gives every value that it computes one bit pattern. So a `freeze` can go once nothing that
//! its operand is computed from may be assumed to be poison or `undef`: flags such as `nsw` are
//! dropped there, and undefined constants become zero.
//!
//! ```text
//! %sum = add nsw i32 %x, 1            %sum = add i32 %x, 1
//! %frozen = freeze i32 %sum     =>
//! ret i32 %frozen                     ret i32 %sum
//! ```

use cranelift_entity::EntitySet;

use crate::ir::{Body, ConstData, Flags, Inst, Module, Op, Value};

/// The flags that make a result poison when what they state is untrue.
const POISON_FLAGS: Flags = Flags::NSW
    .union(Flags::NUW)
    .union(Flags::NUSW)
    .union(Flags::EXACT)
    .union(Flags::DISJOINT)
    .union(Flags::NNEG)
    .union(Flags::SAMESIGN)
    .union(Flags::INBOUNDS)
    .union(Flags::NNAN)
    .union(Flags::NINF);

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body) {
    let freezes = body.find_all(|op| op == Op::Freeze);
    if freezes.is_empty() {
        return;
    }

    let mut worklist = freezes.clone();
    let mut visited = EntitySet::new();
    let mut has_followed_stores = false;
    while let Some(inst) = worklist.pop() {
        if !visited.insert(inst) {
            continue;
        }
        if let Op::Load(_) = body[inst].op {
            // Any store in the function may have put poison there.
            if !has_followed_stores {
                worklist.extend(stored_values(body));
                has_followed_stores = true;
            }
            continue;
        }
        make_defined(module, body, inst);
        worklist.extend(body.operands(inst).filter_map(Value::as_inst));
    }

    for freeze in freezes {
        body.replace(freeze, body.operand(freeze, 0));
    }
    body.resolve_operands();
}

fn stored_values(body: &Body) -> impl Iterator<Item = Inst> {
    let stores = body.unordered().filter(|(_, data)| matches!(data.op, Op::Store(_)));
    stores.filter_map(|(store, _)| body.operand(store, 0).as_inst())
}

/// Makes sure that an instruction gives a defined result if its computed operands are defined.
fn make_defined(module: &mut Module<'_>, body: &mut Body, inst: Inst) {
    body[inst].flags -= POISON_FLAGS;
    // An op needs `undef` for the operands that it ignores.
    if body[inst].op.callee().is_some() {
        return;
    }
    for (index, operand) in body.operand_list(inst).into_iter().enumerate() {
        let defined = defined_constant(module, operand);
        body.set_operand(inst, index, defined);
    }
}

/// A constant with zero for what is undefined in it. Any other value stays as it is.
fn defined_constant(module: &mut Module<'_>, value: Value) -> Value {
    let Some(constant) = value.as_const() else { return value };
    let ty = module.constants.ty(constant);
    match module.constants.data(constant) {
        ConstData::Undef | ConstData::Poison => module.zero(ty),
        ConstData::Aggregate(members) => {
            let mut members = members.to_vec();
            for member in &mut members {
                *member = defined_constant(module, *member);
            }
            module.aggregate(ty, &members)
        }
        _ => value,
    }
}

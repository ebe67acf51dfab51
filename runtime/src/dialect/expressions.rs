//! Removes the constant expressions that are not addresses. One of plain numbers is folded. Any
//! other becomes instructions, which later passes lower or refuse like all others.
//!
//! ```llvm
//! %a = uitofp i32 add (i32 1, i32 2) to float
//! %b = add i32 %x, ptrtoint (ptr @g to i32)
//! ```
//!
//! becomes
//!
//! ```llvm
//! %a = uitofp i32 3 to float
//! %0 = ptrtoint ptr @g to i32
//! %b = add i32 %x, %0
//! ```

use rustc_hash::FxHashMap;

use crate::ir::{
    Body, CastOp, ConstData, Cursor, Global, GlobalKind, Inst, Module, Op, Position, Type, Value,
};
use crate::pass::{Builder, Context, each_body};

pub(super) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    if !module.constants.all().any(|constant| is_arithmetic(module.constants.data(constant))) {
        return;
    }
    let simplified = simplify_all(module);
    for variable in module.variables().collect::<Vec<_>>() {
        if let GlobalKind::Variable { init: Some(init), .. } = &mut module[variable].kind
            && let Some(new) = simplified.get(init)
        {
            *init = new.value;
        }
    }
    each_body(module, cx, |b| {
        for inst in b.instructions() {
            rewrite_operands(b, inst, &simplified);
        }
    });
}

fn is_arithmetic(data: &ConstData<'_>) -> bool {
    let ConstData::Expr { op, .. } = data else { return false };
    !matches!(op, Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast))
}

#[derive(Clone, Copy)]
struct Simplified {
    value: Value,
    /// Whether arithmetic is left in it.
    needs_instructions: bool,
}

/// Has an entry for each constant with arithmetic in it, before or after folding.
type Simplifications = FxHashMap<Value, Simplified>;

fn simplify_all(module: &mut Module<'_>) -> Simplifications {
    let mut simplified = Simplifications::default();
    for constant in module.constants.all() {
        let data = module.constants.data(constant);
        if !is_arithmetic(data) && !data.parts().iter().any(|part| simplified.contains_key(part)) {
            continue;
        }
        let ty = module.constants.ty(constant);
        let mut data = data.clone();
        let mut needs_instructions = is_arithmetic(&data);
        for part in data.parts_mut() {
            if let Some(new) = simplified.get(part) {
                *part = new.value;
                needs_instructions |= new.needs_instructions;
            }
        }
        let new = match fold(module, ty, &data) {
            Some(value) => {
                let known = simplified.get(&value).copied();
                known.unwrap_or(Simplified { value, needs_instructions: false })
            }
            None => Simplified { value: module.constant(ty, data), needs_instructions },
        };
        simplified.insert(constant.into(), new);
        if new.needs_instructions {
            simplified.insert(new.value, new);
        }
    }
    simplified
}

fn fold(module: &mut Module<'_>, ty: Type, data: &ConstData<'_>) -> Option<Value> {
    let ConstData::Expr { op, operands, .. } = data else { return None };
    // Constants name no instruction, so any body will do.
    let mut body = Body::new(Global::from_u32(0));
    let position = Position::End(body.add_block());
    let mut cursor = Cursor::new(module, &mut body, position);
    if let Some(value) = cursor.fold(*op, ty, operands) {
        return Some(value);
    }
    match op {
        Op::Cast(CastOp::Bitcast) => {
            let bits = bits_of(module, operands[0])?;
            with_bits(module, ty, bits)
        }
        Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => {
            let offset = offset_from_null(module, operands[0])?;
            Some(module.int(ty, offset))
        }
        _ => None,
    }
}

/// The bits of a number or a vector of up to 128, with the first lane lowest.
fn bits_of(module: &mut Module<'_>, value: Value) -> Option<u128> {
    let ty = module.constants.ty(value.as_const()?);
    let Some(lanes) = module.types.vector_len(ty) else { return module.as_bits(value) };
    let width = module.types.bit_width(ty).filter(|&width| width <= u128::BITS)? / lanes;
    let mut bits = 0;
    for index in 0..lanes {
        let lane = module.const_member(value, index.into())?;
        bits |= module.as_bits(lane)? << (index * width);
    }
    Some(bits)
}

fn with_bits(module: &mut Module<'_>, ty: Type, bits: u128) -> Option<Value> {
    let lane = module.types.scalar(ty);
    let width = module.types.bit_width(lane)?;
    if module.types.float_kind(lane).is_some() && width > u64::BITS {
        return None;
    }
    let Some(count) = module.types.vector_len(ty) else { return Some(module.const_bits(ty, bits)) };
    let lanes: Vec<Value> =
        (0..count).map(|index| module.const_bits(lane, bits >> (index * width))).collect();
    Some(module.aggregate(ty, &lanes))
}

/// A `getelementptr` from `null` is how IR spells `sizeof` and `offsetof`.
fn offset_from_null(module: &Module<'_>, pointer: Value) -> Option<u32> {
    let (element, operands) = match module.const_data(pointer)? {
        ConstData::Zero => return Some(0),
        ConstData::Expr { op: Op::Gep(element), operands, .. } => (*element, operands),
        _ => return None,
    };
    let mut offset = u64::from(offset_from_null(module, operands[0])?);
    let mut ty = element;
    for (step, &index) in operands[1..].iter().enumerate() {
        let index = u64::try_from(module.as_i64(index)?).ok()?;
        if step == 0 {
            offset = offset.saturating_add(module.types.size(ty).saturating_mul(index));
        } else {
            offset = offset.saturating_add(module.types.member_offset(ty, index));
            ty = module.types.member(ty, index)?;
        }
    }
    offset.try_into().ok()
}

fn rewrite_operands(b: &mut Builder<'_, '_>, inst: Inst, simplified: &Simplifications) {
    let op = b.body[inst].op;
    // A phi must have the same value for each edge from one block.
    let mut expanded = FxHashMap::default();
    for (index, operand) in b.body.operand_list(inst).into_iter().enumerate() {
        let Some(new) = simplified.get(&operand) else { continue };
        let mut value = new.value;
        if new.needs_instructions && !op.is_debug() {
            let mut place = inst;
            if op == Op::Phi {
                let from = b.body.operand(inst, index + 1).as_block();
                place = from.and_then(|from| b.body.terminator(from)).expect("a block ends");
            }
            b.go_before(place);
            b.origin = b.body[inst].origin;
            value = *expanded.entry((place, value)).or_insert_with(|| expand(b, value, simplified));
        }
        b.body.set_operand(inst, index, value);
    }
}

/// Makes instructions for a constant. The parser limits how deeply constants nest, which bounds
/// this recursion.
fn expand(b: &mut Builder<'_, '_>, value: Value, simplified: &Simplifications) -> Value {
    if !simplified.get(&value).is_some_and(|known| known.needs_instructions) {
        return value;
    }
    let Some(data) = b.module.const_data(value).cloned() else { return value };
    let ty = b.type_of(value);
    if b.is_full() {
        return b.module.poison(ty);
    }
    let mut parts: Vec<Value> =
        data.parts().iter().map(|&part| expand(b, part, simplified)).collect();
    match data {
        ConstData::Expr { op, flags, .. } => b.insert(op, ty, flags, &parts).into(),
        ConstData::Splat(_) => {
            parts.resize(b.module.types.leaf_count(ty) as usize, parts[0]);
            b.pack(ty, &parts)
        }
        _ => b.pack(ty, &parts),
    }
}

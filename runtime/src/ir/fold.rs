//! Folding of instructions whose result is plain without running them. Float arithmetic is
//! never folded: how it rounds and treats denormals is the GPU's business.

use super::{
    BinaryOp, Body, CastOp, FloatKind, IntPredicate, Module, Op, Type, Value, sign_extend,
};

/// How many `insertelement` or `insertvalue` links an extraction looks through.
const LONGEST_CHAIN: usize = 16;

#[inline(always)]
pub(super) fn fold(
    module: &mut Module<'_>,
    body: &Body,
    op: Op,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    match (op, operands) {
        (Op::Binary(op), &[left, right]) if !op.is_float() => binary(module, op, ty, left, right),
        (Op::ICmp(predicate), &[left, right]) => {
            let (a, b) = (module.as_bits(left)?, module.as_bits(right)?);
            let bits = module.types.int_bits(module.type_of(body, left))?;
            Some(module.bool(compare(predicate, a, b, bits)))
        }
        (Op::Cast(op), &[value]) => cast(module, body, op, ty, value),
        (Op::Select, &[_, if_true, if_false]) if if_true == if_false => Some(if_true),
        (Op::Select, &[condition, if_true, if_false]) => {
            Some(if module.as_bits(condition)? == 1 { if_true } else { if_false })
        }
        (Op::ExtractElement | Op::ExtractValue, &[whole, index]) => {
            member(module, body, whole, module.as_u64(index)?)
        }
        _ => None,
    }
}

fn binary(
    module: &mut Module<'_>,
    op: BinaryOp,
    ty: Type,
    left: Value,
    right: Value,
) -> Option<Value> {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let (a, b) = match (op, module.as_bits(left), module.as_bits(right)) {
        (_, Some(a), Some(b)) => (a, b),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0))
        | (Mul | UDiv, _, Some(1))
        | (Mul | And, Some(0), _) => return Some(left),
        (Add | Or | Xor, Some(0), _) | (Mul, Some(1), _) | (Mul | And, _, Some(0)) => {
            return Some(right);
        }
        _ => return None,
    };
    let bits = module.types.int_bits(ty)?;
    let (signed_a, signed_b) = (sign_extend(a, bits), sign_extend(b, bits));
    let result = match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a.checked_div(b)?,
        URem => a.checked_rem(b)?,
        SDiv => signed_a.checked_div(signed_b)? as u128,
        SRem => signed_a.checked_rem(signed_b)? as u128,
        Shl | LShr | AShr if b >= bits.into() => return Some(module.poison(ty)),
        Shl => a << b,
        LShr => a >> b,
        AShr => (signed_a >> b) as u128,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        _ => return None,
    };
    Some(module.const_bits(ty, result))
}

fn compare(predicate: IntPredicate, a: u128, b: u128, bits: u32) -> bool {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let signed = sign_extend(a, bits).cmp(&sign_extend(b, bits));
    let order = if predicate.is_signed() { signed } else { a.cmp(&b) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

fn cast(module: &mut Module<'_>, body: &Body, op: CastOp, ty: Type, value: Value) -> Option<Value> {
    let from = module.type_of(body, value);
    if from == ty {
        return Some(value);
    }
    if let Some((inst, Op::Cast(inner))) = body.definition(value) {
        let undone = matches!(
            (inner, op),
            (CastOp::Bitcast, CastOp::Bitcast) | (CastOp::ZExt | CastOp::SExt, CastOp::Trunc)
        );
        let original = body.operand(inst, 0);
        return (undone && module.type_of(body, original) == ty).then_some(original);
    }
    if module.is_undefined(value) && matches!(op, CastOp::Bitcast | CastOp::Trunc) {
        return Some(module.undef(ty));
    }
    let (bits, width) = (module.as_bits(value)?, module.types.bit_width(from)?);
    let to_float = module.types.float_kind(ty);
    if module.types.vector_len(ty).is_some() || to_float.is_some_and(|kind| kind.bits() > 64) {
        return None;
    }
    let exactly = |kind: FloatKind, n: f64| {
        Some(kind.encode(n)).filter(|&bits| kind.decode(bits) == n).map(u128::from)
    };
    let result = match op {
        CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast => bits,
        CastOp::SExt => sign_extend(bits, width) as u128,
        CastOp::UiToFp => exactly(to_float?, u32::try_from(bits).ok()?.into())?,
        CastOp::SiToFp => exactly(to_float?, i32::try_from(sign_extend(bits, width)).ok()?.into())?,
        _ => return None,
    };
    Some(module.const_bits(ty, result))
}

fn member(module: &mut Module<'_>, body: &Body, mut whole: Value, index: u64) -> Option<Value> {
    for _ in 0..LONGEST_CHAIN {
        let Some((inst, Op::InsertElement | Op::InsertValue)) = body.definition(whole) else {
            return module.const_member(whole, index);
        };
        let [rest, member, at] = body.operand_list(inst)[..] else { return None };
        if module.as_u64(at)? == index {
            return Some(member);
        }
        whole = rest;
    }
    None
}

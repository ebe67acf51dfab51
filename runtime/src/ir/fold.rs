//! Constant folding, and the simplest identities, such as `x + 0`. The arithmetic is that of
//! `dxtab_table::eval`, so that rules and IR compute alike.
//!
//! Nothing is folded that has a denormal float as an operand or a result, since a GPU may flush it.

use dxtab_table::eval::{float, integer};
use dxtab_table::model::Scalar;
use smallvec::SmallVec;

use super::{BinaryOp, Body, CastOp, ConstData, Module, Op, Type, Value};

/// How many `insertelement` or `insertvalue` links an extraction looks through.
const LONGEST_CHAIN: usize = 16;
/// The most members of a constant that is rebuilt for each insertion into it.
const MOST_MEMBERS: u64 = 16;

/// The value that an instruction would compute, if that is a constant or exists already.
#[inline(always)]
pub(super) fn fold(
    module: &mut Module<'_>,
    body: &Body,
    op: Op,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    match (op, operands) {
        (Op::Select, &[_, if_true, if_false]) if if_true == if_false => Some(if_true),
        (Op::Select, &[condition, if_true, if_false]) if condition.is_const() => {
            match uniform_bits(module, condition) {
                Some(0) => Some(if_false),
                Some(_) => Some(if_true),
                None => on_constants(module, body, op, ty, operands),
            }
        }
        (Op::Binary(binary), &[left, right]) if left.is_const() || right.is_const() => {
            on_constants(module, body, op, ty, operands)
                .or_else(|| identity(module, binary, left, right))
        }
        (Op::ICmp(_) | Op::FCmp(_), _) => on_constants(module, body, op, ty, operands),
        (Op::Cast(cast), &[value]) => needless_cast(module, body, cast, ty, value)
            .or_else(|| on_constants(module, body, op, ty, operands)),
        (Op::Freeze, &[value]) => uniform_bits(module, value).map(|_| value),
        (Op::ExtractElement | Op::ExtractValue, &[whole, index]) => {
            member(module, body, whole, module.as_u64(index)?)
        }
        (Op::InsertElement | Op::InsertValue, &[whole, member, index]) if member.is_const() => {
            with_member(module, ty, whole, module.as_u64(index)?, member)
        }
        (Op::ShuffleVector, &[first, second, mask]) if first.is_const() && second.is_const() => {
            shuffle(module, body, ty, [first, second], mask)
        }
        _ => None,
    }
}

/// The bits of a constant number, or of every lane of a constant vector.
fn uniform_bits(module: &Module<'_>, value: Value) -> Option<u128> {
    match module.const_data(value)? {
        ConstData::Splat(lane) => module.as_bits(*lane),
        ConstData::Aggregate(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
            module.as_bits(*lanes.first()?)
        }
        _ => module.as_bits(value),
    }
}

/// The result of an integer operation in which a constant operand does nothing, or decides all.
fn identity(module: &Module<'_>, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, UDiv, Xor};
    match (op, module.as_bits(left), module.as_bits(right)) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) => Some(left),
        (Mul | UDiv, _, Some(1)) | (Mul | And, Some(0), _) => Some(left),
        (Add | Or | Xor, Some(0), _) | (Mul, Some(1), _) | (Mul | And, _, Some(0)) => Some(right),
        _ => None,
    }
}

/// The result of arithmetic, a comparison, a cast or a `select`, if all operands are constants.
fn on_constants(
    module: &mut Module<'_>,
    body: &Body,
    op: Op,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    if !operands.iter().all(|operand| operand.is_const()) {
        return None;
    }
    let from = module.type_of(body, operands[0]);
    if let Some(len) = module.types.vector_len(ty) {
        // A bitcast may also change the number of lanes.
        if module.types.vector_len(from) != Some(len) {
            return None;
        }
        return lane_by_lane(module, body, op, ty, operands);
    }
    let a = module.as_bits(operands[0])?;
    let b = module.as_bits(operands[operands.len() - 1])?;
    let bits = match op {
        Op::Binary(op) if op.is_float() => {
            let ty = scalar(module, ty)?;
            let result = float::binary(op, normal(a, ty)?, normal(b, ty)?, ty)?;
            normal(result.into(), ty)?.into()
        }
        Op::Binary(op) => match integer::binary(op, a, b, module.types.int_bits(ty)?) {
            None if op.is_shift() => return Some(module.poison(ty)),
            result => result?,
        },
        Op::ICmp(predicate) => {
            integer::compare(predicate, a, b, module.types.int_bits(from)?).into()
        }
        Op::FCmp(predicate) => {
            let from = scalar(module, from)?;
            float::compare(predicate, normal(a, from)?, normal(b, from)?, from).into()
        }
        Op::Cast(op) => cast(module, op, a, from, ty)?,
        _ => return None,
    };
    Some(module.const_bits(ty, bits))
}

fn lane_by_lane(
    module: &mut Module<'_>,
    body: &Body,
    op: Op,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    let lane_type = module.types.scalar(ty);
    let mut results = Vec::new();
    for index in 0..module.types.member_count(ty)? {
        let lanes = operands.iter().map(|&operand| module.const_member(operand, index));
        let lanes: SmallVec<[Value; 3]> = lanes.collect::<Option<_>>()?;
        results.push(fold(module, body, op, lane_type, &lanes)?);
    }
    Some(module.aggregate(ty, &results))
}

/// The type as the evaluator knows it.
fn scalar(module: &Module<'_>, ty: Type) -> Option<Scalar> {
    match ty {
        Type::F16 => Some(Scalar::F16),
        Type::F32 => Some(Scalar::F32),
        Type::F64 => Some(Scalar::F64),
        _ => {
            let bits = module.types.int_bits(ty)?;
            if bits <= 64 { Some(Scalar::Int(bits as u8)) } else { None }
        }
    }
}

/// The bits of a number, unless it is a denormal that a GPU may flush.
fn normal(bits: u128, ty: Scalar) -> Option<u64> {
    let bits = bits as u64;
    if ty == Scalar::F32 && float::flush(bits, ty) != bits { None } else { Some(bits) }
}

fn cast(module: &Module<'_>, op: CastOp, bits: u128, from: Type, to: Type) -> Option<u128> {
    // These three also serve integers of more than 64 bits.
    match op {
        CastOp::Trunc | CastOp::ZExt => return Some(bits),
        CastOp::SExt => {
            return Some(integer::sign_extend(bits, module.types.int_bits(from)?) as u128);
        }
        _ => {}
    }
    let from = scalar(module, from)?;
    let to = scalar(module, to)?;
    if op == CastOp::Bitcast {
        return Some(bits);
    }
    let result = float::cast(op, normal(bits, from)?, from, to)?;
    normal(result.into(), to).map(u128::from)
}

/// The result of a cast that changes nothing, undoes another, or is of an undefined value.
fn needless_cast(
    module: &mut Module<'_>,
    body: &Body,
    op: CastOp,
    ty: Type,
    value: Value,
) -> Option<Value> {
    if module.type_of(body, value) == ty {
        return Some(value);
    }
    if module.is_undefined(value) && matches!(op, CastOp::Bitcast | CastOp::Trunc) {
        return Some(module.undef(ty));
    }
    let (inst, Op::Cast(inner)) = body.definition(value)? else { return None };
    let is_undone = matches!(
        (inner, op),
        (CastOp::Bitcast, CastOp::Bitcast) | (CastOp::ZExt | CastOp::SExt, CastOp::Trunc)
    );
    let original = body.operand(inst, 0);
    if is_undone && module.type_of(body, original) == ty { Some(original) } else { None }
}

/// A member of a constant, or one that a chain of insertions has put into `whole`.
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

/// A small constant with one member changed.
fn with_member(
    module: &mut Module<'_>,
    ty: Type,
    whole: Value,
    index: u64,
    member: Value,
) -> Option<Value> {
    let count = module.types.member_count(ty)?;
    if index >= count || count > MOST_MEMBERS {
        return None;
    }
    let mut members = Vec::new();
    for position in 0..count {
        members.push(module.const_member(whole, position)?);
    }
    members[index as usize] = member;
    Some(module.aggregate(ty, &members))
}

fn shuffle(
    module: &mut Module<'_>,
    body: &Body,
    ty: Type,
    [first, second]: [Value; 2],
    mask: Value,
) -> Option<Value> {
    let len = module.types.member_count(module.type_of(body, first))?;
    let mut lanes = Vec::new();
    for position in 0..module.types.member_count(ty)? {
        let chosen = module.const_member(mask, position)?;
        lanes.push(match module.as_u64(chosen) {
            Some(index) if index < len => module.const_member(first, index)?,
            Some(index) => module.const_member(second, index - len)?,
            None => module.poison(module.types.scalar(ty)),
        });
    }
    Some(module.aggregate(ty, &lanes))
}

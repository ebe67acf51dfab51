//! Whether an operation suits the types of its operands and result.

use rustc_hash::FxHashSet;

use crate::ir::{
    AtomicOp, BinaryOp, CastOp, ConstData, DebugKind, Flags, Module, Op, Type, TypeData, Types,
    Value,
};
use crate::limits;

/// Checks an instruction or constant expression. For `ret`, `ty` is the function's result
/// type; for a call, the operands are its arguments.
pub(in crate::ir) fn check_types(
    module: &Module<'_>,
    op: Op,
    ty: Type,
    flags: Flags,
    operands: &[Value],
    operand_types: &[Type],
) -> Result<(), String> {
    let types = &module.types;
    let invalid = flags - allowed_flags(types, op, ty);
    if !invalid.is_empty() {
        let words = invalid.keywords().join(" ");
        return Err(format!("`{words}` is not valid on this `{}`", op.keyword()));
    }
    let is_data = |ty| types.is_sized(ty);
    let is_pointer = |ty| types.address_space(ty).is_some();
    let is_index = |ty| types.int_bits(ty).is_some();
    let is_vector = |ty| types.vector_len(ty).is_some();
    let fits = match (op, operand_types) {
        (Op::Binary(op), &[a, b]) => {
            let has_kind = if op.is_float() { has_floats(types, a) } else { has_ints(types, a) };
            a == b && a == ty && has_kind
        }
        (Op::ICmp(_), &[a, b]) => a == b && (has_ints(types, a) || is_pointer(types.scalar(a))),
        (Op::FCmp(_), &[a, b]) => a == b && has_floats(types, a),
        (Op::Cast(op), &[from]) => cast_fits(types, op, from, ty),
        (Op::FNeg, &[a]) => has_floats(types, a),
        (Op::Freeze, &[a]) => is_data(a),
        (Op::Select, &[condition, a, b]) => {
            let shaped =
                !is_vector(condition) || types.vector_len(condition) == types.vector_len(a);
            types.scalar(condition) == Type::I1 && shaped && a == b && is_data(a)
        }
        (Op::ExtractElement, &[vector, index]) => is_vector(vector) && is_index(index),
        (Op::InsertElement, &[vector, lane, index]) => {
            is_vector(vector) && types.scalar(vector) == lane && is_index(index)
        }
        (Op::ShuffleVector, &[a, b, mask]) => {
            a == b
                && is_vector(mask)
                && types.scalar(mask) == Type::I32
                && types.vector_len(a).is_some_and(|lanes| mask_fits(module, operands[2], lanes))
        }
        (Op::ExtractValue, &[whole, _, ..]) => member_at(module, whole, &operands[1..]) == Some(ty),
        (Op::InsertValue, &[whole, member, _, ..]) => {
            member_at(module, whole, &operands[2..]) == Some(member)
        }
        (Op::Alloca { ty, .. }, []) => return check_object(module, ty, 1),
        (Op::Alloca { ty, .. }, &[count]) if is_index(count) => {
            let count = module.as_bits(operands[0]).unwrap_or(1);
            return check_object(module, ty, count.try_into().unwrap_or(u64::MAX));
        }
        (Op::Load(_) | Op::VaArg, &[pointer]) => is_pointer(pointer) && is_data(ty),
        (Op::Store(_), &[value, pointer]) => is_pointer(pointer) && is_data(value),
        (Op::Gep(element), &[pointer, ..]) if is_pointer(types.scalar(pointer)) => {
            return check_gep(module, element, ty, operands, operand_types);
        }
        (Op::AtomicRmw(op, _), &[pointer, value]) => {
            is_pointer(pointer) && atomic_fits(types, op, value)
        }
        (Op::CmpXchg { .. }, &[pointer, old, new]) => {
            is_pointer(pointer) && old == new && (is_index(old) || is_pointer(old))
        }
        (Op::Phi, _) => {
            is_data(ty) && operand_types.chunks(2).all(|pair| pair == [ty, Type::LABEL])
        }
        (Op::Call { callee, .. }, _) => {
            return check_call(types, module[callee].ty, ty, operand_types);
        }
        (Op::CallIndirect { ty: callee, .. }, _) => {
            return check_call(types, callee, ty, operand_types);
        }
        (Op::Debug { kind, list }, _) => debug_fits(kind, list, operand_types),
        (Op::Ret, [] | [_]) => {
            let given = operand_types.first().copied().unwrap_or(Type::VOID);
            if given != ty {
                let given = types.spelling(given);
                let wanted = types.spelling(ty);
                return Err(format!("this returns `{given}` from a `{wanted}` function"));
            }
            true
        }
        (Op::Switch, &[value, Type::LABEL, ref cases @ ..]) => {
            let mut seen = FxHashSet::default();
            let is_new_case = |&case: &Value| module.as_bits(case).is_some() && seen.insert(case);
            if !operands[2..].iter().step_by(2).all(is_new_case) {
                return Err("the cases of a `switch` are different integer constants".into());
            }
            is_index(value) && cases.chunks(2).all(|case| case == [value, Type::LABEL])
        }
        (Op::Br, [Type::LABEL] | [Type::I1, Type::LABEL, Type::LABEL])
        | (Op::Fence(_) | Op::Unreachable, []) => true,
        _ => false,
    };
    if fits {
        return Ok(());
    }
    let result = match op {
        Op::Cast(_) | Op::Load(_) => format!(" to give `{}`", types.spelling(ty)),
        _ => String::new(),
    };
    Err(format!("this `{}` cannot take ({}){result}", op.keyword(), list(types, operand_types)))
}

fn list(types: &Types<'_>, listed: &[Type]) -> String {
    const MOST: usize = 24;
    let mut names: Vec<_> = listed.iter().take(MOST).map(|&ty| types.spelling(ty)).collect();
    if listed.len() > MOST {
        names.push("...");
    }
    names.join(", ")
}

fn has_ints(types: &Types<'_>, ty: Type) -> bool {
    types.int_bits(types.scalar(ty)).is_some()
}

fn has_floats(types: &Types<'_>, ty: Type) -> bool {
    types.float_kind(types.scalar(ty)).is_some()
}

fn allowed_flags(types: &Types<'_>, op: Op, ty: Type) -> Flags {
    use BinaryOp::{AShr, Add, LShr, Mul, Or, SDiv, Shl, Sub, UDiv};
    match op {
        Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
        Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
        Op::Binary(Or) => Flags::DISJOINT,
        Op::Binary(op) if op.is_float() => Flags::FAST,
        Op::FNeg | Op::FCmp(_) | Op::Cast(CastOp::FpExt | CastOp::FpTrunc) => Flags::FAST,
        Op::Select | Op::Phi | Op::Call { .. } | Op::CallIndirect { .. }
            if has_floats(types, ty) || types.is_aggregate(ty) =>
        {
            Flags::FAST
        }
        Op::Cast(CastOp::ZExt) => Flags::NNEG,
        Op::Cast(CastOp::UiToFp) => Flags::NNEG | Flags::FAST,
        Op::Cast(CastOp::SiToFp) => Flags::FAST,
        Op::ICmp(_) => Flags::SAMESIGN,
        Op::Gep(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => Flags::VOLATILE,
        _ => Flags::NONE,
    }
}

fn cast_fits(types: &Types<'_>, op: CastOp, from: Type, to: Type) -> bool {
    use TypeData::{Float, Int, Ptr};
    let same_shape = types.vector_len(from) == types.vector_len(to);
    let lanes_fit = match (op, &types[types.scalar(from)], &types[types.scalar(to)]) {
        (CastOp::Bitcast, Int(_) | Float(_), Int(_) | Float(_)) => {
            return types.bit_width(from) == types.bit_width(to);
        }
        (CastOp::Bitcast, Ptr(a), Ptr(b)) => a == b,
        (CastOp::AddrSpaceCast, Ptr(a), Ptr(b)) => a != b,
        (CastOp::Trunc, Int(a), Int(b)) => a > b,
        (CastOp::ZExt | CastOp::SExt, Int(a), Int(b)) => a < b,
        (CastOp::FpTrunc, Float(a), Float(b)) => a.bits() > b.bits(),
        (CastOp::FpExt, Float(a), Float(b)) => a.bits() < b.bits(),
        (CastOp::FpToUi | CastOp::FpToSi, Float(_), Int(_))
        | (CastOp::UiToFp | CastOp::SiToFp, Int(_), Float(_))
        | (CastOp::PtrToInt | CastOp::PtrToAddr, Ptr(_), Int(_))
        | (CastOp::IntToPtr, Int(_), Ptr(_)) => true,
        _ => false,
    };
    same_shape && lanes_fit
}

fn mask_fits(module: &Module<'_>, mask: Value, lanes: u32) -> bool {
    let in_range = |&lane: &Value| {
        module.is_undefined(lane) || module.as_u64(lane).is_some_and(|n| n < 2 * u64::from(lanes))
    };
    match module.const_data(mask) {
        None | Some(ConstData::Expr { .. }) => false,
        Some(data) => data.parts().iter().all(in_range),
    }
}

fn member_at(module: &Module<'_>, whole: Type, indices: &[Value]) -> Option<Type> {
    indices.iter().try_fold(whole, |ty, &i| module.types.checked_member(ty, module.as_u64(i)?))
}

fn atomic_fits(types: &Types<'_>, op: AtomicOp, value: Type) -> bool {
    match op {
        AtomicOp::Xchg => types.is_sized(value) && types.member_count(value).is_none(),
        _ if op.name().starts_with('f') => has_floats(types, value),
        _ => types.int_bits(value).is_some(),
    }
}

fn debug_fits(kind: DebugKind, list: Option<u16>, operands: &[Type]) -> bool {
    let Some(rest) = operands.get(list.map_or(1, usize::from)..) else { return false };
    let is_metadata = |index: usize| rest[index] == Type::METADATA;
    !operands.contains(&Type::LABEL)
        && match kind {
            DebugKind::Label => operands == [Type::METADATA],
            DebugKind::Assign => rest.len() == 5 && [0, 1, 2, 4].into_iter().all(is_metadata),
            _ => rest == [Type::METADATA; 2],
        }
}

/// Checks a global or alloca that holds `count` values of type `ty`.
pub(super) fn check_object(module: &Module<'_>, ty: Type, count: u64) -> Result<(), String> {
    let types = &module.types;
    if !types.is_sized(ty) {
        return Err(format!("`{}` has no size", types.spelling(ty)));
    }
    if types.size(ty).saturating_mul(count) > limits::OBJECT_BYTES {
        let limit = limits::OBJECT_BYTES >> 20;
        return Err(format!("this variable is larger than the limit of {limit} MiB"));
    }
    Ok(())
}

fn check_gep(
    module: &Module<'_>,
    element: Type,
    result: Type,
    operands: &[Value],
    operand_types: &[Type],
) -> Result<(), String> {
    let types = &module.types;
    if !types.is_sized(element) {
        return Err(format!("`{}` has no size", types.spelling(element)));
    }
    let shaped =
        |&ty: &Type| types.vector_len(ty).is_none_or(|n| types.vector_len(result) == Some(n));
    if !operand_types[1..].iter().all(|&ty| has_ints(types, ty))
        || !operand_types.iter().all(shaped)
        || types.scalar(result) != types.scalar(operand_types[0])
    {
        return Err(format!("this `getelementptr` cannot take ({})", list(types, operand_types)));
    }
    // The first index steps over whole elements, and each later one into a member.
    let mut ty = element;
    for (&index, &index_type) in operands.iter().zip(operand_types).skip(2) {
        let position = match types[ty] {
            TypeData::Struct { .. } if index_type == Type::I32 => module.as_u64(index),
            TypeData::Struct { .. } => None,
            _ => Some(0),
        };
        let Some(member) = position.and_then(|position| types.member(ty, position)) else {
            return Err(format!("an index names no member of `{}`", types.spelling(ty)));
        };
        ty = member;
    }
    Ok(())
}

fn check_call(types: &Types<'_>, callee: Type, result: Type, args: &[Type]) -> Result<(), String> {
    let (declared, params) = types.signature(callee);
    let count_fits = types.is_variadic(callee) || args.len() == params.len();
    if result == Type::LABEL || args.contains(&Type::LABEL) {
        return Err("a call cannot take or give a label".into());
    }
    if declared == result && count_fits && args.starts_with(params) {
        return Ok(());
    }
    let result = types.spelling(result);
    let callee = types.spelling(callee);
    Err(format!("this call is of `{result} ({})`, but its callee is `{callee}`", list(types, args)))
}

//! Takes apart a binding call that the optimiser has merged from several.
//!
//! When both arms of a branch index different arrays of resources, LLVM sinks the two calls into
//! one whose register and name are phis or selects. That becomes a select of handles again.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Block, Inst, Op, Operands, Type, Value};
use crate::pass::Builder;

/// How many instructions may lie between a choice and the operand that it decides.
const MAX_DEPTH: u32 = 4;
/// The most operands of such an instruction: those of a `select`.
const MAX_OPERANDS: usize = 3;

type Calls = SmallVec<[Inst; 1]>;

/// One of the ways that a choice can go.
#[derive(Clone, Copy)]
enum Case {
    /// `block` was entered from `predecessor`.
    Edge {
        block: Block,
        predecessor: Block,
    },
    Condition {
        condition: Value,
        holds: bool,
    },
}

/// The calls that stand for `call`, which is just itself if it is not merged from several.
pub(super) fn separate(b: &mut Builder<'_, '_>, call: Inst, index_operand: usize) -> Calls {
    for (position, operand) in b.body.operand_list(call).into_iter().enumerate() {
        if position != index_operand
            && let Some(cases) = cases_of(b, operand, 0)
        {
            return repeat_for_cases(b, call, index_operand, &cases).unwrap_or(smallvec![call]);
        }
    }
    smallvec![call]
}

/// The cases of the first phi or condition that `value` is computed from.
fn cases_of(b: &Builder<'_, '_>, value: Value, depth: u32) -> Option<Vec<Case>> {
    if b.type_of(value) == Type::I1 && !value.is_const() {
        let case = |holds| Case::Condition { condition: value, holds };
        return Some(vec![case(true), case(false)]);
    }
    let (inst, op) = b.body.definition(value)?;
    if depth >= MAX_DEPTH {
        return None;
    }
    if op == Op::Phi {
        let block = b.body.block_of(inst)?;
        let edges = b.body.incoming(inst).map(|(_, predecessor)| Case::Edge { block, predecessor });
        return Some(edges.collect());
    }
    if b.body.operands(inst).len() > MAX_OPERANDS {
        return None;
    }
    b.body.operands(inst).find_map(|operand| cases_of(b, operand, depth + 1))
}

/// Replaces `call` with one call for each different outcome of the cases, and a choice among them.
fn repeat_for_cases(
    b: &mut Builder<'_, '_>,
    call: Inst,
    index_operand: usize,
    cases: &[Case],
) -> Option<Calls> {
    let mut variants: Vec<Operands> = Vec::new();
    let mut variant_by_edge = Vec::new();
    for &case in cases {
        let mut operands = b.body.operand_list(call);
        for (position, operand) in operands.iter_mut().enumerate() {
            if position != index_operand {
                *operand = constant_in_case(b, case, *operand, 0)?;
            }
        }
        let number = variants.iter().position(|known| *known == operands).unwrap_or(variants.len());
        if number == variants.len() {
            variants.push(operands);
        }
        if let Case::Edge { predecessor, .. } = case {
            variant_by_edge.push((b.i32(number as u32), predecessor));
        }
    }

    b.go_before(call);
    let data = b.body[call];
    let calls: Calls =
        variants.iter().map(|operands| b.insert(data.op, data.ty, data.flags, operands)).collect();
    let chosen_variant = match *cases.first()? {
        Case::Edge { block, .. } => b.phi(block, Type::I32, &variant_by_edge).into(),
        Case::Condition { condition, .. } => {
            let [if_true, if_false] = [0, 1].map(|number| b.i32(number));
            b.select(condition, if_true, if_false)
        }
    };
    let mut handle = Value::from(calls[0]);
    for (number, &other) in (1..).zip(&calls[1..]) {
        let is_chosen = b.equals(chosen_variant, number);
        handle = b.select(is_chosen, other.into(), handle);
    }
    b.body.replace(call, handle);
    Some(calls)
}

/// The constant that a value is in this case.
fn constant_in_case(
    b: &mut Builder<'_, '_>,
    case: Case,
    value: Value,
    depth: u32,
) -> Option<Value> {
    if value.is_const() {
        return Some(value);
    }
    if let Case::Condition { condition, holds } = case
        && condition == value
    {
        return Some(b.module.bool(holds));
    }
    let (inst, op) = b.body.definition(value)?;
    if depth >= MAX_DEPTH {
        return None;
    }
    if let (Op::Phi, Case::Edge { block, predecessor }) = (op, case) {
        let (incoming, _) = b.body.incoming(inst).find(|&(_, from)| from == predecessor)?;
        let is_decided = b.body.block_of(inst) == Some(block) && incoming.is_const();
        return is_decided.then_some(incoming);
    }
    if b.body.operands(inst).len() > MAX_OPERANDS {
        return None;
    }
    let mut operands = b.body.operand_list(inst);
    for operand in &mut operands {
        *operand = constant_in_case(b, case, *operand, depth + 1)?;
    }
    let ty = b.body[inst].ty;
    b.fold(op, ty, &operands)
}

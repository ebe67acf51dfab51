//! Takes apart a binding call that the optimiser has merged from several.
//!
//! When both arms of a branch index different arrays of resources, LLVM sinks the two calls into
//! one whose register and name are phis or selects. That becomes a select of handles again.

use smallvec::{SmallVec, smallvec};

use super::bindings::INDEX;
use crate::ir::{Block, Inst, Op, Operands, Type, Value};
use crate::pass::Builder;

/// How many instructions may lie between a choice and the operand that it decides.
const DEEPEST: u32 = 4;
/// The most operands of such an instruction: those of a `select`.
const WIDEST: usize = 3;

/// One of the ways that a choice can go.
#[derive(Clone, Copy)]
enum Case {
    /// This block was entered from that one.
    Edge(Block, Block),
    Condition(Value, bool),
}

/// The calls that stand for `call`, which is itself if it is not such a merger.
pub(super) fn separate(b: &mut Builder<'_, '_>, call: Inst) -> SmallVec<[Inst; 1]> {
    let args = b.body.operand_list(call);
    let varying = args.iter().enumerate().filter(|&(index, arg)| index != INDEX && !arg.is_const());
    let choice = varying.filter_map(|(_, &arg)| cases_of(b, arg, 0)).next();
    choice.and_then(|cases| repeat(b, call, &args, &cases)).unwrap_or_else(|| smallvec![call])
}

fn cases_of(b: &Builder<'_, '_>, value: Value, depth: u32) -> Option<Vec<Case>> {
    if b.type_of(value) == Type::I1 && !value.is_const() {
        return Some(vec![Case::Condition(value, true), Case::Condition(value, false)]);
    }
    let (inst, op) = b.body.definition(value).filter(|_| depth < DEEPEST)?;
    match op {
        Op::Phi => {
            let block = b.body.block_of(inst)?;
            Some(b.body.incoming(inst).map(|(_, from)| Case::Edge(block, from)).collect())
        }
        _ if b.body.operands(inst).len() > WIDEST => None,
        _ => b.body.operands(inst).find_map(|operand| cases_of(b, operand, depth + 1)),
    }
}

fn repeat(
    b: &mut Builder<'_, '_>,
    call: Inst,
    args: &[Value],
    cases: &[Case],
) -> Option<SmallVec<[Inst; 1]>> {
    let mut forms: Vec<Operands> = Vec::new();
    let mut edges = Vec::new();
    for &case in cases {
        let form = args.iter().enumerate().map(|(index, &arg)| {
            if index == INDEX { Some(arg) } else { value_in(b, case, arg, 0) }
        });
        let form: Operands = form.collect::<Option<_>>()?;
        let number = forms.iter().position(|known| *known == form).unwrap_or(forms.len());
        forms.extend((number == forms.len()).then_some(form));
        if let Case::Edge(_, from) = case {
            edges.push((b.i32(number as u32), from));
        }
    }
    b.go_before(call);
    let data = b.body[call];
    let calls: SmallVec<[Inst; 1]> =
        forms.iter().map(|form| b.insert(data.op, data.ty, data.flags, form)).collect();
    let number = match *cases.first()? {
        Case::Edge(block, _) => b.phi(block, Type::I32, &edges).into(),
        Case::Condition(condition, _) => {
            let numbers = [0, 1].map(|number| b.i32(number));
            b.select(condition, numbers[0], numbers[1])
        }
    };
    let handle =
        (1_u32..).zip(&calls[1..]).fold(Value::from(calls[0]), |chosen, (index, &call)| {
            let is_it = b.equals(number, index);
            b.select(is_it, call.into(), chosen)
        });
    b.body.replace(call, handle);
    Some(calls)
}

/// The constant that a value is in this case.
fn value_in(b: &mut Builder<'_, '_>, case: Case, value: Value, depth: u32) -> Option<Value> {
    match case {
        _ if value.is_const() => return Some(value),
        Case::Condition(condition, holds) if condition == value => {
            return Some(b.module.bool(holds));
        }
        _ => {}
    }
    let (inst, op) = b.body.definition(value).filter(|_| depth < DEEPEST)?;
    if let (Op::Phi, Case::Edge(block, from)) = (op, case) {
        let incoming = b.body.incoming(inst).find(|&(_, edge)| edge == from)?.0;
        return (b.body.block_of(inst) == Some(block) && incoming.is_const()).then_some(incoming);
    }
    if b.body.operands(inst).len() > WIDEST {
        return None;
    }
    let operands =
        b.body.operand_list(inst).into_iter().map(|operand| value_in(b, case, operand, depth + 1));
    let operands: Operands = operands.collect::<Option<_>>()?;
    let ty = b.body[inst].ty;
    b.fold(op, ty, &operands)
}

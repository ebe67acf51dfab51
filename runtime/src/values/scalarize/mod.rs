//! Scalarizing, and expanding calls by their rules on the way.
//!
//! After this, a vector, array or struct is a value only where the function's surroundings
//! force one: parameters, results and calls, the `extractelement` and `extractvalue` that take
//! those apart, and the insertions that build them. Every lane index is a constant `i32`.
//! From shader model 6.9, vectors that DXIL has stay as they are. No intrinsic with a rule is left.
//!
//! The parts of a value are its *leaves*: its scalars in order, where a vector that stays and a
//! handle each count as one.

mod calls;
mod debug;
mod leaves;
mod memory;
mod vectors;

use dxtab_table::Diagnostic;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::leaves::Shapes;
use super::parts::{Ledger, Splitter, as_split};
use crate::ir::{Body, CastOp, Cursor, Flags, Inst, Module, Op, Operands, Position, Type, Value};
use crate::limits;
use crate::pass::expansions::Expansions;
use crate::pass::{Context, Stop};

/// How many instructions each one usually adds, at most.
const USUAL_GROWTH: usize = 4;

/// What is worked out once for a module.
#[derive(Default)]
pub(crate) struct Cache {
    shapes: Shapes,
    expansions: Expansions,
}

struct Scalarizer<'s, 'c, 'a, 'x> {
    cursor: Cursor<'c, 'a>,
    cx: &'s mut Context<'x>,
    shapes: &'s mut Shapes,
    ledger: Ledger,
    /// Each `insertvalue` that nothing but the next in its chain uses, with that next one.
    chained: FxHashMap<Inst, Inst>,
}

impl<'c, 'a> Splitter<'c, 'a> for Scalarizer<'_, 'c, 'a, '_> {
    fn cursor(&mut self) -> &mut Cursor<'c, 'a> {
        &mut self.cursor
    }

    fn ledger(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    fn take_apart(&mut self, whole: Value) -> Operands {
        let mut leaves = Operands::new();
        self.extract_leaves(whole, &mut leaves);
        leaves
    }
}

pub(crate) fn run(
    module: &mut Module<'_>,
    body: &mut Body,
    cx: &mut Context<'_>,
    cache: &mut Cache,
) -> Result<(), Stop> {
    let Cache { shapes, expansions } = cache;
    shapes.update(&module.types, cx.target.version);
    let (order, start) = (body.dominance_order(), Position::End(body.entry()));
    body.reserve(order.len() * USUAL_GROWTH);
    let mut pass = Scalarizer {
        cursor: Cursor::new(module, body, start),
        cx,
        shapes,
        ledger: Ledger::default(),
        chained: FxHashMap::default(),
    };
    if pass.shapes.has_large {
        pass.check_limits(&order)?;
        pass.chained = chained_insertions(pass.cursor.body, &order);
    }
    for inst in order {
        pass.cursor.move_before(inst);
        pass.cx.check_room(&pass.cursor, pass.phi_growth(inst))?;
        match pass.cursor.body[inst].op {
            Op::Call { callee, .. } => pass.call(inst, callee, expansions),
            Op::Debug { .. } => pass.debug_record(inst),
            _ => pass.instruction(inst),
        }
    }
    pass.finish_phis();
    Ok(())
}

fn chained_insertions(body: &Body, order: &[Inst]) -> FxHashMap<Inst, Inst> {
    let is_insertion = |inst: &Inst| body[*inst].op == Op::InsertValue;
    let links = order
        .iter()
        .copied()
        .filter(is_insertion)
        .filter_map(|inst| Some((body.operand(inst, 0).as_inst().filter(is_insertion)?, inst)));
    let mut links: FxHashMap<_, _> = links.collect();
    for &user in if links.is_empty() { &[] } else { order } {
        for used in body.operands(user).filter_map(Value::as_inst) {
            if links.get(&used).is_some_and(|&next| next != user) {
                links.remove(&used);
            }
        }
    }
    links
}

impl Scalarizer<'_, '_, '_, '_> {
    /// Refuses what is too large before any work is done on it.
    fn check_limits(&mut self, order: &[Inst]) -> Result<(), Stop> {
        let mut least_growth = 0;
        for &inst in order {
            self.cursor.move_before(inst);
            let Cursor { module, body, .. } = &self.cursor;
            let is_oversized = |value| {
                module.types.leaf_count(module.type_of(body, value)) > limits::VALUE_SCALARS
            };
            if !body[inst].op.is_debug()
                && body.operands(inst).chain([inst.into()]).any(is_oversized)
            {
                let limit = limits::VALUE_SCALARS;
                let error = Diagnostic::error(format!(
                    "this value has more scalars than the limit of {limit}"
                ));
                let help = "keep it in memory, and load and store its members";
                self.cx.report.at_cursor(&self.cursor, error.help(help));
                return Err(Stop);
            }
            if !matches!(body[inst].op, Op::InsertElement | Op::InsertValue | Op::ShuffleVector) {
                least_growth += self.shapes.leaf_count(body[inst].ty).saturating_sub(1);
            }
            self.cx.check_room(&self.cursor, least_growth)?;
        }
        Ok(())
    }

    /// The operands that splitting an instruction adds at once, if it is a phi.
    fn phi_growth(&self, inst: Inst) -> usize {
        let body = &*self.cursor.body;
        let is_phi = matches!(body[inst].op, Op::Phi);
        if is_phi { body.operands(inst).len() * self.shapes.leaf_count(body[inst].ty) } else { 0 }
    }

    fn instruction(&mut self, inst: Inst) {
        let data = self.cursor.body[inst];
        let (op, ty, operands) = (data.op, data.ty, self.cursor.body.operand_list(inst));
        let is_whole = self.is_leaf(ty) && operands.iter().all(|&value| self.is_leaf_value(value));
        match op {
            Op::ExtractElement | Op::InsertElement => self.lane_access(inst, &operands),
            Op::Cast(CastOp::Bitcast) if self.changes_lanes(operands[0], ty) => {
                let lanes = self.regroup(operands[0], ty);
                self.define_lanes(inst, &lanes);
            }
            _ if is_whole => {}
            Op::ShuffleVector => self.shuffle(inst, &operands),
            Op::ExtractValue => self.extract_value(inst, &operands),
            Op::InsertValue => self.insert_value(inst, &operands),
            Op::Load(_) | Op::Store(_) => self.load_or_store(inst, &operands),
            Op::Phi => {
                let types = self.leaf_types(ty);
                self.cursor.body[inst].flags = self.shared_flags(data.flags, &types);
                self.split_phi(inst, &types);
            }
            Op::Select | Op::Freeze if self.cursor.module.types.is_aggregate(ty) => {
                let leaves = self.leafwise(op, &operands);
                self.split(inst, &leaves);
            }
            Op::Binary(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::FNeg
            | Op::Freeze
            | Op::Select
            | Op::Gep(_) => {
                let lanes = self.lanewise(op, ty, data.flags, &operands);
                self.define_lanes(inst, &lanes);
            }
            _ => self.keep_whole(inst),
        }
    }

    /// An instruction's flags, if each of its leaves may have them.
    fn shared_flags(&self, flags: Flags, leaves: &[Type]) -> Flags {
        let types = &self.cursor.module.types;
        let all_float = leaves.iter().all(|&ty| types.float_kind(types.scalar(ty)).is_some());
        if all_float { flags } else { Flags::NONE }
    }

    /// Leaves an instruction as it is, and builds those of its operands that are split.
    fn keep_whole(&mut self, inst: Inst) {
        for (index, operand) in self.cursor.body.operand_list(inst).into_iter().enumerate() {
            let whole = self.whole(operand);
            self.cursor.body.set_operand(inst, index, whole);
        }
    }

    /// A `select` or `freeze` of an array or struct.
    fn leafwise(&mut self, op: Op, operands: &[Value]) -> Operands {
        let columns: SmallVec<[_; 3]> = operands.iter().map(|&value| self.leaves(value)).collect();
        let leaves = (0..columns[columns.len() - 1].len()).map(|at| match &columns[..] {
            [condition, a, b] => self.cursor.select(condition[0], a[at], b[at]),
            _ => self.cursor.emit(
                op,
                self.cursor.type_of(columns[0][at]),
                Flags::NONE,
                &[columns[0][at]],
            ),
        });
        leaves.collect()
    }

    fn extract_value(&mut self, inst: Inst, operands: &[Value]) {
        let (whole, ty) = (operands[0], self.cursor.body[inst].ty);
        let has_leaves = whole.is_const() || as_split(self.cursor.body, whole).is_some();
        let Some(start) = self.first_leaf(whole, &operands[1..]).filter(|_| has_leaves) else {
            return self.keep_whole(inst);
        };
        let (holder, end) = (self.holder(whole), start + self.shapes.leaf_count(ty));
        let leaves: Operands =
            (start..end).map(|at| self.cursor.body.operand(holder, at)).collect();
        self.define(inst, &leaves);
    }

    fn insert_value(&mut self, inst: Inst, operands: &[Value]) {
        let Some(start) = self.first_leaf(operands[0], &operands[2..]) else {
            return self.keep_whole(inst);
        };
        let (holder, member) = (self.holder(operands[0]), self.leaves(operands[1]));
        // A copy for each link would make a chain that fills an array quadratic.
        if self.chained.get(&holder) == Some(&inst) {
            self.split(inst, &[]);
            self.cursor.body.move_operands(holder, inst);
        } else {
            let leaves = self.cursor.body.operand_list(holder);
            self.split(inst, &leaves);
        }
        (start..).zip(member).for_each(|(at, leaf)| self.cursor.body.set_operand(inst, at, leaf));
    }

    /// Gives an instruction's result these leaves.
    fn define(&mut self, inst: Inst, leaves: &[Value]) {
        if self.is_leaf(self.cursor.body[inst].ty) {
            self.cursor.body.replace(inst, leaves[0]);
        } else {
            self.split(inst, leaves);
        }
    }
}

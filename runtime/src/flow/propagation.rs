//! Finds the conditions that are constant, by Wegman and Zadeck's sparse conditional constant
//! propagation. Only the instructions that conditions are computed from take part.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::ir::{Block, Body, Cursor, Inst, Op, Operands, Value};
use crate::pass::Users;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// It has not been seen to run.
    #[default]
    Unknown,
    Constant(Value),
    Varying,
}

impl State {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, state) | (state, Self::Unknown) => state,
            _ if self == other => self,
            _ => Self::Varying,
        }
    }
}

/// The instructions that have the same value whenever they run, each with that value.
pub(super) fn constant_conditions(cursor: &mut Cursor<'_, '_>) -> Vec<(Inst, Value)> {
    let (slice, is_in_slice) = condition_slice(cursor.body);
    let mut solver = Solver {
        users: Users::among(cursor.body, slice.iter().copied()),
        is_in_slice,
        states: SecondaryMap::new(),
        reached: EntitySet::new(),
        taken: FxHashSet::default(),
        pending_blocks: vec![cursor.body.entry()],
        pending_insts: Vec::new(),
        is_pending: SecondaryMap::new(),
    };
    solver.reached.insert(cursor.body.entry());
    solver.solve(cursor);
    let constant = |inst: Inst| match solver.states[inst] {
        State::Constant(value) => Some((inst, value)),
        _ => None,
    };
    slice.into_iter().filter_map(constant).collect()
}

/// The only block that a terminator can go to if its condition is `value`.
pub(super) fn chosen_target(cursor: &Cursor<'_, '_>, branch: Inst, value: Value) -> Option<Block> {
    let bits = cursor.module.as_bits(value)?;
    let operands = cursor.body.operand_list(branch);
    let target = match cursor.body[branch].op {
        Op::Br if bits == 1 => operands[1],
        Op::Br => operands[2],
        _ => {
            let case = operands[2..].chunks(2).find(|case| case[0] == value);
            case.map_or(operands[1], |case| case[1])
        }
    };
    target.as_block()
}

/// The condition of a conditional branch, or the value of a switch.
pub(super) fn condition(body: &Body, terminator: Inst) -> Option<Value> {
    if !matches!(body[terminator].op, Op::Br | Op::Switch) {
        return None;
    }
    let first = body.operand(terminator, 0);
    if first.as_block().is_some() { None } else { Some(first) }
}

/// The terminators, and the instructions that may fold on the way to their conditions.
fn condition_slice(body: &Body) -> (Vec<Inst>, EntitySet<Inst>) {
    let terminators = body.blocks().filter_map(|block| body.terminator(block));
    let mut slice: Vec<Inst> = terminators.filter(|&inst| body[inst].op != Op::Ret).collect();
    let mut is_in_slice = EntitySet::new();
    is_in_slice.extend(slice.iter().copied());
    let mut next = 0;
    while let Some(&user) = slice.get(next) {
        next += 1;
        for used in body.operands(user).filter_map(Value::as_inst) {
            if may_be_constant(body, used) && is_in_slice.insert(used) {
                slice.push(used);
            }
        }
    }
    (slice, is_in_slice)
}

/// A comparison folds only if both sides do. One with a parameter or a loaded value never does, so
/// what its other side is computed from need not be looked at.
fn may_be_constant(body: &Body, inst: Inst) -> bool {
    let may_fold_away = |operand: Value| match operand.as_inst() {
        Some(definition) => may_fold(body[definition].op),
        None => operand.is_const(),
    };
    match body[inst].op {
        Op::ICmp(_) | Op::FCmp(_) => body.operands(inst).all(may_fold_away),
        op => may_fold(op),
    }
}

fn may_fold(op: Op) -> bool {
    matches!(
        op,
        Op::Phi
            | Op::Select
            | Op::Freeze
            | Op::FNeg
            | Op::Binary(_)
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::ShuffleVector
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ExtractValue
            | Op::InsertValue
    )
}

struct Solver {
    users: Users,
    is_in_slice: EntitySet<Inst>,
    states: SecondaryMap<Inst, State>,
    reached: EntitySet<Block>,
    /// The edges that may be taken.
    taken: FxHashSet<(Block, Block)>,
    pending_blocks: Vec<Block>,
    pending_insts: Vec<Inst>,
    is_pending: SecondaryMap<Inst, bool>,
}

impl Solver {
    /// Blocks go first, so that a phi after a switch is visited once and not for each case.
    fn solve(&mut self, cursor: &mut Cursor<'_, '_>) {
        loop {
            if let Some(block) = self.pending_blocks.pop() {
                let mut next = cursor.body.first_inst(block);
                while let Some(inst) = next {
                    next = cursor.body.next_inst(inst);
                    self.visit(cursor, inst);
                }
            } else if let Some(inst) = self.pending_insts.pop() {
                self.is_pending[inst] = false;
                self.visit(cursor, inst);
            } else {
                return;
            }
        }
    }

    fn visit(&mut self, cursor: &mut Cursor<'_, '_>, inst: Inst) {
        if !self.is_in_slice.contains(inst) || self.states[inst] == State::Varying {
            return;
        }
        let Some(block) = cursor.body.block_of(inst) else { return };
        if !self.reached.contains(block) {
            return;
        }
        let state = match cursor.body[inst].op {
            Op::Phi => self.evaluate_phi(cursor.body, inst, block),
            op if op.is_terminator() => return self.visit_terminator(cursor, inst, block),
            _ => self.evaluate(cursor, inst),
        };
        let state = state.meet(self.states[inst]);
        if self.states[inst] != state {
            self.states[inst] = state;
            for index in 0..self.users.of(inst).len() {
                self.enqueue(self.users.of(inst)[index]);
            }
        }
    }

    fn enqueue(&mut self, inst: Inst) {
        if !self.is_pending[inst] {
            self.is_pending[inst] = true;
            self.pending_insts.push(inst);
        }
    }

    fn state(&self, value: Value) -> State {
        match value.as_inst() {
            Some(inst) if self.is_in_slice.contains(inst) => self.states[inst],
            _ if value.is_const() => State::Constant(value),
            _ => State::Varying,
        }
    }

    fn evaluate_phi(&self, body: &Body, phi: Inst, block: Block) -> State {
        let live = body.incoming(phi).filter(|&(_, from)| self.taken.contains(&(from, block)));
        live.map(|(value, _)| self.state(value)).fold(State::Unknown, State::meet)
    }

    fn evaluate(&self, cursor: &mut Cursor<'_, '_>, inst: Inst) -> State {
        let mut operands = Operands::new();
        for operand in cursor.body.operands(inst) {
            match self.state(operand) {
                State::Unknown => return State::Unknown,
                State::Constant(value) => operands.push(value),
                State::Varying => operands.push(operand),
            }
        }
        let data = cursor.body[inst];
        match cursor.fold(data.op, data.ty, &operands) {
            Some(value) if value.is_const() => State::Constant(value),
            _ => State::Varying,
        }
    }

    fn visit_terminator(&mut self, cursor: &Cursor<'_, '_>, terminator: Inst, block: Block) {
        let state = condition(cursor.body, terminator).map(|value| self.state(value));
        let chosen = match state {
            Some(State::Unknown) => return,
            Some(State::Constant(value)) => chosen_target(cursor, terminator, value),
            _ => None,
        };
        for target in cursor.body.successors(block) {
            if chosen.is_some_and(|chosen| chosen != target) {
                continue;
            }
            if !self.taken.insert((block, target)) {
                continue;
            }
            if self.reached.insert(target) {
                self.pending_blocks.push(target);
            } else {
                for phi in cursor.body.phis(target) {
                    self.enqueue(phi);
                }
            }
        }
    }
}

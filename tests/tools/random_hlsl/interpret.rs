//! Works out what a program leaves in its buffers. The lanes run in step, and meet again after
//! each statement and before each iteration, as HLSL says.

use std::ops::Range;

use super::syntax::{
    Case, Condition, Expression, LANES, OWNED, Place, Program, Root, Statement, Step, WaveOp,
};

/// The words of each writable buffer.
pub struct Buffers {
    pub out: Vec<u32>,
    pub last: Vec<u32>,
    pub bytes: Vec<u32>,
}

/// A bit for each lane.
type Mask = u8;

fn lanes(mask: Mask) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

/// The regions of [`Machine::memory`]. Each has a struct for each lane, but the last has `OWNED`.
const IN: usize = 0;
const SHARED: usize = 1;
const STATIC: usize = 2;
const LOCAL: usize = 3;
const OUT: usize = 4;

pub fn run(program: &Program) -> Buffers {
    let size = program.ty.leaves().len();
    let mut machine = Machine { program, size, memory: Vec::new(), bytes: [0; LANES * OWNED] };
    for rotation in [0, 2, 1, 0] {
        for lane in 0..LANES {
            machine.memory.extend(&program.input[(lane + rotation) % LANES * size..][..size]);
        }
    }
    machine.memory.resize((OUT + OWNED) * LANES * size, 0);

    let mut frame = Frame::default();
    for (t, variables) in (0..).zip(&mut frame.variables) {
        *variables = [t * 7 + 1, t >> 1, 11 - t];
    }
    let results = machine.call(program.functions.len() - 1, frame, Mask::MAX);

    let mut last = Vec::new();
    for lane in 0..LANES {
        for (region, index) in [(LOCAL, lane), (STATIC, lane), (SHARED, (lane + 1) % LANES)] {
            last.extend(&machine.memory[machine.element(region, index)]);
        }
    }
    Buffers {
        out: program.ty.encode(&machine.memory[machine.element(OUT, 0).start..]),
        last: program.ty.encode(&last),
        bytes: [&machine.bytes[..], &results].concat(),
    }
}

struct Machine<'p> {
    program: &'p Program,
    /// The leaves of the program's struct.
    size: usize,
    memory: Vec<u64>,
    bytes: [u32; LANES * OWNED],
}

#[derive(Default)]
struct Frame {
    variables: [[u32; 3]; LANES],
    counters: Vec<u32>,
    results: [u32; LANES],
    /// The lanes that wait after the innermost loop or switch.
    broken: Mask,
    /// The lanes that wait for the next iteration.
    continued: Mask,
}

impl Machine<'_> {
    fn call(&mut self, function: usize, mut frame: Frame, active: Mask) -> [u32; LANES] {
        for lane in lanes(self.block(&self.program.functions[function], &mut frame, active)) {
            let [a, b, c] = frame.variables[lane];
            frame.results[lane] = a.wrapping_add(b.wrapping_mul(3)).wrapping_add(c.wrapping_mul(5));
        }
        frame.results
    }

    /// Returns the lanes that come to the end.
    fn block(&mut self, body: &[Statement], frame: &mut Frame, mut active: Mask) -> Mask {
        for statement in body {
            active = self.statement(statement, frame, active);
        }
        active
    }

    fn statement(&mut self, statement: &Statement, frame: &mut Frame, active: Mask) -> Mask {
        match statement {
            Statement::If(condition, then, otherwise) => {
                let chosen = filter(active, |lane| self.holds(condition, frame, lane));
                self.block(then, frame, chosen) | self.block(otherwise, frame, active & !chosen)
            }
            Statement::Switch(selector, cases) => self.switch(selector, cases, frame, active),
            Statement::For(bound, body) => self.repeat(bound, &[], body, frame, active),
            Statement::Until(bound, last, body) => self.repeat(bound, last, body, frame, active),
            Statement::Break => {
                frame.broken |= active;
                0
            }
            Statement::Continue => {
                frame.continued |= active;
                0
            }
            Statement::Return(value) => {
                for lane in lanes(active) {
                    frame.results[lane] = self.value(value, frame, lane);
                }
                0
            }
            Statement::Wave(to, op, value) => {
                let values = lanes(active).map(|lane| self.value(value, frame, lane));
                let result = match op {
                    WaveOp::Sum => values.fold(0, u32::wrapping_add),
                    WaveOp::Max => values.fold(0, u32::max),
                };
                for lane in lanes(active) {
                    frame.variables[lane][*to] = frame.variables[lane][*to].wrapping_add(result);
                }
                active
            }
            Statement::Call(to, function, args) => {
                let mut inner = Frame::default();
                for lane in lanes(active) {
                    inner.variables[lane] = args.each_ref().map(|arg| self.value(arg, frame, lane));
                }
                let results = self.call(*function, inner, active);
                for lane in lanes(active) {
                    frame.variables[lane][*to] = results[lane];
                }
                active
            }
            _ => {
                for lane in lanes(active) {
                    self.assign(statement, frame, lane);
                }
                active
            }
        }
    }

    fn assign(&mut self, statement: &Statement, frame: &mut Frame, lane: usize) {
        match statement {
            Statement::Assign(to, value) => {
                frame.variables[lane][*to] = self.value(value, frame, lane);
            }
            Statement::Store(to, scalar, value) => {
                let to = self.address(to, frame, lane);
                self.memory[to] = scalar.leaf(self.value(value, frame, lane));
            }
            Statement::Copy(to, from, count) => {
                let to = self.address(to, frame, lane);
                let from = self.address(from, frame, lane);
                self.memory.copy_within(from..from + count, to);
            }
            Statement::StoreBytes(at, value) => {
                self.bytes[self.own(at, frame, lane)] = self.value(value, frame, lane);
            }
            _ => unreachable!("the others concern more than one lane"),
        }
    }

    fn switch(&mut self, on: &Expression, cases: &[Case], frame: &mut Frame, active: Mask) -> Mask {
        let outer = std::mem::take(&mut frame.broken);
        let selected =
            [0, 1, 2, 3].map(|n| filter(active, |at| self.value(on, frame, at) & 3 == n));
        let mut unmatched = active;
        let mut running = 0;
        for case in cases {
            let entering = case.label.map_or(unmatched, |label| selected[label as usize]);
            unmatched &= !entering;
            running = self.block(&case.body, frame, running | entering);
        }
        running | unmatched | std::mem::replace(&mut frame.broken, outer)
    }

    fn repeat(
        &mut self,
        bound: &Expression,
        last: &[Statement],
        body: &[Statement],
        frame: &mut Frame,
        mut active: Mask,
    ) -> Mask {
        let outer_broken = std::mem::take(&mut frame.broken);
        let outer_continued = std::mem::take(&mut frame.continued);
        for counter in 0..4 {
            frame.counters.push(counter);
            let done = filter(active, |lane| counter >= self.value(bound, frame, lane) & 3);
            frame.broken |= self.block(last, frame, done);
            active = self.block(body, frame, active & !done) | std::mem::take(&mut frame.continued);
            frame.counters.pop();
        }
        frame.continued = outer_continued;
        std::mem::replace(&mut frame.broken, outer_broken)
    }

    fn holds(&self, condition: &Condition, frame: &Frame, lane: usize) -> bool {
        let value = |expression| self.value(expression, frame, lane);
        match condition {
            Condition::HasBits(tested, mask) => value(tested) & mask != 0,
            Condition::Less(left, right) => value(left) < value(right),
        }
    }

    fn value(&self, expression: &Expression, frame: &Frame, lane: usize) -> u32 {
        let value = |expression| self.value(expression, frame, lane);
        match expression {
            Expression::Constant(number) => *number,
            Expression::Lane => lane as u32,
            Expression::Variable(variable) => frame.variables[lane][*variable],
            Expression::Counter(depth) => frame.counters[*depth],
            Expression::Load(from, scalar) => {
                scalar.number(self.memory[self.address(from, frame, lane)])
            }
            Expression::LoadBytes(at) => self.bytes[self.own(at, frame, lane)],
            Expression::ShiftRight(shifted, count) => value(shifted) >> count,
            Expression::Select(condition, both) => {
                value(&both[usize::from(!self.holds(condition, frame, lane))])
            }
            Expression::Binary(operator, both) => {
                let [left, right] = both.each_ref().map(value);
                match operator {
                    '+' => left.wrapping_add(right),
                    '-' => left.wrapping_sub(right),
                    '*' => left.wrapping_mul(right),
                    '^' => left ^ right,
                    '&' => left & right,
                    _ => left | right,
                }
            }
        }
    }

    fn own(&self, index: &Expression, frame: &Frame, lane: usize) -> usize {
        lane * OWNED + self.value(index, frame, lane) as usize % OWNED
    }

    fn element(&self, region: usize, index: usize) -> Range<usize> {
        let start = (region * LANES + index) * self.size;
        start..start + self.size
    }

    fn address(&self, place: &Place, frame: &Frame, lane: usize) -> usize {
        let value = |expression| self.value(expression, frame, lane) as usize;
        let element = match &place.root {
            Root::In(index) => self.element(IN, value(index) % LANES),
            Root::Out(index) => self.element(OUT, self.own(index, frame, lane)),
            Root::Shared => self.element(SHARED, lane),
            Root::Static => self.element(STATIC, lane),
            Root::Local => self.element(LOCAL, lane),
        };
        let offsets = place.steps.iter().map(|step| match step {
            Step::Field(_, first) => *first,
            Step::Index { index, length, stride } => value(index) % length * stride,
        });
        element.start + offsets.sum::<usize>()
    }
}

fn filter(mask: Mask, test: impl Fn(usize) -> bool) -> Mask {
    lanes(mask).filter(|&lane| test(lane)).map(|lane| 1 << lane).sum()
}

//! Runs a program on one input.

use alloc::vec;
use alloc::vec::Vec;

use super::program::{Instruction, Operator, Program, Register, Value};
use super::{float, integer};
use crate::model::Primitive;

/// The most paths through its choices that a program is run for one input.
pub const MAX_OUTCOMES: usize = 256;

/// The choices that have been made on one path through a program.
#[derive(Clone, Default)]
struct Path {
    /// The `either` instructions that are decided.
    decided: Vec<Register>,
    /// Those of them that take their second operand. All others take the first.
    take_second: Vec<Register>,
}

impl Program {
    /// Every list of results that the program may give. In the first of them, each `either` takes
    /// its first operand.
    /// `None` if there are more than [`MAX_OUTCOMES`] paths to try.
    pub fn run(&self, inputs: &[u64]) -> Option<Vec<Vec<Value>>> {
        let mut outcomes = Vec::new();
        let mut pending = vec![Path::default()];
        let mut path_count = 1;
        while let Some(mut path) = pending.pop() {
            let values = self.execute(inputs, &path.take_second);
            for choice in self.open_choices(&values) {
                if path.decided.contains(&choice) {
                    continue;
                }
                path_count += 1;
                if path_count > MAX_OUTCOMES {
                    return None;
                }
                path.decided.push(choice);
                let mut other = path.clone();
                other.take_second.push(choice);
                pending.push(other);
            }
            let results = self.results_from(&values);
            if !outcomes.contains(&results) {
                outcomes.push(results);
            }
        }
        Some(outcomes)
    }

    /// The results, if none is poison and no choice can change them.
    pub fn certain_results(&self, inputs: &[u64]) -> Option<Vec<u64>> {
        let values = self.execute(inputs, &[]);
        if !self.open_choices(&values).is_empty() {
            return None;
        }
        self.results_from(&values).into_iter().collect()
    }

    /// The value of every instruction, if each `either` takes its first operand.
    pub fn trace(&self, inputs: &[u64]) -> Vec<Value> {
        self.execute(inputs, &[])
    }

    fn results_from(&self, values: &[Value]) -> Vec<Value> {
        if self.divisions.iter().any(|&division| values[division].is_none()) {
            return vec![None; self.results.len()];
        }
        self.results.iter().map(|&result| values[result]).collect()
    }

    /// The choices between different values that the results of a run depend on.
    fn open_choices(&self, values: &[Value]) -> Vec<Register> {
        let mut open = Vec::new();
        if !self.has_choices {
            return open;
        }
        let mut is_needed = vec![false; values.len()];
        for &root in self.results.iter().chain(&self.divisions) {
            is_needed[root] = true;
        }
        for (register, instruction) in self.instructions.iter().enumerate().rev() {
            if !is_needed[register] {
                continue;
            }
            match (instruction.operator, instruction.operands.as_slice()) {
                (Operator::Select, &[test, if_true, if_false]) => {
                    is_needed[test] = true;
                    is_needed[if values[test] == Some(0) { if_false } else { if_true }] = true;
                }
                (Operator::Primitive(Primitive::Either), &[first, second, ..]) => {
                    is_needed[first] = true;
                    is_needed[second] = true;
                    if values[first] != values[second] {
                        open.push(register);
                    }
                }
                (_, operands) => {
                    for &operand in operands {
                        is_needed[operand] = true;
                    }
                }
            }
        }
        open
    }

    fn execute(&self, inputs: &[u64], take_second: &[Register]) -> Vec<Value> {
        let mut values: Vec<Value> = Vec::with_capacity(self.instructions.len());
        for instruction in &self.instructions {
            let value = match (instruction.operator, instruction.operands.as_slice()) {
                (Operator::Input(index), _) => Some(inputs[index]),
                (Operator::Constant(bits), _) => Some(bits),
                (Operator::Select, &[test, if_true, if_false]) => match values[test] {
                    Some(0) => values[if_false],
                    Some(_) => values[if_true],
                    None => None,
                },
                (Operator::Primitive(Primitive::Either), &[first, second, ..]) => {
                    if take_second.contains(&values.len()) { values[second] } else { values[first] }
                }
                _ => self.compute(instruction, &values),
            };
            values.push(value);
        }
        values
    }

    /// The value of an instruction that is poison if any of its operands is.
    fn compute(&self, instruction: &Instruction, values: &[Value]) -> Value {
        let mut operands = [0; 3];
        for (bits, &register) in operands.iter_mut().zip(&instruction.operands) {
            *bits = values[register]?;
        }
        let [a, b, _] = operands;
        let ty = self.type_of(*instruction.operands.first()?);
        let width = u32::from(ty.bits());
        match instruction.operator {
            Operator::Binary(op) if op.is_float() => float::binary(op, a, b, ty),
            Operator::Binary(op) => Some(integer::binary(op, a.into(), b.into(), width)? as u64),
            Operator::IntCompare(predicate) => {
                Some(integer::compare(predicate, a.into(), b.into(), width).into())
            }
            Operator::FloatCompare(predicate) => Some(float::compare(predicate, a, b, ty).into()),
            Operator::Cast(op) => float::cast(op, a, ty, instruction.ty),
            Operator::Flush => Some(float::flush(a, ty)),
            Operator::Primitive(Primitive::Scale) => {
                let exponent_type = self.type_of(instruction.operands[1]);
                let exponent = integer::sign_extend(b.into(), exponent_type.bits().into());
                Some(float::scale(a, exponent, ty))
            }
            Operator::Primitive(primitive) if ty.is_float() => {
                float::primitive(primitive, operands, ty)
            }
            Operator::Primitive(primitive) => {
                Some(integer::primitive(primitive, a.into(), b.into(), width)? as u64)
            }
            Operator::Input(_) | Operator::Constant(_) | Operator::Poison | Operator::Select => {
                None
            }
        }
    }
}

//! The text of an SMT-LIB script, in which each term is written once.

use std::collections::HashMap;

use dxtab_table::eval::float;
use dxtab_table::model::Scalar;

pub(super) const TRUE: &str = "true";

/// The value of an instruction.
#[derive(Clone, Debug)]
pub(super) struct Term {
    /// A bit vector or a float.
    pub value: String,
    /// The bits of a float, where they are known. Those of a NaN do not follow from its value.
    pub bits: Option<String>,
    /// The condition that it is not poison.
    pub defined: String,
    pub ty: Scalar,
}

/// The numbers of bits in a float's exponent and in its significand, as SMT-LIB writes them.
pub(super) fn float_format(ty: Scalar) -> (u32, u32) {
    let significand = float::mantissa_bits(ty) + 1;
    (u32::from(ty.bits()) - significand, significand)
}

pub(super) fn sort(ty: Scalar) -> String {
    if !ty.is_float() {
        return format!("(_ BitVec {})", ty.bits());
    }
    let (exponent, significand) = float_format(ty);
    format!("(_ FloatingPoint {exponent} {significand})")
}

pub(super) fn all(conditions: impl IntoIterator<Item = String>) -> String {
    join("and", TRUE, conditions)
}

pub(super) fn any(conditions: impl IntoIterator<Item = String>) -> String {
    join("or", "false", conditions)
}

fn join(operator: &str, neutral: &str, conditions: impl IntoIterator<Item = String>) -> String {
    let mut conditions: Vec<_> = conditions.into_iter().filter(|each| each != neutral).collect();
    conditions.dedup();
    match conditions.len() {
        0 => neutral.to_owned(),
        1 => conditions.remove(0),
        _ => format!("({operator} {})", conditions.join(" ")),
    }
}

#[derive(Default)]
pub(super) struct Script {
    lines: Vec<String>,
    /// The name of each term that has one.
    names: HashMap<String, String>,
    has_functions: bool,
}

impl Script {
    /// A new variable.
    pub fn declare(&mut self, stem: &str, sort: &str) -> String {
        let name = format!("{stem}{}", self.lines.len());
        self.lines.push(format!("(declare-const {name} {sort})"));
        name
    }

    /// The one variable of its kind that belongs to `term`.
    pub fn declare_for(&mut self, stem: &str, term: &str, sort: &str) -> String {
        let key = format!("{stem} of {term}");
        if let Some(name) = self.names.get(&key) {
            return name.clone();
        }
        let name = self.declare(stem, sort);
        self.names.insert(key, name.clone());
        name
    }

    /// Declares a function of which the solver knows nothing, unless it is declared already.
    pub fn declare_function(&mut self, name: &str, operand_count: usize, sort: &str) {
        if self.names.insert(name.to_owned(), name.to_owned()).is_none() {
            let operands = vec![sort; operand_count].join(" ");
            self.lines.push(format!("(declare-fun {name} ({operands}) {sort})"));
            self.has_functions = true;
        }
    }

    /// A name for `term`.
    pub fn define(&mut self, sort: &str, term: String) -> String {
        if !term.starts_with('(') {
            return term;
        }
        let lines = &mut self.lines;
        let name = self.names.entry(term).or_insert_with_key(|term| {
            let name = format!("t{}", lines.len());
            lines.push(format!("(define-fun {name} () {sort} {term})"));
            name
        });
        name.clone()
    }

    pub fn assume(&mut self, condition: String) {
        self.lines.push(format!("(assert {condition})"));
    }

    /// The whole script, which asks for `wanted` if `goal` can hold.
    pub fn finish(mut self, goal: &str, wanted: &[String]) -> String {
        // A solver is much faster if it is told which theories it can leave out.
        let logic = if self.has_functions {
            "ALL"
        } else if self.lines.iter().any(|line| line.contains("FloatingPoint")) {
            "QF_BVFP"
        } else {
            "QF_BV"
        };
        self.assume(goal.to_owned());
        self.lines.push("(check-sat)".to_owned());
        if !wanted.is_empty() {
            self.lines.push(format!("(get-value ({}))", wanted.join(" ")));
        }
        format!(
            "(set-option :produce-models true)\n(set-logic {logic})\n{}\n",
            self.lines.join("\n")
        )
    }
}

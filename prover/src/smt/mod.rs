//! Writes comparisons as SMT-LIB. The script asks for an input on which a lowering is wrong, so
//! `unsat` is a proof.
//!
//! The solver knows less than the evaluator, never more: to it a transcendental function is any
//! function, and a computed NaN has any bits. So an input that it finds must be confirmed.

mod operators;
mod script;
#[cfg(test)]
mod tests;

use dxtab_table::eval::{Operator, Program, Register};
use dxtab_table::model::{CastOp, Primitive, Scalar};

use self::script::{Script, TRUE, Term, all, any, sort};
use crate::comparison::Comparison;

/// A meaning is written out once for each way through its choices, so it may have only this many.
const MAX_CHOICES: usize = 6;

/// The script for comparisons that have the same inputs. `None` if a meaning leaves too much open.
pub(crate) fn query(comparisons: &[&Comparison]) -> Option<String> {
    let mut script = Script::default();
    let mut inputs = Vec::new();
    for ty in comparisons.first()?.inputs() {
        inputs.push(script.declare("input", &sort(Scalar::Int(ty.bits()))));
    }
    let mut failures = Vec::new();
    for comparison in comparisons {
        failures.push(failure(&mut script, comparison, &inputs)?);
    }
    Some(script.finish(&any(failures), &inputs))
}

/// The condition that the input is in the domain, and that the meaning does not allow the result.
fn failure(script: &mut Script, comparison: &Comparison, inputs: &[String]) -> Option<String> {
    let mut conditions = Vec::new();
    if let Some(domain) = &comparison.domain {
        let holds = with_free_choices(script, domain, inputs).remove(0);
        conditions.extend([holds.defined, format!("(= {} #b1)", holds.value)]);
    }
    let lowered = with_free_choices(script, &comparison.lowering, inputs);
    let choices: Vec<Register> = comparison.meaning.choices().collect();
    if choices.len() > MAX_CHOICES {
        return None;
    }
    for way in 0..1u32 << choices.len() {
        let choose = |index: usize| (way & (1 << index) != 0).to_string();
        let ways: Vec<_> = (0..choices.len()).map(choose).collect();
        let meant = results(script, &comparison.meaning, inputs, &ways);
        let mut allowed = Vec::new();
        for (meant, lowered) in meant.iter().zip(&lowered) {
            let flushed = |term: &Term| {
                if comparison.flushes(term.ty) {
                    operators::flush(term)
                } else {
                    term.value.clone()
                }
            };
            // On floats `=` tells the zeros apart, and takes any NaN for any other.
            let equal = format!("(= {} {})", flushed(meant), flushed(lowered));
            allowed.push(format!(
                "(=> {} {})",
                meant.defined,
                all([lowered.defined.clone(), equal])
            ));
        }
        conditions.push(format!("(not {})", all(allowed)));
    }
    Some(all(conditions))
}

/// The results of a program whose choices the solver makes.
fn with_free_choices(script: &mut Script, program: &Program, inputs: &[String]) -> Vec<Term> {
    let choices: Vec<_> = program.choices().map(|_| script.declare("choice", "Bool")).collect();
    results(script, program, inputs, &choices)
}

/// `choices` has a condition for each `either`, under which it takes its second operand.
fn results(
    script: &mut Script,
    program: &Program,
    inputs: &[String],
    choices: &[String],
) -> Vec<Term> {
    let mut choices = choices.iter();
    let mut terms: Vec<Term> = Vec::new();
    for instruction in &program.instructions {
        let ty = instruction.ty;
        let operands: Vec<_> =
            instruction.operands.iter().map(|&register| &terms[register]).collect();
        let term = match instruction.operator {
            Operator::Input(index) => from_bits(script, inputs[index].clone(), TRUE.into(), ty),
            Operator::Constant(bits) => {
                from_bits(script, format!("(_ bv{bits} {})", ty.bits()), TRUE.into(), ty)
            }
            Operator::Poison => {
                from_bits(script, format!("(_ bv0 {})", ty.bits()), "false".into(), ty)
            }
            Operator::Cast(CastOp::Bitcast) => {
                let bits = bits_of(script, operands[0]);
                from_bits(script, bits, operands[0].defined.clone(), ty)
            }
            Operator::Select => {
                let test = format!("(= {} #b1)", operands[0].value);
                let mut term = choose(script, &test, operands[1], operands[2]);
                term.defined =
                    script.define("Bool", all([operands[0].defined.clone(), term.defined]));
                term
            }
            Operator::Primitive(Primitive::Either) => {
                let takes_second = choices.next().map_or(TRUE, String::as_str);
                choose(script, takes_second, operands[1], operands[0])
            }
            operator => {
                let value = operators::value(script, operator, &operands, ty);
                let defined = operands.iter().map(|operand| operand.defined.clone());
                let defined = all(defined.chain([operators::defined(operator, &operands, ty)]));
                let value = script.define(&sort(ty), value);
                Term { value, bits: None, defined: script.define("Bool", defined), ty }
            }
        };
        terms.push(term);
    }
    let mut results = Vec::new();
    for &result in &program.results {
        let needed = program.divisions.iter().chain([&result]);
        let defined = all(needed.map(|&register| terms[register].defined.clone()));
        results.push(Term { defined, ..terms[result].clone() });
    }
    results
}

fn from_bits(script: &mut Script, bits: String, defined: String, ty: Scalar) -> Term {
    if !ty.is_float() {
        return Term { value: bits, bits: None, defined, ty };
    }
    let value = script.define(&sort(ty), format!("({} {bits})", operators::to_float(ty)));
    Term { value, bits: Some(bits), defined, ty }
}

fn bits_of(script: &mut Script, term: &Term) -> String {
    match &term.bits {
        Some(bits) => bits.clone(),
        None if !term.ty.is_float() => term.value.clone(),
        None => {
            // SMT-LIB converts only from bits, so these are any bits that give the value.
            let bits = script.declare_for("bits", &term.value, &sort(Scalar::Int(term.ty.bits())));
            script.assume(format!("(= ({} {bits}) {})", operators::to_float(term.ty), term.value));
            bits
        }
    }
}

fn choose(script: &mut Script, test: &str, if_true: &Term, if_false: &Term) -> Term {
    let ty = if_true.ty;
    let mut either = |sort: &str, a: &String, b: &String| match test {
        TRUE => a.clone(),
        "false" => b.clone(),
        _ if a == b => a.clone(),
        _ => script.define(sort, format!("(ite {test} {a} {b})")),
    };
    let bits = match (&if_true.bits, &if_false.bits) {
        (Some(a), Some(b)) => Some(either(&sort(Scalar::Int(ty.bits())), a, b)),
        _ => None,
    };
    let value = either(&sort(ty), &if_true.value, &if_false.value);
    Term { value, bits, defined: either("Bool", &if_true.defined, &if_false.defined), ty }
}

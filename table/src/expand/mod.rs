//! The rule interpreter. It runs a rule on the types of one call, and yields straight-line code.
//!
//! For a call of `llvm.dx.fdot` on two `<2 x float>`, the formula `Dot2(..a, ..b)` gives:
//!
//! ```text
//! step 0: Lane(0) of operand 0        step 2: Lane(0) of operand 1
//! step 1: Lane(1) of operand 0        step 3: Lane(1) of operand 1
//! step 4: Op(Dot2, [f32]) of steps 0, 1, 2 and 3; this is the result
//! ```
//!
//! The generator checks a rule by expanding it for every overload and version, and the runtime
//! replays the same expansions, so the two cannot disagree.
//!
//! `forms` picks the rule that matches a call, and `binding` chooses its variables. The
//! `interpreter` walks the formula. It computes with a `value`, and appends each `step` through
//! `code`. Then `finish` drops what nothing uses, and `widen` tries to keep vectors whole.

mod binding;
mod code;
mod error;
mod finish;
mod forms;
mod interpreter;
mod meaning;
mod step;
mod value;
mod widen;

use alloc::vec::Vec;

pub use binding::Binding;
pub use error::FormulaError;
pub use interpreter::Calls;
pub use meaning::{expand_closed, expand_formula, intrinsic_meaning, op_meaning};
pub use step::{Action, Arg, Call, Expansion, Operand, Step};

use crate::Version;
use crate::model::{Formula, Rule, Table, Ty};
use code::Code;
use interpreter::Machine;

/// Whether the expansion depends on the value of operand `index`, besides its type.
pub fn is_immediate(rules: &[Rule], index: usize) -> bool {
    rules.iter().any(|rule| rule.params.get(index).is_some_and(|param| param.constant))
}

/// Expands a call by the one of `rules` that matches it. They are the forms of one intrinsic.
pub fn expand(table: &Table, rules: &[Rule], call: Call<'_>) -> Result<Expansion, FormulaError> {
    let types: Vec<_> = call.args.iter().map(|arg| Some(arg.ty.clone())).collect();
    match forms::choose(table, rules, &types, Some(call.result), call.version) {
        Ok((rule, binding)) => run(table, rule, forms::formula_of(rule)?, &binding, call),
        Err(miss) => {
            let attempt =
                |rule: &_, formula: &_, binding: &_| run(table, rule, formula, binding, call).err();
            Err(miss.explain(attempt).into())
        }
    }
}

/// What [`check`] found out about a case in which a formula has no error.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// The formula reached a `refuse`.
    pub is_refused: bool,
    /// The first later version in which the outcome might differ.
    pub next_change: Option<Version>,
}

/// Expands `formula`, the body or the domain of `rule`, only to find its errors. The rule matches
/// `call` with this binding, except that a domain yields `i1`.
pub fn check(
    table: &Table,
    rule: &Rule,
    formula: &Formula,
    binding: &Binding,
    call: Call<'_>,
) -> Result<Verdict, FormulaError> {
    let mut machine = Machine::new(table, call.version, Code::default());
    let is_refused = match machine.run(rule, formula, binding, call.args, call.result) {
        Ok(_) => false,
        Err(error) if error.is_deliberate => true,
        Err(error) => return Err(error),
    };
    Ok(Verdict { is_refused, next_change: machine.next_change })
}

fn run(
    table: &Table,
    rule: &Rule,
    formula: &Formula,
    binding: &Binding,
    call: Call<'_>,
) -> Result<Expansion, FormulaError> {
    if let Some(lanes) = binding.lanes
        && lanes > 1
        && call.version >= Version::VECTORS
    {
        let args: Vec<_> =
            call.args.iter().map(|arg| Arg { ty: arg.ty.one_lane(), ..*arg }).collect();
        let result: Ty = call.result.one_lane();
        let lane_call = Call { args: &args, result: &result, ..call };
        let lane_binding = Binding { lanes: None, ..*binding };
        let scalar = record(table, rule, formula, &lane_binding, lane_call)?;
        if let Some(wide) = widen::widen(table, &scalar, call, lanes) {
            return Ok(wide);
        }
    }
    record(table, rule, formula, binding, call)
}

fn record(
    table: &Table,
    rule: &Rule,
    formula: &Formula,
    binding: &Binding,
    call: Call<'_>,
) -> Result<Expansion, FormulaError> {
    let mut machine = Machine::new(table, call.version, Code::recording());
    let result = machine.run(rule, formula, binding, call.args, call.result)?;
    Ok(machine.finish(result))
}

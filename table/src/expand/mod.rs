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
//! | Module | Job |
//! |---|---|
//! | `forms`, `binding` | Pick the rule that matches a call, and choose its variables. |
//! | `interpreter`, `value` | Walk the formula. A vector is a list of lanes while they do. |
//! | `code`, `step` | Check, fold and append each step. |
//! | `finish` | Drop the steps that nothing uses. |
//! | `widen` | Keep vectors whole, where the version allows it. |
//! | `meaning` | The ways in for formulas that are evaluated rather than lowered. |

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
use crate::model::{Formula, Rule, Table};
use code::Code;
use interpreter::Machine;

/// Whether the expansion depends on the value of operand `index`, besides its type.
pub fn is_immediate(rules: &[Rule], index: usize) -> bool {
    rules.iter().any(|rule| rule.params.get(index).is_some_and(|param| param.constant))
}

/// Expands a call by the one of `rules` that matches it. They are the forms of one intrinsic.
pub fn expand(table: &Table, rules: &[Rule], call: Call<'_>) -> Result<Expansion, FormulaError> {
    let types = Arg::types(call.args);
    match forms::choose(table, rules, &types, Some(call.result), call.version) {
        Ok((rule, binding)) => run(table, rule, forms::formula_of(rule)?, &binding, call),
        Err(no_match) => {
            let attempt =
                |rule: &_, formula: &_, binding: &_| run(table, rule, formula, binding, call).err();
            Err(no_match.explain(attempt).into())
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

/// Expands a call that matches `rule`: on whole vectors if it can, or else lane by lane.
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
        let result = call.result.one_lane();
        let lane_call = Call { args: &args, result: &result, ..call };
        let lane_binding = Binding { lanes: None, ..*binding };
        let scalar = expand_formula(table, rule, formula, &lane_binding, lane_call, Calls::Code)?;
        if let Some(wide) = widen::widen(table, &scalar, call, lanes) {
            return Ok(wide);
        }
    }
    expand_formula(table, rule, formula, binding, call, Calls::Code)
}

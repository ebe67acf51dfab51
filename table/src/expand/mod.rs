//! The rule interpreter. It runs a rule on the types of one call, and yields straight-line code.
//!
//! The generator checks a rule by expanding it for every overload and version, and the runtime
//! replays the same expansions, so the two cannot disagree.

mod bind;
mod call;
mod code;
mod eval;
mod value;
mod widen;

use alloc::vec::Vec;

pub use bind::Binding;
pub use code::{Action, Operand, Step};

use crate::Version;
use crate::matcher::Refusal;
use crate::model::{Formula, NodeId, Rule, Table, Ty};
use code::Code;
use eval::Machine;

/// One operand of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arg {
    pub ty: Ty,
    /// Its value if it is a constant integer, zero-extended. Only [`is_immediate`] ones matter.
    pub constant: Option<u64>,
}

/// The types of a call, and the version to lower it for.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub args: &'a [Arg],
    pub result: &'a Ty,
    pub version: Version,
}

/// The code that replaces a call. Every step is needed, and uses only earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    pub steps: Vec<Step>,
    /// It has the call's result type. `None` for void.
    pub result: Option<Operand>,
    /// The first later version in which the expansion might differ.
    pub next_change: Option<Version>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub refusal: Refusal,
    /// Where in the rule's own formula the expansion stopped.
    pub node: Option<NodeId>,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, node: None }
    }
}

/// Whether the expansion depends on the value of operand `index`, besides its type.
pub fn is_immediate(rules: &[Rule], index: usize) -> bool {
    rules.iter().any(|rule| rule.params.get(index).is_some_and(|param| param.constant))
}

/// Expands a call by the one of `rules` that matches it. They are the forms of one intrinsic.
pub fn expand(table: &Table, rules: &[Rule], call: Call<'_>) -> Result<Expansion, Error> {
    let types: Vec<_> = call.args.iter().map(|arg| Some(arg.ty.clone())).collect();
    match bind::choose(table, rules, &types, Some(call.result), call.version) {
        Ok((rule, binding)) => run(table, rule, call::formula_of(rule)?, &binding, call),
        Err(miss) => {
            let attempt =
                |rule: &_, formula: &_, binding: &_| run(table, rule, formula, binding, call).err();
            Err(miss.explain(attempt).into())
        }
    }
}

/// Expands `formula`, the body or the domain of `rule`, only to find its faults. The rule matches
/// `call` with this binding, except that a domain yields `i1`.
///
/// Returns the first later version in which the outcome might differ.
pub fn check(
    table: &Table,
    rule: &Rule,
    formula: &Formula,
    binding: &Binding,
    call: Call<'_>,
) -> Result<Option<Version>, Error> {
    let mut machine = Machine::new(table, call.version, Code::default());
    machine.run(rule, formula, binding, call.args, call.result)?;
    Ok(machine.next_change)
}

fn run(
    table: &Table,
    rule: &Rule,
    formula: &Formula,
    binding: &Binding,
    call: Call<'_>,
) -> Result<Expansion, Error> {
    let attempt = |binding: &Binding, args: &[Arg], result: &Ty| {
        let mut machine = Machine::new(table, call.version, Code::recording());
        let result = machine.run(rule, formula, binding, args, result)?;
        let (steps, result) = machine.code.finish(table, result);
        Ok::<_, Error>(Expansion { steps, result, next_change: machine.next_change })
    };
    let Some(lanes) = binding.lanes.filter(|&lanes| lanes > 1 && call.version >= Version::VECTORS)
    else {
        return attempt(binding, call.args, call.result);
    };
    let lane: Vec<_> = call.args.iter().map(|arg| Arg { ty: lane_of(&arg.ty), ..*arg }).collect();
    let scalar = attempt(&Binding { lanes: None, ..*binding }, &lane, &lane_of(call.result))?;
    widen::widen(table, &scalar, call, lanes)
        .map_or_else(|| attempt(binding, call.args, call.result), Ok)
}

/// The type of one lane of a lane-wise call's operand or result.
fn lane_of(ty: &Ty) -> Ty {
    match ty {
        Ty::Vector(scalar, _) => Ty::Scalar(*scalar),
        Ty::Tuple(fields) => Ty::Tuple(fields.iter().map(lane_of).collect()),
        other => other.clone(),
    }
}

impl Machine<'_> {
    fn run(
        &mut self,
        rule: &Rule,
        formula: &Formula,
        binding: &Binding,
        args: &[Arg],
        result: &Ty,
    ) -> Result<Option<Operand>, Error> {
        let values = self.arguments(rule, args);
        let value = self.apply(rule, formula, binding, values, result)?;
        self.code.operand(&value, result).map_err(|refusal| Error {
            refusal,
            node: formula.nodes.len().checked_sub(1).map(|root| root as NodeId),
        })
    }
}

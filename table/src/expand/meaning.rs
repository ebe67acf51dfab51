//! Expands formulas that are only evaluated: meanings, domains, and those of `dxtab eval`.

use alloc::format;

use super::binding::Binding;
use super::code::Code;
use super::error::FormulaError;
use super::forms;
use super::interpreter::{Calls, Machine};
use super::step::{Arg, Call, Expansion};
use crate::Version;
use crate::error::Error;
use crate::model::{Formula, OpId, Rule, Table, Ty};

/// Expands `formula` over the operands of `rule`, which matches `call` with this binding.
pub fn expand_formula(
    table: &Table,
    rule: &Rule,
    formula: &Formula,
    binding: &Binding,
    call: Call<'_>,
    calls: Calls,
) -> Result<Expansion, FormulaError> {
    let mut machine = Machine::new(table, call.version, Code::recording());
    machine.calls = calls;
    let result = machine.run(rule, formula, binding, call.args, call.result)?;
    Ok(machine.finish(result))
}

/// Expands a formula that has no operands, and returns its type too. Numbers that nothing else
/// gives a type take that of `want`.
pub fn expand_closed(
    table: &Table,
    formula: &Formula,
    want: Option<&Ty>,
    version: Version,
    calls: Calls,
) -> Result<(Expansion, Ty), FormulaError> {
    let mut machine = Machine::new(table, version, Code::recording());
    machine.calls = calls;
    let (result, ty) = machine.run_closed(formula, want)?;
    Ok((machine.finish(result), ty))
}

/// Expands the meaning of a call of an op.
pub fn op_meaning(table: &Table, op: OpId, args: &[Arg], result: &Ty) -> Result<Expansion, Error> {
    let name = &table[op].name;
    let no_meaning = || Error::new(format!("`{name}` has no `means`"));
    let meaning = table.meanings.of_op(op).ok_or_else(no_meaning)?;
    let formula = meaning.formula().ok_or_else(no_meaning)?;
    let wrong_types = || Error::new(format!("the meaning of `{name}` does not take these types"));
    // A meaning yields the fields of a struct as a tuple.
    let result = match result {
        Ty::Named(name) => Ty::Tuple(table.struct_fields(name).ok_or_else(wrong_types)?),
        other => other.clone(),
    };
    let types = Arg::types(args);
    let binding = Binding::of(table, meaning, &types, Some(&result)).ok_or_else(wrong_types)?;
    // In the op's last version, the meaning can call the most other ops.
    let version = table.last_of(table[op].versions);
    let call = Call { args, result: &result, version };
    expand_formula(table, meaning, formula, &binding, call, Calls::Meaning)
        .map_err(|error| error.error)
}

/// The one of an intrinsic's meanings that matches a call.
pub fn intrinsic_meaning<'t>(
    table: &'t Table,
    name: &str,
    call: Call<'_>,
) -> Option<(&'t Rule, Binding)> {
    let types = Arg::types(call.args);
    let meanings = table.meanings.of_intrinsic(name);
    forms::choose(table, meanings, &types, Some(call.result), call.version).ok()
}

//! Learns from the ops that use a resource what its declaration does not say: whether it has a
//! counter, takes 64-bit atomics, or is a comparison sampler. Refuses uses that contradict.

use dxtab_table::model::{OpFlag, Role};

use super::catalog::{Catalog, Entry, HandleCalls, Source};
use super::creation::OpCall;
use crate::enums::ResourceClass;
use crate::ir::{Inst, Type};
use crate::pass::{Builder, Error, Result};
use crate::resource::Contents;

pub(super) fn record(b: &mut Builder<'_, '_>, calls: &HandleCalls, catalog: &mut Catalog) {
    let mut errors = Vec::new();
    for (inst, _) in b.body.calls() {
        if let Err(error) = record_call(b, inst, calls, catalog) {
            errors.push((inst, error));
        }
    }
    for (inst, error) in errors {
        b.report_error(inst, error);
    }
}

fn record_call(
    b: &Builder<'_, '_>,
    inst: Inst,
    calls: &HandleCalls,
    catalog: &mut Catalog,
) -> Result<()> {
    let Some(call) = OpCall::of(b.module, b.body, b.cx, inst) else {
        return Ok(());
    };
    // An op that has two resources changes only the first.
    let mut is_first = true;
    for (role, operand) in call.operands() {
        let Some(&id) = operand.as_inst().and_then(|handle| calls.get(&handle)) else {
            continue;
        };
        let entry = &mut catalog[id];
        match role {
            Some(Role::Sampler) => record_sampling(entry, false)?,
            Some(Role::ComparisonSampler) => record_sampling(entry, true)?,
            Some(Role::AnySampler) => {}
            _ if is_first => record_access(b, inst, call, entry)?,
            _ => {}
        }
        is_first = false;
    }
    Ok(())
}

fn record_sampling(entry: &mut Entry, compares: bool) -> Result<()> {
    if entry.source != Source::HandleType || entry.properties.class != ResourceClass::Sampler {
        return Ok(());
    }
    if compares {
        entry.properties.comparison = true;
    } else {
        entry.is_sampled_plainly = true;
    }
    if entry.properties.comparison && entry.is_sampled_plainly {
        let message = format!("{entry} is used both as a comparison sampler and as a plain one");
        let help = "declare a `SamplerComparisonState` and a `SamplerState`";
        return Err(Error::new(message).help(help));
    }
    Ok(())
}

fn record_access(
    b: &Builder<'_, '_>,
    inst: Inst,
    call: OpCall<'_>,
    entry: &mut Entry,
) -> Result<()> {
    if let Some(step) = call.operand(Role::CounterStep) {
        return record_counter(entry, b.module.as_i64(step));
    }
    let contents = entry.properties.contents;
    let holds_data = contents.is_typed() || contents.is_raw();
    if call.op.has_effect() && holds_data && entry.properties.class != ResourceClass::UAV {
        let message = format!("cannot write to {entry}, which is read-only");
        return Err(Error::new(message).help("declare it as an `RW` resource"));
    }
    if call.op.has(OpFlag::Atomic) && b.body[inst].ty == Type::I64 {
        entry.has_wide_atomics = true;
    }
    Ok(())
}

fn record_counter(entry: &mut Entry, step: Option<i64>) -> Result<()> {
    let Some(step @ (1 | -1)) = step else {
        return Err(Error::new("a counter's step must be the constant 1 or -1"));
    };
    let is_structured = matches!(entry.properties.contents, Contents::Structured { .. });
    if !is_structured || entry.properties.class != ResourceClass::UAV {
        let error = Error::new(format!("{entry} has no counter"));
        return Err(error.help("only a writable structured buffer has one"));
    }
    entry.properties.has_counter = true;
    if *entry.counter_step.get_or_insert(step) != step {
        let message = format!("the counter of {entry} is both incremented and decremented");
        let help = "a shader may move a counter in one direction only; use two buffers";
        return Err(Error::new(message).help(help));
    }
    Ok(())
}

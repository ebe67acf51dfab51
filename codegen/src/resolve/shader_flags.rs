//! `[shader_flag]`, and the flags that each op sets and clears.

use dxtab_table::model::{ConditionalFlag, Op, ShaderFlagFacts, Term};

use super::condition::Compiler;
use super::names::Namespace;
use super::op::OpSource;
use super::requirements::check_roles;
use super::scope::Scope;
use super::{enums, sets};
use crate::diagnostic::{Checked, Context};
use crate::syntax::{File, OpEntry, ShaderFlagEntry, ShaderFlags, Word};

pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &mut Scope<'_>,
    files: &[File],
    ops: &[OpSource<'_>],
) {
    let mut taken = Namespace::default();
    for (name, entry) in files.iter().flat_map(|file| file.shader_flags.iter()) {
        let facts = taken.claim(name.span, name).and_then(|()| facts(cx, scope, name, entry));
        if let Some(facts) = cx.ok(facts) {
            scope.table.shader_flags.to_mut().push(facts);
        }
    }
    for source in ops {
        let flags = of_op(cx, scope, &scope.table[source.id], source.entry);
        if let Some(flags) = cx.ok(flags) {
            let op = &mut scope.table.ops.to_mut()[source.id.0 as usize];
            op.shader_flags = flags.always;
            op.conditional_flags = flags.conditional.into();
            op.clears_shader_flags = flags.cleared;
        }
    }
}

fn facts(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &ShaderFlagEntry,
) -> Checked<ShaderFlagFacts> {
    let feature = match &entry.feature {
        None => None,
        Some(bit) if (0..64).contains(&bit.value) => Some(bit.value as u8),
        Some(bit) => return Err(bit.error("a feature is a bit from 0 to 63")),
    };
    Ok(ShaderFlagFacts {
        flag: flag(cx, scope, name)?,
        feature,
        with: flags(cx, scope, &entry.with)?,
        unless: flags(cx, scope, &entry.unless)?,
        validator: sets::versions(scope, entry.validator.as_ref(), None)?.since,
    })
}

#[derive(Default)]
struct OpFlags {
    always: u64,
    conditional: Vec<ConditionalFlag>,
    cleared: u64,
}

fn of_op(cx: &Context<'_>, scope: &Scope<'_>, op: &Op, entry: &OpEntry) -> Checked<OpFlags> {
    let cleared = flags(cx, scope, &entry.clears_shader_flags)?;
    let mut result = OpFlags { cleared, ..OpFlags::default() };
    match &entry.shader_flags {
        ShaderFlags::Always(names) => result.always = flags(cx, scope, names)?,
        ShaderFlags::Conditional(entries) => {
            for (name, text) in entries.iter() {
                let flag = flag(cx, scope, name)?;
                let condition = Compiler { cx, scope, op: Some(op) }.condition(text)?;
                check_roles(text.span, op, [&condition])?;
                if *condition.terms == [Term::Bool(true)] {
                    result.always |= flag;
                } else {
                    result.conditional.push(ConditionalFlag { flag, condition });
                }
            }
        }
    }
    Ok(result)
}

fn flags(cx: &Context<'_>, scope: &Scope<'_>, names: &[Word]) -> Checked<u64> {
    names.iter().try_fold(0, |bits, name| Ok(bits | flag(cx, scope, name)?))
}

fn flag(cx: &Context<'_>, scope: &Scope<'_>, name: &Word) -> Checked<u64> {
    let Some(&id) = scope.enums.get(Op::SHADER_FLAGS) else {
        return Err(cx
            .unknown(name.span, "enum", Op::SHADER_FLAGS, [])
            .help("`shader_flags` names its values, so define it"));
    };
    enums::value_of(&scope.table[id], name.span, name)
}

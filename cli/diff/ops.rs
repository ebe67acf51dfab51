//! Compares ops and reserved opcodes.
//!
//! An old op is paired with the new op of the same name, wherever that has moved. If there is none,
//! it is paired with the op that now has its opcode, and so counts as renamed.

use std::collections::{BTreeMap, BTreeSet};

use dxtab_codegen::catalog::words;
use dxtab_table::Table;
use dxtab_table::model::{Memory, Op, OpFlag, Param, Type, joined};

use super::pair::{Pair, set};
use super::subject::Impact::{self, Breaking, Compatible};
use super::subject::{ADDED, REMOVED, Subject};
use super::{Scope, resources};

/// The names of the reserved slots, by opcode.
type Reserved<'t> = BTreeMap<u32, &'t str>;

pub(super) fn compare(tables: Pair<&Table>, scope: Scope) -> Vec<Subject> {
    let successors = successors(tables);
    let reserved: Pair<Reserved<'_>> =
        tables.map(|table| table.reserved.iter().map(|slot| (slot.opcode, &*slot.name)).collect());

    let mut subjects = Vec::new();
    for old in tables.old.ops.iter() {
        let successor = successors.get(&old.opcode).copied();
        let mut subject = Subject::new("op", &successor.unwrap_or(old).name, Some(old.opcode));
        if let Some(new) = successor {
            compare_op(&mut subject, tables, Pair { old, new }, scope);
        } else if reserved.new.contains_key(&old.opcode) {
            subject.report(REMOVED, Breaking, "removed; its opcode is now reserved");
        } else {
            subject.report(REMOVED, Breaking, "removed");
        }
        subjects.push(subject);
    }

    let paired: BTreeSet<_> = successors.values().map(|op| op.opcode).collect();
    for new in tables.new.ops.iter().filter(|op| !paired.contains(&op.opcode)) {
        let mut subject = Subject::new("op", &new.name, Some(new.opcode));
        if let Some(old) = tables.old.op(new.opcode) {
            let message = format!("added, with the opcode that `{}` had", old.name);
            subject.report(ADDED, Breaking, message);
        } else if reserved.old.contains_key(&new.opcode) {
            subject.report(ADDED, Compatible, "added, in a slot that was reserved");
        } else {
            subject.report(ADDED, Compatible, "added");
        }
        subjects.push(subject);
    }

    if scope != Scope::WhatLlvmSays {
        subjects.extend(compare_reserved(tables, &reserved));
    }
    subjects.sort_by_key(|subject| subject.opcode);
    subjects
}

/// The new op for each old opcode. No new op stands for two old ones.
fn successors(tables: Pair<&Table>) -> BTreeMap<u32, &Op> {
    let mut by_name = BTreeMap::new();
    for op in tables.new.ops.iter() {
        by_name.extend(op.names().map(|name| (name, op)));
    }
    let same_opcode = |old: &Op| tables.new.op(old.opcode);
    let same_name = |old: &Op| old.names().find_map(|name| by_name.get(name).copied());
    let same_both = |old: &Op| same_opcode(old).filter(|new| share_a_name(old, new));
    let strongest_first: [&dyn Fn(&Op) -> _; 3] = [&same_both, &same_name, &same_opcode];

    let mut successors = BTreeMap::new();
    let mut taken = BTreeSet::new();
    for find in strongest_first {
        for old in tables.old.ops.iter() {
            if !successors.contains_key(&old.opcode)
                && let Some(new) = find(old)
                && taken.insert(new.opcode)
            {
                successors.insert(old.opcode, new);
            }
        }
    }
    successors
}

fn share_a_name(a: &Op, b: &Op) -> bool {
    a.names().any(|name| b.names().any(|other| other == name))
}

fn compare_reserved(tables: Pair<&Table>, reserved: &Pair<Reserved<'_>>) -> Vec<Subject> {
    let opcodes: BTreeSet<_> = reserved.old.keys().chain(reserved.new.keys()).copied().collect();
    let mut subjects = Vec::new();
    for opcode in opcodes {
        // A slot that an op takes or leaves is reported with that op.
        if tables.old.op(opcode).is_some() || tables.new.op(opcode).is_some() {
            continue;
        }
        let Pair { old, new } = reserved.as_ref().map(|names| names.get(&opcode).copied());
        let mut subject = Subject::new("reserved", new.or(old).unwrap_or_default(), Some(opcode));
        match (old, new) {
            (Some(old), Some(new)) => subject.compare_value("name", Compatible, Pair { old, new }),
            (Some(_), None) => subject.report(REMOVED, Compatible, "no longer reserved"),
            (None, _) => subject.report(ADDED, Compatible, "added"),
        }
        subjects.push(subject);
    }
    subjects
}

fn compare_op(subject: &mut Subject, tables: Pair<&Table>, ops: Pair<&Op>, scope: Scope) {
    if ops.old.opcode != ops.new.opcode {
        let Pair { old, new } = ops.map(|op| words::opcode(op.opcode));
        subject.report("opcode", Breaking, format!("opcode moved from {old} to {new}"));
    }
    compare_names(subject, ops, scope);
    subject.compare_value("class", Breaking, ops.map(|op| &op.class));
    compare_function_names(subject, ops);
    compare_signatures(subject, tables, ops);
    compare_availability(subject, ops, scope);
    compare_effects(subject, ops, scope);
    match scope {
        Scope::Everything => compare_details(subject, tables, ops),
        Scope::WhatLlvmSays => {}
        Scope::WhatDxcSays { database_is_new } => {
            let in_database = if database_is_new { ops.new } else { ops.old };
            let params = ops.map(|op| without_other_enums(op, in_database));
            compare_operands(subject, tables, params.as_ref().map(Vec::as_slice));
        }
    }
}

fn compare_names(subject: &mut Subject, ops: Pair<&Op>, scope: Scope) {
    let Pair { old, new } = ops;
    if old.name != new.name {
        let (impact, remark) = if new.aliases.contains(&old.name) {
            (Compatible, "which stays as an alias")
        } else if scope != Scope::Everything && old.aliases.contains(&new.name) {
            // An imported table has no aliases, so the other one records the name that it uses.
            (Compatible, "of which it was an alias")
        } else {
            (Breaking, "which is not kept as an alias")
        };
        subject.report("name", impact, format!("renamed from `{}`, {remark}", old.name));
    }
    if scope == Scope::Everything {
        let is_alias = |name: &&str| *name != old.name && *name != new.name;
        let aliases = ops.map(|op| set(op.names().filter(is_alias)));
        subject.compare_sets("aliases", "the alias", Breaking, aliases);
    }
}

/// The name of an op's function has a suffix for each type variable.
fn compare_function_names(subject: &mut Subject, ops: Pair<&Op>) {
    if ops.old.vars.len() == ops.new.vars.len() {
        return;
    }
    let Pair { old, new } = ops.map(|op| {
        let mut name = op.function_name(&[]);
        for var in op.vars.iter() {
            name += &format!(".{}", var.ever().names().join("|"));
        }
        name
    });
    let message = format!("overloads changed, and so its function is `{new}`, not `{old}`");
    subject.report("overloads", Breaking, message);
}

fn compare_signatures(subject: &mut Subject, tables: Pair<&Table>, ops: Pair<&Op>) {
    let types_differ = |fixed_types: &[Option<String>]| {
        tables.zip(ops).map(|(table, op)| call_types(table, op, fixed_types)).differs()
    };
    if !types_differ(&[]) {
        return;
    }
    let Pair { old, new } = tables.zip(ops).map(|(table, op)| spell_signature(table, op));
    let message = format!("signature changed from `{old}` to `{new}`");
    let generic = if ops.old.vars.is_empty() { ops.new } else { ops.old };
    if types_differ(&fixed_types(generic)) {
        subject.report("signature", Breaking, message);
    } else {
        let message = format!("{message}, which is the same for its only overload");
        subject.report("signature", Compatible, message);
    }
}

/// For each type variable, its type if it has only one.
fn fixed_types(op: &Op) -> Vec<Option<String>> {
    let types = op.vars.iter().map(|var| match &var.ever().names()[..] {
        [only] => Some(only.clone()),
        _ => None,
    });
    types.collect()
}

/// The types of the operands and the result, whatever the table calls its variables and structs.
fn call_types(table: &Table, op: &Op, fixed_types: &[Option<String>]) -> Vec<String> {
    let mut vars = Vec::new();
    for index in 0..op.vars.len() {
        vars.push(match fixed_types.get(index) {
            Some(Some(ty)) => ty.clone(),
            _ => format!("${index}"),
        });
    }
    let spell = |ty| {
        let Type::Struct(id, var) = ty else { return words::pattern(table, ty, &vars, &[]) };
        let ir_name = table[id].forms.first().map_or("", |form| &form.ir_name);
        let stem = ir_name.split("{T}").next().unwrap_or_default();
        let argument = var.map_or("", |var| &vars[usize::from(var)]);
        format!("{stem}{argument}")
    };
    op.params.iter().map(|param| param.ty).chain([op.result]).map(spell).collect()
}

fn spell_signature(table: &Table, op: &Op) -> String {
    let vars: Vec<_> = op.vars.iter().map(|var| var.name.to_string()).collect();
    let spell = |ty| words::pattern(table, ty, &vars, &[]);
    let params = joined(op.params.iter().map(|param| spell(param.ty)));
    format!("({params}) -> {}", spell(op.result))
}

/// Compares the versions, and the overloads and stages in them.
fn compare_availability(subject: &mut Subject, ops: Pair<&Op>, scope: Scope) {
    let versions = ops.map(|op| op.versions);
    subject.compare_versions(versions.map(|versions| versions.iter()));
    let mut common = versions.common();
    if matches!(scope, Scope::WhatDxcSays { .. }) {
        // The database describes only the newest version.
        common = Vec::from_iter(common.pop());
    }
    let count = ops.new.vars.len();
    if ops.old.vars.len() == count {
        for (index, var) in ops.new.vars.iter().enumerate() {
            let owner = if count > 1 { format!(" of `{}`", var.name) } else { String::new() };
            let types_at = |version| ops.map(|op| op.vars[index].types.at(version));
            subject.compare_overloads(&owner, &common, types_at);
        }
    }
    subject.compare_stages(&common, ops.map(|op| &op.stages));
}

/// Compares memory effects and flags, as far as both tables can state them.
fn compare_effects(subject: &mut Subject, ops: Pair<&Op>, scope: Scope) {
    let memory = ops.map(|op| match op.memory {
        Memory::Arguments if scope == Scope::WhatLlvmSays => Memory::Any,
        memory => memory,
    });
    subject.compare_value("memory", Compatible, memory.map(Memory::name));

    let is_compared = |flag: &&OpFlag| match scope {
        Scope::Everything => true,
        Scope::WhatLlvmSays => matches!(flag, OpFlag::NoDuplicate | OpFlag::NoReturn),
        Scope::WhatDxcSays { .. } => !matches!(flag, OpFlag::Varying | OpFlag::Atomic),
    };
    let flags = ops.map(|op| set(op.flags.iter().filter(is_compared).map(|flag| flag.name())));
    subject.compare_sets("flags", "the flag", Compatible, flags);
}

/// Compares what no imported table has.
fn compare_details(subject: &mut Subject, tables: Pair<&Table>, ops: Pair<&Op>) {
    compare_operands(subject, tables, ops.map(|op| &*op.params));
    let signs = ops.map(|op| signedness(op.result_unsigned));
    subject.compare_value("result", Compatible, signs);
    let flags = tables.zip(ops).map(|(table, op)| set(words::flag_names(table, op.shader_flags)));
    subject.compare_sets("shader_flags", "the shader flag", Compatible, flags);
    resources::compare_op(subject, tables, ops);
    subject.compare_value("subject", Compatible, ops.map(|op| &op.subject));
    subject.compare_doc(ops.map(|op| &op.doc));
    if ops.old.class_exception != ops.new.class_exception {
        let message = "the reason why it may differ from its class changed";
        subject.report("class_exception", Compatible, message);
    }
}

/// DXC keeps most enums in C++, so an operand for which its database names none may still have one.
fn without_other_enums(op: &Op, in_database: &Op) -> Vec<Param> {
    let mut params = op.params.to_vec();
    for (param, database_param) in params.iter_mut().zip(&*in_database.params) {
        if database_param.values.is_none() {
            param.values = None;
        }
    }
    params
}

/// Compares the names of operands, and the limits on their values.
pub(super) fn compare_operands(
    subject: &mut Subject,
    tables: Pair<&Table>,
    params: Pair<&[Param]>,
) {
    // Another number of operands has been reported as a new signature.
    if params.old.len() != params.new.len() {
        return;
    }
    for (old, new) in params.old.iter().zip(params.new) {
        let mut report = |impact, predicate: &str| {
            subject.report("operands", impact, format!("`{}` {predicate}", new.name));
        };
        if old.name != new.name {
            // Calls pass operands by position, so two that trade names trade meanings.
            if params.old.iter().any(|other| other.name == new.name) {
                report(Breaking, &format!("took the place of `{}`", old.name));
            } else {
                report(Compatible, &format!("is the new name of `{}`", old.name));
            }
        }
        if new.constant && !old.constant {
            report(Breaking, "must now be a constant");
        } else if old.constant && !new.constant {
            report(Compatible, "need no longer be a constant");
        }
        if old.unsigned != new.unsigned {
            report(Compatible, &format!("is now {}", signedness(new.unsigned)));
        }
        if old.max != new.max {
            if let Some(max) = new.max {
                let impact = Impact::breaking_if(max < old.max.unwrap_or(u32::MAX));
                report(impact, &format!("may now be at most {max}"));
            } else {
                report(Compatible, "no longer has a greatest value");
            }
        }
        let old_enum = old.values.map(|id| &tables.old[id].name);
        let new_enum = new.values.map(|id| &tables.new[id].name);
        if old_enum != new_enum {
            match new_enum {
                Some(name) => report(Breaking, &format!("now takes the values of `{name}`")),
                None => report(Compatible, "now takes any value"),
            }
        }
    }
}

fn signedness(is_unsigned: bool) -> &'static str {
    if is_unsigned { "unsigned" } else { "signed" }
}
